#include "core/session/run_data.h"

#include "core/formats/data_file.h"

namespace kiln {
namespace {

template<typename Request>
typename Request::Reply ask(Driver& driver, Request request, const std::stop_token& stop)
{
    try {
        return driver.ask(std::move(request), {stop});
    } catch (const Error& error) {
        if (error.outcome().status != Status::Crashed)
            throw;
        throw Error({Status::Crashed,
                     fmt::format("The driver crashed while a buffer was read ({}). The likely cause is a kernel that "
                                 "wrote outside a buffer.",
                                 error.what())});
    }
}

} // namespace

RunData::RunData(std::shared_ptr<Driver> driver, std::uint64_t run, std::stop_token stop)
    : m_driver(std::move(driver))
    , m_run(run)
    , m_stop(std::move(stop))
{
}

Bytes RunData::read(const std::string& buffer, std::uint64_t first, std::uint64_t count) const
{
    return ask(*m_driver, ipc::ReadBuffer{m_run, buffer, first, count}, m_stop).bytes;
}

Statistics RunData::summarise(const std::string& buffer) const
{
    return ask(*m_driver, ipc::Summarise{m_run, buffer}, m_stop);
}

void RunData::save(const BufferLayout& buffer, const std::filesystem::path& path) const
{
    saveDataFile(path, buffer,
                 [&](std::uint64_t first, std::uint64_t count) { return read(buffer.name, first, count); });
}

} // namespace kiln

#include "core/devices/run_data.h"

#include "core/formats/data/data_file.h"

#include <atomic>

namespace kiln {
namespace {

SavedBuffer inSmallPieces(const DataSource& source, const BufferLayout& buffer,
                          const std::function<Bytes(query::Elements)>& read)
{
    const BufferLayout layout = layoutOf(source, buffer);
    const std::uint64_t step = std::max<std::uint64_t>((std::uint64_t{4} << 20) / layout.type.size, 1);
    const auto elements = [=](std::uint64_t first, std::uint64_t count) {
        count = std::min(count, layout.count() - std::min(first, layout.count()));
        Bytes bytes;
        bytes.reserve(count * layout.type.size);
        for (std::uint64_t done = 0; done < count; done += step) {
            const Bytes piece = read({source, first + done, std::min(step, count - done)});
            bytes.insert(bytes.end(), piece.begin(), piece.end());
        }
        return bytes;
    };
    return {layout, elements};
}

} // namespace

RunData::RunData(std::shared_ptr<Driver> driver, std::uint64_t run, std::stop_token stop)
    : m_driver(std::move(driver))
    , m_run(run)
    , m_stop(std::move(stop))
{
}

std::uint64_t RunData::newScanId()
{
    static std::atomic<std::uint64_t> last;
    return ++last;
}

ScanState RunData::advance(ipc::ScanSlice slice) const
{
    slice.run = m_run;
    try {
        return m_driver->ask(std::move(slice), {m_stop});
    } catch (const Error& error) {
        if (error.outcome().status != Status::Crashed)
            throw;
        throw Error({Status::Crashed,
                     fmt::format("The driver crashed while a buffer was read ({}). The likely cause is a kernel that "
                                 "wrote outside a buffer.",
                                 error.what())});
    }
}

ScanState RunData::scan(AnyQuery query, SummaryPath path) const
{
    const std::uint64_t id = newScanId();
    ScanState state = advance({.id = id, .query = std::make_shared<AnyQuery>(std::move(query)), .path = path});
    while (!state.answer)
        state = advance({.id = id});
    return state;
}

Bytes RunData::read(const std::string& buffer, std::uint64_t first, std::uint64_t count) const
{
    return ask(query::Elements{{buffer}, first, count}).bytes;
}

void RunData::save(std::span<const BufferLayout> buffers, const std::filesystem::path& path) const
{
    std::vector<SavedBuffer> saved;
    for (const BufferLayout& buffer : buffers)
        saved.push_back(inSmallPieces({buffer.name}, buffer,
                                      [this](query::Elements query) { return ask(std::move(query)).bytes; }));
    saved.size() == 1 ? saveDataFile(path, saved.front().layout, saved.front().source) : saveArchive(path, saved);
}

void saveSource(const DataSource& source, const BufferLayout& buffer, const std::filesystem::path& path,
                const std::function<Bytes(query::Elements)>& read)
{
    const SavedBuffer saved = inSmallPieces(source, buffer, read);
    saveDataFile(path, saved.layout, saved.source);
}

} // namespace kiln

#pragma once

#include "core/session/targets.h"

namespace kiln {

/// The buffers of a finished run, which stay in its worker until the next run. Calls block.
class RunData
{
public:
    RunData(std::shared_ptr<Driver> driver, std::uint64_t run, std::stop_token stop = {});

    /// At most `count` elements.
    Bytes read(const std::string& buffer, std::uint64_t first, std::uint64_t count) const;
    Statistics summarise(const std::string& buffer) const;
    void save(const BufferLayout& buffer, const std::filesystem::path& path) const;

private:
    std::shared_ptr<Driver> m_driver;
    std::uint64_t m_run;
    std::stop_token m_stop;
};

} // namespace kiln

#pragma once

#include "core/devices/targets.h"
#include "core/model/any_query.h"

namespace kiln {

/// The buffers of a finished run, which stay in its worker until the next run. Calls block.
class RunData
{
public:
    RunData(std::shared_ptr<Driver> driver, std::uint64_t run, std::stop_token stop = {});

    /// `Query` is any type in the namespace `query`.
    template<typename Query>
    typename Query::Answer ask(Query query) const
    {
        return std::get<typename Query::Answer>(std::move(scan({std::move(query)}).answer->form));
    }
    /// Runs a scan to its end, and returns the final state, which holds the answer.
    ScanState scan(AnyQuery query, SummaryPath path = SummaryPath::Automatic) const;

    /// At most `count` elements.
    Bytes read(const std::string& buffer, std::uint64_t first, std::uint64_t count) const;
    /// Only an archive takes several.
    void save(std::span<const BufferLayout> buffers, const std::filesystem::path& path) const;

    /// Runs one slice of a scan over this run's data.
    ScanState advance(ipc::ScanSlice slice) const;
    static std::uint64_t newScanId();

private:
    std::shared_ptr<Driver> m_driver;
    std::uint64_t m_run;
    std::stop_token m_stop;
};

/// Writes a source to a data file. It calls `read` for small pieces, so that the worker answers each one quickly.
void saveSource(const DataSource& source, const BufferLayout& buffer, const std::filesystem::path& path,
                const std::function<Bytes(query::Elements)>& read);

} // namespace kiln

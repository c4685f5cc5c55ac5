#include "core/engine/scanner.h"

#include "core/opencl/mapping.h"

namespace kiln {

Scanner::Scanner(const DeviceState& device, ContentStore& store)
    : m_pinned([&device](std::size_t bytes) { return cl::allocatePinned(device.context, device.queue, bytes); })
    , m_sources(device, store, m_pinned)
    , m_kernels(device)
{
}

void Scanner::start(std::uint64_t id, const AnyQuery& query, SummaryPath path)
{
    std::unique_ptr<Scan> scan;
    if (const auto* summary = std::get_if<query::Summary>(&query.form))
        scan = startDeviceSummary(*summary, path, m_sources, m_kernels);
    if (!scan)
        scan = startScan(query, m_sources);
    m_scans[id] = {std::move(scan)};
}

ScanState Scanner::advance(std::uint64_t id)
{
    auto node = m_scans.extract(id);
    if (!node)
        refuse("The data changed while they were read. Run again.");
    const Outcome outcome = attempt([&] { work(node.mapped()); });
    m_arena.clear();
    m_pinned.clear();
    if (!outcome.ok())
        throw Error(outcome);
    Scan& scan = *node.mapped().scan;
    ScanState state{.fraction = scan.fraction(), .kernelTime = scan.kernelTime()};
    if (scan.isDone())
        state.answer = std::make_shared<AnyAnswer>(scan.takeAnswer());
    else
        m_scans.insert(std::move(node));
    return state;
}

// The cost of a byte varies a thousandfold between sources and queries, so the steps are sized by measured time.
void Scanner::work(Entry& entry)
{
    using namespace std::chrono_literals;
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::duration<double> slice = 10ms;
    constexpr std::chrono::duration<double> aim = 4ms;
    constexpr std::uint64_t fewestBytes = std::uint64_t{64} << 10;

    Scan& scan = *entry.scan;
    const Clock::time_point start = Clock::now();
    for (Clock::time_point before = start; !scan.isDone();) {
        const std::uint64_t bytes =
            std::min(entry.stepBytes > 0 ? entry.stepBytes : scan.firstStep(), scan.longestStep());
        scan.advance(bytes, m_arena);
        m_arena.clear();
        m_pinned.clear();
        const Clock::time_point after = Clock::now();
        const double factor = std::clamp(aim / (after - before + 1ns), 0.25, 4.0);
        entry.stepBytes = std::max(static_cast<std::uint64_t>(static_cast<double>(bytes) * factor), fewestBytes);
        if ((after - start) + (after - before) > slice)
            return;
        before = after;
    }
}

} // namespace kiln

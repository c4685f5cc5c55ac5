#include "core/engine/checking/fault_log.h"

namespace kiln {
namespace {

constexpr std::size_t loggedCauses = 1024, loggedFaults = 8192;
constexpr std::uint32_t mostCounted = 0x4000000;

struct LogHeader
{
    std::uint32_t hasFaults, laterFaults, isFull, unused;
};

struct LoggedCause
{
    std::uint32_t key, count, rank, unused;
};

constexpr std::size_t faultsOffset = sizeof(LogHeader) + loggedCauses * sizeof(LoggedCause);
static_assert(sizeof(Fault) == 48);

} // namespace

FaultLog::FaultLog(const cl::Context& context, const cl::Queue& queue)
    : m_queue(queue)
    , m_memory(cl::Memory::buffer(context, faultsOffset + loggedFaults * sizeof(Fault)))
{
    m_queue.clear(m_memory, m_memory.bytes());
}

std::vector<Fault> FaultLog::take()
{
    LogHeader header{};
    m_queue.read(m_memory, 0, std::as_writable_bytes(std::span(&header, 1)));
    m_hasOverflowed |= header.isFull != 0;
    if (header.hasFaults == 0)
        return {};
    std::vector<LoggedCause> causes(loggedCauses);
    std::vector<Fault> faults(std::min(loggedCauses + header.laterFaults, loggedFaults));
    m_queue.read(m_memory, sizeof(LogHeader), std::as_writable_bytes(std::span(causes)));
    m_queue.read(m_memory, faultsOffset, std::as_writable_bytes(std::span(faults)));
    m_queue.clear(m_memory, faultsOffset + faults.size() * sizeof(Fault));

    std::erase_if(faults, [](const Fault& fault) { return fault.count == 0 || fault.cause >= loggedCauses; });
    std::ranges::sort(faults, {}, [](const Fault& fault) { return std::pair(fault.cause, fault.item); });
    faults.erase(std::ranges::unique(faults, {}, &Fault::cause).begin(), faults.end());
    for (Fault& fault : faults)
        fault.count = causes[fault.cause].count < mostCounted ? causes[fault.cause].count : 0;
    std::ranges::sort(faults, {}, [](const Fault& fault) { return std::pair(fault.site, fault.item); });
    return faults;
}

} // namespace kiln

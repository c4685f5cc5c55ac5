// The host's side of core/instrumenter/trace.cl.

#include "core/engine/checking/fault_messages.h"
#include "core/engine/replay/observers.h"

namespace kiln {
namespace {

struct TraceHeader
{
    std::uint64_t item, firstStep, stopsFrom, peekByte, peekStep;
    std::uint32_t isSearch, seeksStore, peekRegion, peekBytes, breaks, faults, log, logBytes;
    std::uint64_t nextStop = 0, lastStore = 0;
    std::uint32_t used = 0, faultCount = 0, isFull = 0, isCut = 0, isEndless = 0, lowestInverted = 0, highest = 0,
                  latest = 0;
};

std::uint32_t paddedToWords(std::uint64_t bytes)
{
    return static_cast<std::uint32_t>((bytes + 7) / 8 * 8);
}

std::optional<std::uint64_t> oneLess(std::uint64_t number)
{
    return number > 0 ? std::optional(number - 1) : std::nullopt;
}

class TraceObserver : public LaunchObserver
{
public:
    TraceObserver(const DeviceState& device, const Plan& plan, const TraceRequest& request, TraceRecord& record)
        : m_device(device)
        , m_plan(plan)
        , m_request(request)
        , m_record(record)
        , m_breaks(sizeof(TraceHeader) + paddedToWords(request.mirrorBytes))
        , m_faults(m_breaks + paddedToWords(request.breaks.size()))
        , m_log(m_faults + TraceRequest::mostFaults * sizeof(Fault))
        , m_logBytes(request.isSearch ? 0 : TraceRequest::mostLogBytes)
        , m_records(cl::Memory::buffer(device.context, m_log + m_logBytes))
        , m_peeked(cl::Memory::buffer(device.context, TraceRequest::Peek::steps * std::size_t{request.peek.bytes}))
    {
    }

    HookArguments before(const CheckedLaunch& launch) override
    {
        if (m_request.isSearch && elementCount(launch.values.global) >= UINT32_MAX)
            refuse("The launch has too many work-items to search. Use smaller params.");
        const TraceRequest::Peek& peek = m_request.peek;
        const std::optional<WatchedElement>& watched = m_request.watched;
        const TraceHeader header{m_request.item,
                                 m_request.firstStep,
                                 m_request.stopsFrom.value_or(UINT64_MAX),
                                 peek.firstByte,
                                 peek.firstStep,
                                 m_request.isSearch,
                                 watched.has_value(),
                                 peek.bytes > 0 ? peek.region : Fault::unknownRegion,
                                 peek.bytes,
                                 m_breaks,
                                 m_faults,
                                 m_log,
                                 m_logBytes};
        Bytes start(m_faults);
        std::ranges::copy(std::as_bytes(std::span(&header, 1)), start.begin());
        std::ranges::copy(std::as_bytes(std::span(m_request.breaks)), start.begin() + m_breaks);
        m_device.queue.write(m_records, 0, start);
        if (peek.bytes > 0)
            m_device.queue.clear(m_peeked, m_peeked.bytes());
        HookArguments hooks{&m_peeked, &m_records, watched ? watchedSize(m_plan, *watched) : 0};
        if (watched)
            hooks.cellOf = [this](const BoundRegion& region) {
                return watchedOffset(m_plan, *m_request.watched, region);
            };
        return hooks;
    }

    void after(const CheckedLaunch& launch, const Event&) override
    {
        const TraceHeader header = read<TraceHeader>(m_records, 0, 1).front();
        m_record.mirror = read<std::byte>(m_records, sizeof(TraceHeader), m_request.mirrorBytes);
        m_record.log = read<std::byte>(m_records, m_log, std::min(header.used, m_logBytes));
        m_record.peeked = read<std::byte>(m_peeked, 0, m_peeked.bytes());
        for (Fault& fault : read<Fault>(m_records, m_faults, std::min(header.faultCount, TraceRequest::mostFaults))) {
            if (fault.kind == Fault::Kind::PastEnd && static_cast<std::int64_t>(fault.first) < 0)
                fault.kind = Fault::Kind::BeforeStart;
            m_record.faults.push_back(explainFault(fault, launch).message);
        }
        m_record.hasMore = header.isFull != 0;
        m_record.isCut = header.isCut != 0;
        m_record.isEndless = header.isEndless != 0;
        if (header.lowestInverted != 0)
            m_record.foundItem = m_request.watched ? header.latest - 1 : ~header.lowestInverted;
        m_record.hasOtherWriters = header.highest > 0 && header.highest - 1 != ~header.lowestInverted;
        m_record.nextStop = oneLess(header.nextStop);
        m_record.lastStore = oneLess(header.lastStore);
        m_record.local = launch.values.local;
        for (const BoundRegion& region : launch.arguments)
            m_record.regionBytes.emplace_back(region.number, region.size);
    }

private:
    template<typename T>
    std::vector<T> read(const cl::Memory& memory, std::size_t offset, std::size_t count) const
    {
        std::vector<T> values(count);
        if (count > 0)
            m_device.queue.read(memory, offset, std::as_writable_bytes(std::span(values)));
        return values;
    }

    const DeviceState& m_device;
    const Plan& m_plan;
    const TraceRequest& m_request;
    TraceRecord& m_record;
    const std::uint32_t m_breaks, m_faults, m_log, m_logBytes; ///< the first three are offsets in the records
    const cl::Memory m_records, m_peeked;
};

} // namespace

std::unique_ptr<LaunchObserver> makeTraceObserver(const DeviceState& device, const Plan& plan,
                                                  const TraceRequest& request, TraceRecord& record)
{
    return std::make_unique<TraceObserver>(device, plan, request, record);
}

} // namespace kiln

// The host's side of the probes in core/instrumenter/expressions.cl.

#include "core/engine/replay/observers.h"
#include "core/model/text.h"

#include <cstring>

namespace kiln {
namespace {

class ProbeObserver : public LaunchObserver
{
public:
    ProbeObserver(const DeviceState& device, const ProbeRequest& request, ProbeResult& result,
                  std::vector<ResidentBuffer>& kept)
        : m_device(device)
        , m_request(request)
        , m_result(result)
        , m_kept(kept)
    {
    }

    HookArguments before(const CheckedLaunch& launch) override
    {
        const Shape shape(launch.values.global.rbegin(), launch.values.global.rend());
        m_values.layout = {m_request.name, m_request.type, shape};
        m_visits.layout = {m_request.name + std::string(visitsSuffix), vectorType(Scalar::UInt), shape};
        m_result.items = elementCount(shape);
        if (!fits(m_values.layout) || !fits(m_visits.layout))
            refuse("The values of {} take more memory than the device can allocate. Use smaller params.",
                   plural(m_result.items, "work-item"));
        m_values.memory = cl::Memory::buffer(m_device.context, m_values.layout.bytes());
        m_visits.memory = cl::Memory::buffer(m_device.context, (m_result.items / 2 + 1) * sizeof(std::uint64_t));
        m_device.queue.clear(m_visits.memory, m_visits.memory.bytes());
        return {&m_values.memory,
                &m_visits.memory,
                m_result.items,
                {m_request.number, m_request.visit.value_or(UINT32_MAX)}};
    }

    void after(const CheckedLaunch&, const Event&) override
    {
        std::uint32_t faults = 0;
        m_device.queue.read(m_visits.memory, m_visits.layout.bytes(), std::as_writable_bytes(std::span(&faults, 1)));
        m_result.faults = faults;
        visitScalar(m_request.type.components.front().scalar, [this]<typename T>(T) { finish<T>(); });
    }

private:
    bool fits(const BufferLayout& layout) const
    {
        return layout.bytes() < m_device.context.device().info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    }

    /// Calls `use(first, numbers, visits)` for consecutive parts of the launch.
    template<typename T, typename Use>
    void forEachPart(Use use) const
    {
        constexpr std::uint64_t step = 1 << 18;
        const std::size_t size = m_request.type.size;
        std::vector<T> numbers;
        std::vector<std::uint32_t> visits;
        for (std::uint64_t first = 0; first < m_result.items; first += step) {
            visits.resize(std::min(step, m_result.items - first));
            numbers.resize(visits.size() * size / sizeof(T));
            m_device.queue.read(m_visits.memory, first * sizeof(std::uint32_t),
                                std::as_writable_bytes(std::span(visits)));
            m_device.queue.read(m_values.memory, first * size, std::as_writable_bytes(std::span(numbers)));
            use(first, numbers, visits);
        }
    }

    template<typename T>
    void finish()
    {
        const std::size_t lanes = m_request.type.components.size(), stride = m_request.type.size / sizeof(T);
        std::optional<std::pair<T, T>> range;
        forEachPart<T>([&](std::uint64_t, const std::vector<T>& numbers, const std::vector<std::uint32_t>& visits) {
            m_result.reached += visits.size() - std::ranges::count(visits, 0U);
            m_result.mostVisits = std::max(m_result.mostVisits, std::ranges::max(visits));
            auto own = range;
            for (std::size_t i = 0; i < visits.size(); ++i) {
                for (const T number : std::span(&numbers[i * stride], visits[i] > 0 ? lanes : 0)) {
                    if (std::isnan(static_cast<double>(number)))
                        ++m_result.nans;
                    else if (!own || number < own->first || number > own->second)
                        own = own ? std::pair(std::min(own->first, number), std::max(own->second, number))
                                  : std::pair(number, number);
                }
            }
            range = own;
        });
        if (range) {
            std::ranges::copy(std::as_bytes(std::span(&range->first, 1)), std::back_inserter(m_result.min));
            std::ranges::copy(std::as_bytes(std::span(&range->second, 1)), std::back_inserter(m_result.max));
        }
        if (m_request.name.empty())
            return;
        if (m_result.reached < m_result.items) {
            constexpr double exactLimit = 0x1p53;
            if constexpr (!std::is_integral_v<T>)
                markAbsent<T, T>(m_request.type.components.front().scalar);
            else if (range
                     && std::max(-static_cast<double>(range->first), static_cast<double>(range->second)) >= exactLimit)
                markAbsent<T, T>(m_request.type.components.front().scalar);
            else
                markAbsent<T, double>(Scalar::Double);
        }
        m_result.buffers = {m_values.layout, m_visits.layout};
        m_kept.insert(m_kept.end(), {m_values, m_visits});
    }

    /// Only floats have a NaN to mark a missing value with, so integers become doubles. Those that are too large get 0.
    template<typename From, typename To>
    void markAbsent(Scalar scalar)
    {
        To absent{};
        if (isFloating(scalar))
            std::memcpy(&absent, absentNumber(scalar).data(), sizeof absent);
        const std::size_t stride = m_request.type.size / sizeof(From);
        ResidentBuffer marked = m_values;
        if constexpr (!std::is_same_v<From, To>) {
            marked.layout.type = vectorType(scalar, m_request.type.components.size());
            marked.memory = cl::Memory::buffer(m_device.context, marked.layout.bytes());
        }
        std::vector<To> converted;
        forEachPart<From>([&](std::uint64_t first, const std::vector<From>& numbers,
                              const std::vector<std::uint32_t>& visits) {
            converted.assign(numbers.begin(), numbers.end());
            for (std::size_t i = 0; i < visits.size(); ++i)
                std::fill_n(&converted[i * stride], visits[i] > 0 ? 0 : stride, absent);
            m_device.queue.write(marked.memory, first * marked.layout.type.size, std::as_bytes(std::span(converted)));
        });
        m_values = std::move(marked);
    }

    const DeviceState& m_device;
    const ProbeRequest& m_request;
    ProbeResult& m_result;
    std::vector<ResidentBuffer>& m_kept;
    ResidentBuffer m_values, m_visits;
};

} // namespace

std::unique_ptr<LaunchObserver> makeProbeObserver(const DeviceState& device, const ProbeRequest& request,
                                                  ProbeResult& result, std::vector<ResidentBuffer>& kept)
{
    return std::make_unique<ProbeObserver>(device, request, result, kept);
}

} // namespace kiln

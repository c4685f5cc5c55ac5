#include "core/engine/device_summary.h"

#include "core/data/deviation.h"
#include "core/model/limits.h"

#include <bit>

namespace kiln {
namespace {

using Variant = SummaryKernels::Variant;

/// The kernel's mask of the lanes to include. It is 0 unless the type is laid out as a scalar or a vector.
std::uint32_t wantedLanes(const Type& type, std::optional<std::uint32_t> component)
{
    if (type.isOpaque())
        return 0;
    const Scalar scalar = type.components.front().scalar;
    const std::size_t size = scalarSize(scalar);
    if (!std::has_single_bit(type.size) || type.size > 16 * size)
        return 0;
    std::uint32_t wanted = 0;
    for (std::uint32_t c = 0; c < type.components.size(); ++c) {
        const Component& number = type.components[c];
        if (number.scalar != scalar || number.offset % size != 0)
            return 0;
        for (std::size_t at = number.offset; at < 16 * size && component.value_or(c) == c; at += type.size)
            wanted |= 1U << (at / size);
    }
    return wanted;
}

/// Whether the squares stayed well within a float's range.
bool suitsFloats(const StatisticsBuilder::Part& part)
{
    const long double range = exactly(part.max) - exactly(part.min);
    return range == 0 || (range > 1e-10 && range < 1e14);
}

/// Until the kernel is built, the host computes the steps itself, so that nobody waits for the compiler.
class DeviceSummary : public Scan
{
public:
    DeviceSummary(const query::Summary& query, Reader reader, cl::Memory memory, const Variant& variant,
                  SummaryKernels& kernels)
        : m_component(query.component)
        , m_reader(std::move(reader))
        , m_memory(std::move(memory))
        , m_variant(variant)
        , m_kernels(kernels)
        , m_isOnDevice(kernels.isReady(variant))
    {
        m_total = m_reader.layout.count();
    }

    void advance(std::uint64_t bytes, Arena& arena) override
    {
        const Type& type = m_reader.layout.type;
        const std::uint64_t count = std::min((stepLength(bytes, type.size) + 15) / 16 * 16, m_total - m_done);
        if (!m_isOnDevice) {
            m_statistics.add(type, m_reader.elements(m_done, count, arena), m_component);
            m_done += count;
        } else {
            const std::uint64_t lanes = type.size / scalarSize(m_variant.scalar);
            const auto [parts, time] =
                m_kernels.run(m_variant, m_memory, m_done * lanes, count * lanes, wantedLanes(type, m_component));
            m_kernelTime += time;
            m_needsHost = !m_variant.usesDoubles && !std::ranges::all_of(parts, suitsFloats);
            for (std::size_t i = 0; i < parts.size() && !m_needsHost; ++i)
                m_statistics.add(parts[i]);
            m_done += m_needsHost ? 0 : count;
        }
        m_isOnDevice = !m_needsHost && m_kernels.isReady(m_variant);
    }

    AnyAnswer takeAnswer() override { return {m_statistics.result()}; }

    std::uint64_t firstStep() const override
    {
        return m_isOnDevice ? m_kernels.computeUnits() * 8 * limits::MiB : Scan::firstStep();
    }
    /// A work-group counts in 32 bits.
    std::uint64_t longestStep() const override { return m_isOnDevice ? 16384 * limits::MiB : Scan::longestStep(); }
    std::int64_t kernelTime() const override { return m_kernelTime; }

private:
    std::optional<std::uint32_t> m_component;
    Reader m_reader;
    cl::Memory m_memory;
    Variant m_variant;
    SummaryKernels& m_kernels;
    bool m_isOnDevice;
    bool m_needsHost = false;
    std::int64_t m_kernelTime = 0;
    StatisticsBuilder m_statistics;
};

} // namespace

std::unique_ptr<Scan> startDeviceSummary(const query::Summary& query, SummaryPath path, const ResidentSources& sources,
                                         SummaryKernels& kernels)
{
    constexpr std::uint64_t worthALaunch = limits::MiB;
    constexpr std::uint64_t worthABuild = 32 * limits::MiB;
    const bool isAutomatic = path == SummaryPath::Automatic;
    if (path == SummaryPath::Host || (isAutomatic && !kernels.isGpu())
        || query.source.part != DataSource::Part::Contents)
        return nullptr;
    Reader reader = sources.open(query.source);
    const cl::Memory& memory = sources.memoryOf(query.source.buffer);
    const std::uint32_t wanted = wantedLanes(reader.layout.type, query.component);
    if (wanted == 0 || memory.isImage() || reinterpret_cast<std::uintptr_t>(memory.pointer()) % 16 != 0)
        return nullptr;
    const Variant variant{reader.layout.type.components.front().scalar, wanted != 0xffff,
                          kernels.hasDoubles() && path != SummaryPath::DeviceWithoutDoubles};
    if (!kernels.canDo(variant)
        || (isAutomatic && memory.bytes() < (kernels.isReady(variant) ? worthALaunch : worthABuild)))
        return nullptr;
    kernels.prepare(variant);
    if (!isAutomatic)
        kernels.await(variant);
    return std::make_unique<DeviceSummary>(query, std::move(reader), memory, variant, kernels);
}

} // namespace kiln

// Follows a profile: hands out the pool of samples, and counts the distinct bytes that launches read and write.

#include "core/engine/profiling/observers.h"
#include "core/engine/profiling/sample_pool.h"
#include "core/model/limits.h"

namespace kiln {
namespace {

/// A step's later launches are taken to touch as much, for each work-item, as the last one that was mapped.
constexpr std::uint32_t mappedTurns = 16;

class ProfileObserver : public LaunchObserver
{
public:
    ProfileObserver(const DeviceState& device, const StepSetup& setup)
        : m_device(device)
        , m_pool(device, *setup.instrumented)
    {
        const cl::Device& limits = device.context.device();
        const std::uint64_t total = limits.info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
        m_largestMap = std::min((total - std::min(bytesOf(setup.plan), total)) / 2,
                                limits.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    }

    HookArguments before(const CheckedLaunch& launch) override
    {
        HookArguments hooks;
        m_pool.prepare(launch, hooks);
        const std::uint64_t bytes = (2 * launch.shadowWords + 7) / 8 * 8;
        m_isMapped = launch.instance.turn < mappedTurns && bytes <= m_largestMap;
        if (!m_isMapped || bytes == 0)
            return hooks;
        if (m_map.bytes() < bytes) {
            m_map = {};
            m_map = cl::Memory::buffer(m_device.context, bytes);
        }
        m_device.queue.clear(m_map, bytes);
        hooks.shadow = &m_map;
        hooks.words = launch.shadowWords;
        hooks.cellOf = [](const BoundRegion& region) { return region.cell.value_or(0); };
        return hooks;
    }

    void after(const CheckedLaunch& launch, const Event&) override
    {
        const auto items = static_cast<double>(elementCount(launch.values.global));
        if (m_isMapped) {
            const Footprint mapped = countMarks(launch);
            m_perItem[launch.instance.label] = {mapped.read / items, mapped.written / items};
        }
        Totals& totals = m_totals[{launch.programName, launch.kernel.name}];
        const auto known = m_perItem.find(launch.instance.label);
        totals.isKnown &= known != m_perItem.end();
        if (known != m_perItem.end()) {
            totals.footprint.read += std::round(known->second.read * items);
            totals.footprint.written += std::round(known->second.written * items);
        }
        for (const BoundRegion& region : launch.arguments)
            totals.imageBytes +=
                region.buffer && region.buffer->image ? static_cast<double>(region.buffer->bytes()) : 0;
    }

    void report(Observations& observations) override
    {
        m_map = {};
        m_pool.analyse(observations.kernels);
        for (ObservedKernel& kernel : observations.kernels) {
            const Totals& totals = m_totals[{kernel.program, kernel.name}];
            kernel.imageBytes = totals.imageBytes;
            if (totals.isKnown) {
                kernel.distinctReadBytes = totals.footprint.read;
                kernel.distinctWrittenBytes = totals.footprint.written;
            }
        }
    }

private:
    struct Footprint
    {
        double read = 0, written = 0;
    };
    struct Totals
    {
        Footprint footprint;
        double imageBytes = 0;
        bool isKnown = true;
    };

    /// Regions that share memory share cells, which count once.
    Footprint countMarks(const CheckedLaunch& launch) const
    {
        std::vector<BoundRegion> regions = launch.arguments;
        regions.insert(regions.end(), launch.shared.begin(), launch.shared.end());
        std::erase_if(regions,
                      [](const BoundRegion& region) { return !region.cell || !region.buffer || region.buffer->image; });
        std::ranges::sort(regions, {}, &BoundRegion::cell);
        Footprint footprint;
        std::uint64_t next = 0;
        std::vector<std::uint16_t> marks;
        for (const BoundRegion& region : regions) {
            const std::uint32_t shift = launch.program.regions[region.number].shift;
            const std::uint64_t end = *region.cell + (region.size >> shift);
            for (next = std::max(next, *region.cell); next < end; next += marks.size()) {
                marks.resize(std::min<std::uint64_t>(end - next, 2 * limits::MiB));
                m_device.queue.read(m_map, 2 * next, std::as_writable_bytes(std::span(marks)));
                std::uint64_t read = 0, written = 0;
                for (const std::uint16_t mark : marks) {
                    read += mark & 1;
                    written += mark >> 8;
                }
                footprint.read += static_cast<double>(read << shift);
                footprint.written += static_cast<double>(written << shift);
            }
        }
        return footprint;
    }

    const DeviceState& m_device;
    SamplePool m_pool;
    std::uint64_t m_largestMap = 0;
    cl::Memory m_map;
    bool m_isMapped = false; ///< the launch under way
    std::map<std::uint32_t, Footprint> m_perItem; ///< by step
    std::map<std::pair<std::string, std::string>, Totals> m_totals; ///< by program and kernel
};

} // namespace

std::unique_ptr<LaunchObserver> makeProfileObserver(const DeviceState& device, const StepSetup& setup)
{
    return std::make_unique<ProfileObserver>(device, setup);
}

} // namespace kiln

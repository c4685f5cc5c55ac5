// Counts how often the launches access each element of one buffer.

#include "core/engine/profiling/observers.h"
#include "core/model/limits.h"

#include <cmath>

namespace kiln {
namespace {

constexpr std::uint64_t largestSide = 1024;

/// A buffer with rows keeps them. Any other is wrapped into a square, whose width is a power of two.
std::uint64_t pictureWidth(const BufferLayout& buffer)
{
    return buffer.shape.size() > 1 && buffer.shape.back() > 4
             ? buffer.shape.back()
             : std::bit_ceil(static_cast<std::uint64_t>(std::sqrt(static_cast<double>(buffer.count()))));
}

class TouchObserver : public LaunchObserver
{
public:
    TouchObserver(const DeviceState& device, const StepSetup& setup)
        : m_device(device)
        , m_buffer(setup.plan.buffers.at(setup.instrumented->watched.value().position))
        , m_root(m_buffer.parent.value_or(setup.instrumented->watched->position))
        , m_counts(cl::Memory::buffer(device.context, (m_buffer.layout.count() + 1) / 2 * sizeof(std::uint64_t)))
    {
        device.queue.clear(m_counts, m_counts.bytes());
    }

    HookArguments before(const CheckedLaunch&) override
    {
        const auto cellOf = [this](const BoundRegion& region) {
            return region.root == m_root ? region.offset - m_buffer.offset : uncoveredWord;
        };
        return {&m_counts,
                nullptr,
                m_buffer.layout.count(),
                {static_cast<std::uint32_t>(m_buffer.layout.type.size)},
                cellOf};
    }

    void report(Observations& observations) override
    {
        const std::uint64_t count = m_buffer.layout.count();
        TouchMap map{m_buffer.layout, pictureWidth(m_buffer.layout)};
        const std::uint64_t height = (count + map.width - 1) / map.width;
        map.scale = (std::max(map.width, height) + largestSide - 1) / largestSide;
        map.grid.columns = (map.width + map.scale - 1) / map.scale;
        map.grid.rows = (height + map.scale - 1) / map.scale;
        std::vector<std::uint64_t> sums(std::size_t{map.grid.columns} * map.grid.rows), elements(sums.size());
        std::vector<std::uint32_t> counts;
        for (std::uint64_t first = 0; first < count; first += counts.size()) {
            counts.resize(std::min<std::uint64_t>(count - first, limits::MiB));
            m_device.queue.read(m_counts, first * sizeof(std::uint32_t), std::as_writable_bytes(std::span(counts)));
            for (std::uint64_t i = 0; i < counts.size(); ++i) {
                const std::uint64_t row = (first + i) / map.width, column = first + i - row * map.width;
                const std::uint64_t cell = row / map.scale * map.grid.columns + column / map.scale;
                sums[cell] += counts[i];
                ++elements[cell];
                map.untouched += counts[i] == 0;
                map.most = std::max<std::uint64_t>(map.most, counts[i]);
                map.total += counts[i];
            }
        }
        for (std::size_t cell = 0; cell < sums.size(); ++cell)
            map.grid.values.push_back(static_cast<float>(sums[cell])
                                      / std::max(static_cast<float>(elements[cell]), 1.0F));
        observations.touches = std::move(map);
    }

private:
    const DeviceState& m_device;
    const BufferPlan& m_buffer;
    const std::uint32_t m_root;
    cl::Memory m_counts;
};

} // namespace

std::unique_ptr<LaunchObserver> makeTouchObserver(const DeviceState& device, const StepSetup& setup)
{
    return std::make_unique<TouchObserver>(device, setup);
}

} // namespace kiln

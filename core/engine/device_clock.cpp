#include "core/engine/device_clock.h"

#include "core/engine/program_store.h"
#include "core/model/stopwatch.h"
#include "core/opencl/quirks.h"

namespace kiln {
namespace {

constexpr double shortestKernel = 20; // nanoseconds; no device starts and ends one sooner

constexpr const char* spinSource = R"(
kernel void spin(global uint *out)
{
    uint x = get_global_id(0);
    for (int i = 0; i < 1024; ++i)
        x = x * x + 12345;
    if (x == 0)
        *out = x;
})";

struct LaunchDurations
{
    double device = 0, host = 0;
};

LaunchDurations launchAndWait(const cl::Queue& queue, const cl::Kernel& kernel, const LaunchValues& sizes)
{
    const Stopwatch watch;
    const cl::Event event = queue.launch(kernel, sizes);
    event.wait();
    const double host = watch.seconds() * 1e9;
    return {static_cast<double>(event.times().duration()), host};
}

} // namespace

DeviceClock::DeviceClock(const cl::Context& context, const cl::Queue& queue)
    : m_context(context)
    , m_queue(queue)
    , m_resolution(static_cast<double>(context.device().info<std::size_t>(CL_DEVICE_PROFILING_TIMER_RESOLUTION)))
    , m_state(m_resolution == 0 ? State::Suspect : State::Plausible)
{
    // The simulator reads the host's clock itself, and would report on the test kernel.
    if (cl::quirks::isSimulator(context.device().platformName()))
        m_state = State::True;
}

// A command runs between the host's two times, which bounds the clocks' offset from both sides. A busy host only widens
// those bounds, so they contradict each other only if the device's clock stands still or goes at another rate.
void DeviceClock::observe(const Event& times, bool isKernel, HostTime before, HostTime after)
{
    if (m_state != State::Plausible)
        return;
    if (!m_origin)
        m_origin = before;
    const auto sinceOrigin = [&](HostTime time) {
        return std::chrono::duration<double, std::nano>(time - *m_origin).count();
    };
    m_mostOffset = std::min(m_mostOffset, static_cast<double>(times.started) - sinceOrigin(before));
    m_leastOffset = std::max(m_leastOffset, static_cast<double>(times.ended) - sinceOrigin(after));
    const double allowedDrift = 200e3 + 2 * m_resolution + 0.01 * sinceOrigin(after);
    if (m_leastOffset - m_mostOffset > allowedDrift
        || (isKernel && static_cast<double>(times.duration()) < shortestKernel))
        m_state = State::Suspect;
}

bool DeviceClock::review()
{
    return m_state == State::Suspect && test();
}

bool DeviceClock::test()
{
    if (m_state == State::True || m_state == State::False)
        return false;
    m_state = keepsTime() ? State::True : State::False;
    return isFalse();
}

// One launch on which the clocks agree is enough. A busy host wakes late, so each disagreement is followed by a longer
// launch, in which that delay matters less.
bool DeviceClock::keepsTime() const
{
    constexpr double longEnough = 2e6, longLaunch = 20e6; // nanoseconds
    ProgramStore programs;
    programs.buildInternal(m_context, "", spinSource);
    const cl::Kernel& kernel = programs.kernel("", "spin");
    const cl::Memory out = cl::Memory::buffer(m_context, sizeof(cl_uint));
    kernel.setMemory(0, &out);
    launchAndWait(m_queue, kernel, {.global = {1}, .local = {1}}); // the first launch may compile

    int disagreements = 0;
    for (std::uint64_t items = 64; disagreements < 6 && items < std::uint64_t{1} << 31; items *= 2) {
        const auto [device, host] = launchAndWait(m_queue, kernel, {.global = {items}, .local = {1}});
        if (host > longEnough && device > 0.85 * host && device < 1.05 * host)
            return true;
        if (host > longLaunch || (device < shortestKernel && host > 2 * m_resolution))
            ++disagreements;
    }
    return false;
}

double DeviceClock::time(const cl::Kernel& kernel, const LaunchValues& sizes) const
{
    const auto [device, host] = launchAndWait(m_queue, kernel, sizes);
    return isFalse() ? host : device;
}

} // namespace kiln

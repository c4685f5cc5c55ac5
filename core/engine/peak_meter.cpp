#include "core/engine/peak_meter.h"

#include "core/data/sampling.h"
#include "core/engine/benchmark_kernels.h"
#include "core/engine/program_store.h"
#include "core/model/limits.h"
#include "core/model/text.h"
#include "core/opencl/mapping.h"
#include "core/opencl/quirks.h"

#include <bit>
#include <cstring>
#include <numeric>

namespace kiln {
namespace {

using limits::MiB;

constexpr const char* peakSource =
#include "peak_kernels.cl.inc"
    ;
constexpr std::size_t chains = 8, stepsPerTurn = 32; // as in the source
constexpr double launchTime = 10e6; // long enough to hide a launch's own cost, and too short to freeze a display

double clockTime(const auto& work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

/// Calls `sample` for some seconds, and at least twice, and returns the shortest time.
double shortest(double seconds, const auto& sample)
{
    double best = std::numeric_limits<double>::infinity();
    double spent = 0;
    for (int count = 0; count < 2 || spent < seconds * 1e9; ++count)
        spent += clockTime([&] { best = std::min(best, sample()); });
    return std::max(best, 1.0);
}

void require(bool isRight, std::string_view what)
{
    if (!isRight)
        throw Error({Status::Failed, fmt::format("The device gave wrong results in the test of {}, so its rate means "
                                                 "nothing. The driver or the hardware is at fault.",
                                                 what)});
}

template<typename T>
void setValue(const cl::Kernel& kernel, cl_uint index, T value)
{
    kernel.setData(index, std::as_bytes(std::span(&value, 1)));
}

class PeakMeter
{
public:
    explicit PeakMeter(const DeviceState& device)
        : m_context(device.context)
        , m_queue(device.queue)
        , m_clock(device.clock)
        , m_device(m_context.device())
        , m_isCpu(m_device.isCpu())
        , m_wordLanes(m_isCpu ? 16 : 4)
    {
        std::string prelude = fmt::format("#define WORDS uint{}\n", m_wordLanes);
        const auto extensions = split(m_device.info<std::string>(CL_DEVICE_EXTENSIONS), ' ');
        const auto offer = [&](Scalar scalar, std::string_view macro, cl_device_info width, cl_uint least) {
            m_lanes[scalar] = std::bit_floor(std::clamp(m_device.info<cl_uint>(width), least, 16U));
            prelude += fmt::format("#define {} {}\n", macro, vectorType(scalar, m_lanes[scalar]).name);
        };
        offer(Scalar::Float, "FLOATS", CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, 1);
        offer(Scalar::UInt, "UINTS", CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, 1);
        if (contains(extensions, "cl_khr_fp64"))
            offer(Scalar::Double, "DOUBLES", CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, 1);
        if (contains(extensions, "cl_khr_fp16")) // GPUs work on pairs
            offer(Scalar::Half, "HALFS", CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, 2);
        m_programs.buildInternal(m_context, "", prelude + peakSource);
    }

    bool isCpu() const { return m_isCpu; }

    double bandwidth() const
    {
        const std::uint64_t wanted =
            m_isCpu ? std::clamp<std::uint64_t>(8 * m_device.info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE), 512 * MiB,
                                                2048 * MiB)
                    : 2048 * MiB;
        const cl::Memory words = cl::Memory::buffer(m_context, affordable(wanted));
        const cl::Memory wrong = cl::Memory::buffer(m_context, sizeof(cl_uint));
        const cl::Kernel& scramble = m_programs.kernel("", "scramble");
        scramble.setMemory(0, &words);
        m_queue.launch(scramble, {.global = {words.bytes() / sizeof(cl_uint)}}).wait();

        struct Pattern
        {
            std::uint64_t group;
            cl_uint loads, shift;
        };
        // A CPU's prefetcher likes one stream or a few; a GPU likes neighbours to read neighbours.
        const std::vector<Pattern> patterns =
            m_isCpu ? std::vector<Pattern>{{64, 256, 0}, {64, 8, 6}, {64, 8, 12}, {64, 16, 10}}
                    : std::vector<Pattern>{{256, 8, 8}, {256, 16, 8}, {256, 32, 8},
                                           {512, 8, 9}, {128, 16, 7}, {256, 8, 16}};
        const cl::Kernel& kernel = m_programs.kernel("", "read_all");
        kernel.setMemory(0, &words);
        kernel.setMemory(1, &wrong);
        double best = 0;
        for (const Pattern& pattern : patterns) {
            const std::uint64_t items = words.bytes() / sizeof(cl_uint) / m_wordLanes / pattern.loads;
            const LaunchValues sizes{.global = {items}, .local = {std::min(pattern.group, largestGroup())}};
            setValue(kernel, 2, pattern.loads);
            setValue(kernel, 3, pattern.shift);
            const auto countWrong = [&](cl_uint fault, const auto& work) {
                cl_uint count = 0;
                const auto bytes = std::as_writable_bytes(std::span(&count, 1));
                setValue(kernel, 4, fault);
                m_queue.write(wrong, 0, bytes);
                work();
                m_queue.read(wrong, 0, bytes);
                return count;
            };
            const auto once = [&] { return m_clock.time(kernel, sizes); };
            require(countWrong(1, once) == items, "memory"); // so every work-item runs, and can tell a wrong sum
            require(
                countWrong(0, [&] { best = std::max(best, static_cast<double>(words.bytes()) / shortest(0.15, once)); })
                    == 0,
                "memory");
        }
        return best;
    }

    /// Counts a multiply-add as two operations.
    template<typename T>
    double rate(Scalar scalar) const
    {
        if (!m_lanes.contains(scalar))
            return 0;
        // A CPU driver that offers no vectors fills its SIMD lanes with work-items, as a GPU does.
        const std::uint64_t group =
            m_isCpu && m_lanes.at(scalar) > 1 ? 1 : std::min<std::uint64_t>(256, largestGroup());
        const std::uint64_t items = m_device.info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS) * 32 * group;
        const std::size_t perItem = chains * m_lanes.at(scalar);
        constexpr std::size_t different = 13;
        std::vector<T> numbers(4 * perItem);
        for (std::size_t i = 0; i < numbers.size(); ++i)
            numbers[i] = static_cast<T>(i % different);
        const cl::Memory seeds = cl::Memory::buffer(m_context, numbers.size() * sizeof(T));
        const cl::Memory out = cl::Memory::buffer(m_context, items * perItem * sizeof(T));
        m_queue.write(seeds, 0, std::as_bytes(std::span(numbers)));

        const cl::Kernel& kernel = m_programs.kernel("", fmt::format("rate_{}", scalarName(scalar)));
        kernel.setMemory(0, &seeds);
        kernel.setMemory(1, &out);
        setValue(kernel, 3, 1.0F);
        cl_int turns = 1;
        const auto once = [&] {
            setValue(kernel, 2, turns);
            return m_clock.time(kernel, {.global = {items}, .local = {group}});
        };
        while (turns < cl::quirks::mostLoopTurns && std::min(once(), once()) < launchTime)
            turns *= 2;
        const double best = shortest(0.3, once);

        const std::size_t steps = turns * stepsPerTurn;
        std::array<T, different> expected{};
        std::copy_n(numbers.begin(), different, expected.begin());
        for (std::size_t step = 0; step < steps; ++step) {
            for (T& x : expected)
                x = static_cast<T>(std::is_integral_v<T> ? x * x + 1 : x + 1);
        }
        numbers.resize(items * perItem);
        m_queue.read(out, 0, std::as_writable_bytes(std::span(numbers)));
        bool isRight = true;
        for (std::size_t first = 0; first < numbers.size(); first += 4 * perItem) {
            for (std::size_t i = 0; i < 4 * perItem; ++i)
                isRight &= numbers[first + i] == expected[i % different];
        }
        require(isRight, scalarName(scalar));
        return 2.0 * static_cast<double>(numbers.size() * steps) / best;
    }

    /// Measures transfers to the device and back. The host times both, since a pageable transfer spends its time there.
    std::pair<double, double> transfers(bool isPinned) const
    {
        const std::size_t size = affordable(128 * MiB);
        const cl::Memory memory = cl::Memory::buffer(m_context, size);
        Bytes pageable(isPinned ? 0 : size);
        const auto pinned = isPinned ? cl::allocatePinned(m_context, m_queue, size) : nullptr;
        const std::span host(isPinned ? pinned.get() : pageable.data(), size);
        const std::span words(reinterpret_cast<std::uint32_t*>(host.data()), size / sizeof(std::uint32_t));
        std::iota(words.begin(), words.end(), 1);
        const double write = shortest(0.1, [&] { return clockTime([&] { m_queue.write(memory, 0, host).wait(); }); });
        std::ranges::fill(words, 0);
        const double read = shortest(0.1, [&] { return clockTime([&] { m_queue.read(memory, 0, host).wait(); }); });
        require(std::ranges::all_of(words, [count = 0U](std::uint32_t word) mutable { return word == ++count; }),
                "transfers");
        return {static_cast<double>(size) / write, static_cast<double>(size) / read};
    }

    /// Returns two medians for an empty kernel: from queued to started, and the host's time to launch it and wait. The
    /// first is 0 if only the host's clock can be used.
    std::pair<double, double> latencies() const
    {
        const cl::Kernel& kernel = m_programs.kernel("", "nothing");
        kernel.setMemory(0, nullptr);
        std::vector<double> delays, trips;
        for (double spent = 0; trips.size() < 1000 && (spent < 3e8 || trips.size() < 20);
             spent += trips.size() > 1 ? trips.back() : 0) {
            std::optional<cl::Event> event;
            trips.push_back(clockTime([&] { event.emplace(m_queue.launch(kernel, {.global = {1}})).wait(); }));
            const Event times = event->times();
            delays.push_back(static_cast<double>(std::max<std::int64_t>(times.started - times.queued, 0)));
        }
        return {m_clock.isFalse() ? 0 : quantile(delays, 0.5), quantile(trips, 0.5)};
    }

private:
    std::uint64_t largestGroup() const
    {
        return std::bit_floor(m_device.info<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE));
    }

    std::uint64_t affordable(std::uint64_t bytes) const
    {
        return std::bit_floor(std::min({bytes, m_device.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                                        m_device.info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) / 4}));
    }

    const cl::Context& m_context;
    const cl::Queue& m_queue;
    const DeviceClock& m_clock;
    const cl::Device& m_device;
    bool m_isCpu;
    std::size_t m_wordLanes;
    std::map<Scalar, std::size_t> m_lanes; ///< of the types that the device has
    ProgramStore m_programs;
};

} // namespace

Peaks measurePeaks(DeviceState& device, const std::function<void(const PeakProgress&)>& onProgress)
{
    using enum Ceiling;
    Peaks peaks;
    onProgress({});
    device.clock.test();
    peaks.isHostTimed = device.clock.isFalse();
    const PeakMeter meter(device);
    const auto take = [&](Ceiling ceiling, const auto& measure) {
        onProgress({peaks, ceiling});
        if constexpr (std::is_same_v<decltype(measure()), double>)
            peaks[ceiling] = measure();
        else
            std::tie(peaks[ceiling], peaks[static_cast<Ceiling>(static_cast<int>(ceiling) + 1)]) = measure();
    };
    const os::ProcessTimes before = os::processTimes();
    take(Bandwidth, [&] { return meter.bandwidth(); });
    take(Fp32, [&] { return meter.rate<float>(Scalar::Float); });
    take(Fp64, [&] { return meter.rate<double>(Scalar::Double); });
    take(Fp16, [&] { return meter.rate<Half>(Scalar::Half); });
    take(Int32, [&] { return meter.rate<std::uint32_t>(Scalar::UInt); });
    peaks.wasBusy = meter.isCpu() && waitingShare(before, os::processTimes()) > HostLoad::busy;
    take(Upload, [&] { return meter.transfers(true); });
    take(PlainUpload, [&] { return meter.transfers(false); });
    take(Latency, [&] { return meter.latencies(); });
    return peaks;
}

} // namespace kiln

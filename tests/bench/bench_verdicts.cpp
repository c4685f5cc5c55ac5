// Are the verdicts right? Benchmarks an unchanged kernel and one with more work, each in a new worker, and compares
// every pair, and then the two by turns. On a CPU device, other threads keep the machine busy in bursts.
//
// Usage: bench_verdicts [ITERATIONS [quiet]]

#include "core/data/verdicts.h"
#include "core/pipeline/pipeline.h"
#include "tests/bench/figures.h"
#include "tests/support/scratch.h"

#include <random>
#include <thread>

using namespace kiln;
using namespace kiln::bench;

namespace {

void disturb(const std::stop_token& stop, unsigned seed)
{
    std::mt19937 random(seed);
    const auto pause = [&](int most) { return std::chrono::milliseconds(random() % most); };
    while (!stop.stop_requested()) {
        for (const auto end = std::chrono::steady_clock::now() + pause(6000);
             std::chrono::steady_clock::now() < end && !stop.stop_requested();) {}
        std::this_thread::sleep_for(pause(3000));
    }
}

struct Tally
{
    std::array<int, 4> counts{};
    double least = 1e9, most = -1e9;

    void add(const Benchmark& benchmark)
    {
        const Change change = benchmark.kernels.at(0).change.value();
        ++counts[static_cast<std::size_t>(change.verdict)];
        least = std::min(least, change.percent);
        most = std::max(most, change.percent);
    }

    bool report(std::string_view title, bool hasMoreWork) const
    {
        const auto [faster, slower, same, unclear] = counts;
        return verdict(fmt::format("{}: {} faster, {} slower, {} same, {} unclear ({:+.2f}% to {:+.2f}%)", title,
                                   faster, slower, same, unclear, least, most),
                       hasMoreWork ? "all slower" : "none faster or slower",
                       faster + (hasMoreWork ? same + unclear : slower) == 0);
    }
};

} // namespace

int main(int argc, char** argv)
{
    const DeviceInfo device = chooseTarget(loadDrivers(), "").device;
    const bool isGpu = device.type == DeviceType::Gpu;
    const int iterations = argc > 1 ? std::stoi(argv[1]) : 3000;
    const int percent = isGpu ? 3 : 50;
    const test::Scratch files;
    files.write("k.cl", "kernel void k(global float *a, float u, int n)\n"
                        "{ float x = a[get_global_id(0)]; for (int k = 0; k < n; ++k) x = x * u + 1; "
                        "a[get_global_id(0)] = x; }\n");
    const auto jobOf = [&](int count) {
        return openJob(files.write("k.kiln", fmt::format(R"({{"format": 1, "params": {{"N": {}}},
            "programs": {{"main": {{"sources": ["k.cl"]}}}}, "buffers": {{"a": {{"type": "float", "shape": ["N"]}}}},
            "steps": [{{"launch": "k", "global": ["N"], "local": [256], "args": ["a", 0.5, {}]}}]}})",
                                                         isGpu ? 1 << 20 : 1 << 11, count)));
    };
    const Job plain = jobOf(iterations);
    const Job more = jobOf(iterations + iterations * percent / 100);
    Target target;
    const auto measure = [&](Job job, bool byTurns) {
        if (byTurns)
            job.baseline = std::make_shared<Baseline>(std::nullopt, plain);
        else
            target = chooseTarget(loadDrivers(), device.id);
        const Report report = Pipeline().perform(Goal::Bench, job, &target, {});
        require(report.outcome.ok(), report.outcome.text());
        const Benchmark& benchmark = report.benchmark.value();
        fmt::print(stderr, "{:>16}  {}{}\n", describe(benchmark.kernels.at(0).time), describeSampling(benchmark),
                   benchmark.load ? fmt::format(" Processor {}, waiting {:.0f}%.",
                                                describe(benchmark.load->processorTime), 100 * benchmark.load->waiting)
                                  : "");
        return benchmark;
    };

    std::vector<std::jthread> others;
    for (unsigned i = 0; !isGpu && argc < 3 && i < 2 * std::thread::hardware_concurrency(); ++i)
        others.emplace_back(disturb, i);
    std::vector<Benchmark> unchanged;
    std::vector<Benchmark> changed;
    Tally sameByTurns;
    Tally moreByTurns;
    for (int i = 0; i < 20; ++i) {
        unchanged.push_back(measure(plain, false));
        if (i % 4 == 0) {
            changed.push_back(measure(more, false));
            sameByTurns.add(measure(plain, true));
            moreByTurns.add(measure(more, true));
        }
    }
    const auto against = [&](const std::vector<Benchmark>& all) {
        Tally tally;
        for (const Benchmark& benchmark : all) {
            for (const Benchmark& baseline : unchanged) {
                Benchmark compared = benchmark;
                compareWithStored(compared, baseline);
                if (&benchmark != &baseline)
                    tally.add(compared);
            }
        }
        return tally;
    };
    fmt::print("A kernel of {} on {}\n\n", formatDuration(unchanged[0].kernels[0].time.median), device.name);
    bool holds = against(unchanged).report("Unchanged, against stored timings", false);
    holds &= against(changed).report(fmt::format("{}% more work, against stored timings", percent), true);
    holds &= sameByTurns.report("Unchanged, by turns", false);
    holds &= moreByTurns.report(fmt::format("{}% more work, by turns", percent), true);
    return holds ? 0 : 1;
}

// What do many small launches cost, against a plain host's loop? Kiln's time is the whole run's: planning, the
// messages, the launches, and bringing every event's times back. A sample of 20,000 is the mean of ten, so that it
// meets as much of the machine's noise as one of 200,000.
//
// Usage: bench_launches [TURNS]

#include "core/pipeline/pipeline.h"
#include "tests/bench/figures.h"
#include "tests/bench/plain_host.h"
#include "tests/support/scratch.h"

using namespace kiln;
using namespace kiln::bench;

int main(int argc, char** argv)
{
    constexpr std::size_t few = 20'000;
    const std::string source = "kernel void count(global float *a) { a[0] += 1; }\n";
    const test::Scratch files;
    files.write("count.cl", source);
    const Target target = chooseTarget(loadDrivers(), "");
    fmt::print("Launches of one work-item on {}\n", target.device.name);

    Pipeline pipeline;
    const auto run = [&](std::size_t count) {
        const Job job = openJob(files.write("count.kiln", fmt::format(R"({{"format": 1,
            "programs": {{"main": {{"sources": ["count.cl"]}}}}, "buffers": {{"a": {{"type": "float", "shape": [1]}}}},
            "steps": [{{"repeat": {0}, "steps": [{{"launch": "count", "global": [1], "local": [1], "args": ["a"]}}]}}],
            "checks": [{{"buffer": "a", "expect": {{"fill": {0}}}}}]}})",
                                                                      count)));
        Report report;
        const double time = timed([&] { report = pipeline.perform(Goal::Run, job, &target, {}); });
        require(report.outcome.ok(), report.outcome.text());
        return time;
    };
    PlainHost host(target.device.name);
    host.build(source);
    host.addBuffer(1);
    const auto loop = [&](bool isProfiled) {
        host.fill(0, 0);
        const double time = timed([&] { host.loop(few, isProfiled); });
        require(host.firstOf(0) == few, "the plain host's result");
        return time;
    };
    run(few);
    loop(true);
    fmt::print(stderr, "A first look: {} against {}\n", formatDuration(run(few)), formatDuration(loop(true)));

    Samples ours;
    Samples many;
    Samples profiled;
    Samples bare;
    for (int turn = 0; turn < (argc > 1 ? std::stoi(argv[1]) : 11); ++turn) {
        std::array<double, 2> means{};
        for (int i = 0; i < 10; ++i) {
            means[0] += run(few) / 10;
            means[1] += loop(true) / 10;
        }
        ours.add(means[0]);
        profiled.add(means[1]);
        bare.add(loop(false));
        many.add(run(10 * few));
    }
    ours.print("Kiln, 20,000");
    profiled.print("plain loop with their times");
    bare.print("plain loop with no events");
    many.print("Kiln, 200,000");
    const double ratio = ours.median() / profiled.median();
    const double growth = many.median() / ours.median();
    bool holds =
        verdict(fmt::format("Ratio {:.3f} ({:.3f} to the loop with no events)", ratio, ours.median() / bare.median()),
                "1.15", ratio <= 1.15);
    holds &= verdict(fmt::format("Ten times the launches take {:.2f} times as long", growth), "11", growth <= 11);
    return holds ? 0 : 1;
}

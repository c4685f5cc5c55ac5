// What do guards add to the wall time of a run with 1 GiB of buffers? The peer is the same run without them, by turns
// with it, each in a worker that already holds its program and its buffers.
//
// Usage: bench_guards [TURNS]

#include "core/pipeline/pipeline.h"
#include "tests/bench/figures.h"
#include "tests/support/scratch.h"

using namespace kiln;
using namespace kiln::bench;

int main(int argc, char** argv)
{
    const test::Scratch files;
    files.write("saxpy.cl", "kernel void saxpy(global const float *x, global float *y) { size_t i = get_global_id(0); "
                            "y[i] += 2 * x[i]; }\n");
    // Fills and no check leave the run as short as one of this size can be, and so the guards' share as large.
    Job job = openJob(files.write(
        "saxpy.kiln", R"({"format": 1, "params": {"N": "1 << 27"}, "programs": {"main": {"sources": ["saxpy.cl"]}},
        "buffers": {"x": {"type": "float", "shape": ["N"], "init": {"fill": 3}}, "y": {"type": "float", "shape": ["N"], "init": {"fill": 1}}},
        "steps": [{"launch": "saxpy", "global": ["N"], "local": [256], "args": ["x", "y"]}]})"));
    const Target first = chooseTarget(loadDrivers(), "");
    const std::array targets{first, Target{first.driver->clone(), first.device}};
    fmt::print("A saxpy over 1 GiB on {}\n", first.device.name);

    Pipeline pipeline;
    std::array<Samples, 2> samples;
    for (int turn = -2; turn < (argc > 1 ? std::stoi(argv[1]) : 41); ++turn) {
        for (const bool isGuarded : {false, true}) {
            job.isGuarded = isGuarded;
            Report report;
            const double time = timed([&] { report = pipeline.perform(Goal::Run, job, &targets[isGuarded], {}); });
            require(report.outcome.ok(), report.outcome.text());
            require(formatScalar(Scalar::Float, report.result->buffers[1].head.data()) == "7", "the result");
            if (turn >= 0)
                samples[isGuarded].add(time);
        }
    }
    samples[0].print("without guards");
    samples[1].print("with guards");
    const double ratio = samples[1].median() / samples[0].median();
    return verdict(fmt::format("Ratio {:.3f}", ratio), "1.05", ratio <= 1.05) ? 0 : 1;
}

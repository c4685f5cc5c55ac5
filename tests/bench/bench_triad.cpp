// Does Kiln report the kernel time that a plain host program measures? The two take turns on the default device.

#include "core/session/pipeline.h"
#include "tests/bench/figures.h"
#include "tests/bench/plain_host.h"
#include "tests/support/scratch.h"

#include <cmath>

using namespace kiln;
using namespace kiln::bench;

int main()
{
    constexpr std::size_t count = std::size_t{1} << 28;
    constexpr std::size_t local = 256;
    const std::string source = "kernel void triad(global float *a, global const float *b, global const float *c)\n"
                               "{ size_t i = get_global_id(0); a[i] = b[i] + 3.0f * c[i]; }\n";
    const test::Scratch files;
    files.write("triad.cl", source);
    const Job job = openJob(files.write("triad.kiln", R"({"format": 1, "params": {"N": "1 << 28"},
        "programs": {"main": {"sources": ["triad.cl"]}},
        "buffers": {"a": {"type": "float", "shape": ["N"]}, "b": {"type": "float", "shape": ["N"], "init": {"fill": 1}},
                    "c": {"type": "float", "shape": ["N"], "init": {"fill": 2}}},
        "steps": [{"launch": "triad", "global": ["N"], "local": [256], "args": ["a", "b", "c"]}]})"));
    const Target target = chooseTarget(loadDrivers(), "");
    fmt::print("A triad over 2^28 floats on {}\n", target.device.name);

    Pipeline pipeline;
    PlainHost host(target.device.name);
    host.build(source);
    for (int i = 0; i < 3; ++i)
        host.addBuffer(count);

    Samples ours;
    Samples theirs;
    for (int turn = 0; turn < 21; ++turn) {
        const Report report = pipeline.perform(Goal::Run, job, &target, {});
        require(report.outcome.ok(), report.outcome.text());
        require(loadScalar(Scalar::Float, report.result->buffers[0].head.data()).real() == 7, "Kiln's result");
        ours.add(static_cast<double>(launchTimes(*report.result)[0].median));

        for (std::size_t buffer = 0; buffer < 3; ++buffer)
            host.fill(buffer, static_cast<float>(buffer));
        theirs.add(host.launch(count, local));
        require(host.firstOf(0) == 7, "the plain host's result");
    }
    ours.print("Kiln");
    theirs.print("plain host");
    const double ratio = ours.median() / theirs.median();
    return verdict(fmt::format("Ratio {:.4f}", ratio), "0.98 to 1.02 on a GPU", std::abs(ratio - 1) <= 0.02) ? 0 : 1;
}

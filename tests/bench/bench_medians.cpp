// Does a benchmark report the kernel time that a plain host program measures? The two take turns on the default device.

#include "core/pipeline/pipeline.h"
#include "tests/bench/figures.h"
#include "tests/bench/plain_host.h"
#include "tests/support/scratch.h"

#include <cmath>

using namespace kiln;
using namespace kiln::bench;

namespace {

constexpr std::size_t local = 256;

/// The kernel has three buffers, and puts 7 into the first when the others hold 1 and 2.
bool agrees(std::string_view title, const std::string& body, std::size_t count, const Target& target)
{
    const std::string source = "kernel void k(global float *a, global const float *b, global const float *c)\n"
                               "{ size_t i = get_global_id(0); "
                             + body + " }\n";
    const test::Scratch files;
    files.write("k.cl", source);
    const Job job = openJob(files.write("k.kiln", fmt::format(R"({{"format": 1, "params": {{"N": {}}},
        "programs": {{"main": {{"sources": ["k.cl"]}}}},
        "buffers": {{"a": {{"type": "float", "shape": ["N"]}},
                    "b": {{"type": "float", "shape": ["N"], "init": {{"fill": 1}}}},
                    "c": {{"type": "float", "shape": ["N"], "init": {{"fill": 2}}}}}},
        "steps": [{{"launch": "k", "global": ["N"], "local": [{}], "args": ["a", "b", "c"]}}]}})",
                                                              count, local)));
    Pipeline pipeline;
    PlainHost host(target.device.name);
    host.build(source);
    for (std::size_t buffer = 0; buffer < 3; ++buffer) {
        host.addBuffer(count);
        host.fill(buffer, static_cast<float>(buffer));
    }

    Samples ours;
    Samples theirs;
    for (int turn = 0; turn < 3; ++turn) {
        const Report report = pipeline.perform(Goal::Bench, job, &target, {});
        require(report.outcome.ok(), report.outcome.text());
        require(loadScalar(Scalar::Float, report.result->buffers[0].head.data()).real() == 7, "Kiln's result");
        ours.add(report.benchmark->kernels.at(0).time.median);

        Samples launches;
        for (double spent = 0; spent < 5e8;)
            spent += timed([&] { launches.add(host.launch(count, local)); });
        theirs.add(launches.median());
        require(host.firstOf(0) == 7, "the plain host's result");
    }
    fmt::print("{}\n", title);
    ours.print("Kiln");
    theirs.print("plain host");
    const double ratio = ours.median() / theirs.median();
    return verdict(fmt::format("Ratio {:.4f}", ratio), "0.99 to 1.01 on a GPU", std::abs(ratio - 1) <= 0.01);
}

} // namespace

int main()
{
    const Target target = chooseTarget(loadDrivers(), "");
    fmt::print("On {}\n\n", target.device.name);
    bool holds = true;
    for (const int power : {25, 28})
        holds &= agrees(fmt::format("A triad over 2^{} floats", power), "a[i] = b[i] + 3.0f * c[i];",
                        std::size_t{1} << power, target);
    for (const int power : {20, 23})
        holds &= agrees(fmt::format("3,000 multiply-adds for each of 2^{} floats", power),
                        "float x = 7, u = b[i], v = c[i] - 2; for (int k = 0; k < 3000; ++k) x = x * u + v; a[i] = x;",
                        std::size_t{1} << (target.device.type == DeviceType::Gpu ? power : power - 10), target);
    return holds ? 0 : 1;
}

// What do guards add to the worker's memory in a run with 10,000 buffers of 256 bytes? The peer is the same run without
// them, in a worker of its own.
//
// Usage: bench_guard_memory

#include "core/pipeline/pipeline.h"
#include "tests/bench/figures.h"
#include "tests/bench/process_tree.h"
#include "tests/support/scratch.h"

using namespace kiln;
using namespace kiln::bench;

namespace {

/// The most that the newest of this process's workers has had resident, in MiB.
double workerPeak()
{
    double peak = 0;
    pid_t newest = 0;
    for (const pid_t process : familyOf(::getpid())) {
        std::ifstream status(fmt::format("/proc/{}/status", process));
        std::string word, name;
        status >> word >> name;
        while (name == "kiln-worker" && process > newest && status >> word) {
            if (word == "VmHWM:" && status >> peak)
                newest = process;
        }
    }
    return peak / 1024;
}

} // namespace

int main()
{
    const test::Scratch files;
    std::vector<std::string> buffers(10'000);
    for (std::size_t i = 0; i < buffers.size(); ++i)
        buffers[i] = fmt::format(R"("b{}": {{"type": "float", "shape": [64]}})", i);
    files.write("k.cl", "kernel void k(global float *b) { b[get_global_id(0)] = 1; }\n");
    Job job =
        openJob(files.write("w.kiln", fmt::format(R"({{"format": 1, "programs": {{"main": {{"sources": ["k.cl"]}}}},
        "buffers": {{{}}}, "steps": [{{"launch": "k", "global": [64], "args": ["b7"]}}]}})",
                                                  fmt::join(buffers, ", "))));
    const Target first = chooseTarget(loadDrivers(), "");
    fmt::print("10,000 buffers of 256 bytes on {}\n", first.device.name);

    std::array<double, 2> peaks{};
    for (const bool isGuarded : {false, false, true}) { // the first fills the driver's cache, which lowers the peak
        const Target target{first.driver->clone(), first.device};
        job.isGuarded = isGuarded;
        const Report report = Pipeline().perform(Goal::Run, job, &target, {});
        require(report.outcome.ok(), report.outcome.text());
        peaks.at(isGuarded ? 1 : 0) = workerPeak();
    }
    fmt::print("without guards {:.0f} MiB, with guards {:.0f} MiB\n", peaks[0], peaks[1]);
    const double ratio = peaks[1] / peaks[0];
    return verdict(fmt::format("Ratio {:.2f}", ratio), "2", ratio <= 2) ? 0 : 1;
}

// Builds every kernel of some workspaces with each set of hooks. It is for sources that are too large to keep here.

#include "core/pipeline/pipeline.h"
#include "tests/bench/figures.h"

using namespace kiln;
using namespace kiln::bench;

namespace {

/// Returns the number of kernels. Some drivers make machine code only once they are asked for the binary.
std::size_t buildCopies(const char* file, const Target& target)
{
    Pipeline pipeline;
    const Report report = pipeline.perform(Goal::Build, openJob(file), &target, {});
    if (!report.outcome.ok())
        throw Error(report.outcome);
    std::size_t kernels = 0;
    for (const auto& program : report.built) {
        InstrumenterOptions options;
        for (const KernelInfo& kernel : findNamed(report.programs, program->name)->kernels)
            options.kernels.push_back({kernel.name});
        kernels += options.kernels.size();
        for (const Instrumentation hooks :
             {Instrumentation::Full, Instrumentation::Bounds, Instrumentation::NanOrigin, Instrumentation::Profile}) {
            options.instrumentation = hooks;
            const std::string name = pipeline.instrumenter().build(*program, options, 1, target, {}).name;
            if (hooks == Instrumentation::Full)
                target.driver->ask(ipc::GetBinary{target.device.index, name});
        }
    }
    return kernels;
}

} // namespace

int main(int argc, char** argv)
{
    require(argc > 2, "usage: bench_instrumented_builds DEVICE FILE...");
    Target target;
    const Outcome found = attempt([&] { target = chooseTarget(loadDrivers(), argv[1]); });
    require(found.ok(), found.text());
    std::size_t kernels = 0, failures = 0;
    for (const char* file : std::span(argv + 2, argv + argc)) {
        Outcome outcome;
        const double time = timed([&] { outcome = attempt([&] { kernels += buildCopies(file, target); }); });
        failures += outcome.ok() ? 0 : 1;
        fmt::print("{}: {}\n", file, outcome.ok() ? formatDuration(time) : outcome.text());
        std::fflush(stdout);
    }
    const std::string figure = fmt::format("{} builds {} instrumented, and fails on {}", target.device.name,
                                           plural(kernels, "kernel"), plural(failures, "file"));
    return verdict(figure, "no failure", failures == 0) ? 0 : 1;
}

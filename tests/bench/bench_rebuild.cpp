// What it costs to ask for a build of a program that has not changed.

#include "core/pipeline/pipeline.h"
#include "tests/bench/figures.h"

using namespace kiln;
using namespace kiln::bench;

namespace {

bool measure(const char* file, std::string_view device)
{
    const Job job = openJob(file);
    const Target target = chooseTarget(loadDrivers(), device);
    Pipeline pipeline;
    Report first;
    const double building = timed([&] { first = pipeline.perform(Goal::Build, job, &target, {}); });
    require(first.outcome.ok() && !first.built.empty(), first.outcome.text());
    const ProgramSource source = joinedSource(first.built.front()->units);
    fmt::print("{} on {}: {}, {}, {}; the first build took {}\n", file, target.device.name,
               plural(std::ranges::count(source.files.at(0).text, '\n'), "line"),
               plural(source.files.size() - 1, "header"), plural(first.programs.front().kernels.size(), "kernel"),
               formatDuration(building));

    Samples samples;
    for (int turn = 0; turn < 501; ++turn) {
        samples.add(timed([&] {
            const Report again = pipeline.perform(Goal::Build, job, &target, {});
            require(again.outcome.ok() && again.built == first.built, "the program was built again");
        }));
    }
    samples.print("Build, unchanged");
    return verdict("The overhead is " + formatDuration(samples.median()), "under 1 ms", samples.median() < 1e6);
}

} // namespace

int main(int argc, char** argv)
{
    require(argc == 2 || argc == 3, "usage: bench_rebuild FILE [DEVICE]");
    bool holds = false;
    const Outcome outcome = attempt([&] { holds = measure(argv[1], argc == 3 ? argv[2] : ""); });
    require(outcome.ok(), outcome.text());
    return holds ? 0 : 1;
}

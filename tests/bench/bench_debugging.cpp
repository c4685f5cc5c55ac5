// Holds probes, the debugger and time travel against a plain run: bench_debugging [DEVICE]
//
// Each tool's first use includes one build, of the instrumented copy, which is shown beside that of the original. The
// target is for the rest: a new replay, from writing the buffers to the answer, with that copy built. Times are
// medians.

#include "core/data/sampling.h"
#include "core/model/stopwatch.h"
#include "core/model/text.h"
#include "core/model/variants.h"
#include "core/tools/debugging/debug_run.h"
#include "core/tools/debugging/probes.h"
#include "tests/support/scratch.h"

#include <QCoreApplication>

#include <random>

using namespace kiln;

namespace {

constexpr std::string_view source = R"(
kernel void sums(global const float *in, global float *out) {
    int i = get_global_id(0);
    float sum = 0;
    for (int d = 0; d < i % 4; d++) sum += in[i] / (1 + d * d);
    if (i % 2 == 0)
        out[i] = sum;
}
kernel void count(global const float *in, global float *out) {
    int i = get_global_id(0);
    for (int j = 0; j < (i == 777777) * 1000; j++)
        out[i] = j;
    out[i] = in[i] + 1;
})";

double secondsOf(const std::function<void()>& work)
{
    const Stopwatch watch;
    work();
    return watch.seconds();
}

double medianOf(const std::function<void()>& work)
{
    std::vector<double> times(7);
    std::ranges::generate(times, [&] { return secondsOf(work); });
    return quantile(times, 0.5);
}

bool judge(std::string_view what, double seconds, double limit, const std::string& target)
{
    fmt::print("{}: {}; the target is {}: {}\n", what, formatDuration(seconds * 1e9), target,
               seconds <= limit ? "holds" : "MISSED");
    return seconds <= limit;
}

struct Bench
{
    Target target;
    Pipeline pipeline{};
    test::Scratch folder{};

    /// Its source is new to the driver's cache.
    Job jobWith(std::uint64_t items, std::string_view steps)
    {
        folder.write("k.cl", fmt::format("constant uint salt = {};{}", std::random_device()(), source));
        return openJob(folder.write(
            "w.kiln",
            fmt::format(R"({{"format": 1, "programs": {{"main": {{"sources": ["k.cl"]}}}}, "params": {{"N": {}}},
            "buffers": {{"a": {{"type": "float", "shape": ["N"], "init": {{"fill": 1}}}}, "b": {{"type": "float", "shape": ["N"]}}}}, "steps": {}}})",
                        items, steps)));
    }

    bool againstRun(std::string_view what, const Job& job, const std::function<void()>& tool)
    {
        const auto run = [&] {
            if (const Outcome outcome = pipeline.perform(Goal::Run, job, &target, {}).outcome; !outcome.ok())
                throw Error(outcome);
        };
        const double firstRun = secondsOf(run), plain = medianOf(run), first = secondsOf(tool), later = medianOf(tool);
        fmt::print("The original builds in {}, and its copy in {}.\n", formatDuration((firstRun - plain) * 1e9),
                   formatDuration((first - later) * 1e9));
        return judge(what, later, 3 * plain, fmt::format("3 times the plain run's {}", formatDuration(plain * 1e9)));
    }

    bool probing()
    {
        const Job job =
            jobWith(1 << 24, R"([{"launch": "sums", "global": ["N"], "local": [256], "args": ["a", "b"]}])");
        return againstRun("A probe over 16 million work-items", job, [&] {
            Report report;
            PreparedRun run = planFor(Goal::Validate, pipeline, job, target, {}, report);
            Replay replay(std::move(run), report, target, {});
            const std::array probes{Probe{{"sum", folder.path("k.cl"), 7}}};
            if (runProbes(replay, pipeline.instrumenter(), probes, {}, false)[0].result.reached != 1 << 23)
                refuse("The probe is wrong.");
        });
    }

    bool debugging()
    {
        const Job job = jobWith(
            1 << 20,
            R"([{"repeat": 500, "steps": [{"launch": "count", "global": ["N"], "local": [64], "args": ["a", "b"]}, {"swap": ["a", "b"]}]}])");
        std::optional<DebugRun> debugger;
        bool holds = againstRun("The first stop at turn 400 of a million work-items", job, [&] {
            Report report;
            PreparedRun run = planFor(Goal::Validate, pipeline, job, target, {}, report);
            debugger.emplace(std::move(run), report, target, Control(), pipeline.instrumenter());
            if (debugger->perform({.item = {777777}, .watches = {"in[i]"}, .from = {0, 400}}, {}).frames.empty())
                refuse("The debugger did not stop.");
        });
        for (const auto action : {DebugCommand::Action::StepOver, DebugCommand::Action::StepBack}) {
            double longest = 0;
            for (int i = 0; i < 1000; ++i)
                longest =
                    std::max(longest, secondsOf([&] {
                                 debugger->perform({.action = action, .item = {777777}, .watches = {"in[i]"}}, {});
                             }));
            holds &= judge(action == DebugCommand::Action::StepOver ? "The longest of 1,000 steps"
                                                                    : "The longest of 1,000 steps back",
                           longest, 0.016, "16 ms");
        }
        return holds;
    }

    bool travelling(const std::filesystem::path& heat, const std::string& side, const std::string& turns)
    {
        Job job = openJob(heat);
        job = job.with(atSize(*job.workspace, {{"N", side}, {"STEPS", turns}}));
        Report report;
        PreparedRun run = planFor(Goal::Validate, pipeline, job, target, {}, report);
        Replay replay(std::move(run), report, target, {});
        const double firstPass = secondsOf([&] { replay.seek(replay.length()); });
        std::mt19937 random(1);
        double longest = 0;
        for (int i = 0; i < 100; ++i)
            longest = std::max(longest, secondsOf([&] { replay.seek(random() % replay.length()); }));
        return judge(fmt::format("The longest of 100 jumps among {} turns of heat at {}², after a first pass of {}",
                                 turns, side, formatDuration(firstPass * 1e9)),
                     longest, 0.1, "100 ms");
    }
};

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    bool holds = true;
    const Outcome outcome = attempt([&] {
        Bench bench{chooseTarget(loadDrivers({}, surveyHost({}), {}, {}, [](const auto&) {}), argc > 1 ? argv[1] : "")};
        fmt::print("{}\n", bench.target.device.name);
        holds &= bench.probing();
        holds &= bench.debugging();
        const std::filesystem::path heat = "resources/examples/heat/heat.kiln";
        holds &= bench.travelling(heat, "128", "400");
        holds &= bench.travelling(heat, "1024", "4000");
    });
    if (!outcome.ok())
        fmt::print(stderr, "{}\n", outcome.text());
    return outcome.ok() && holds ? 0 : 1;
}

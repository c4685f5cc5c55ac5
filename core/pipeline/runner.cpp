#include "core/pipeline/runner.h"

#include "core/pipeline/run_watch.h"

#include <atomic>

namespace kiln {
namespace {

/// One attempt at a run.
struct Attempt : RunWatch
{
    Attempt(const RunRequest& request, const Target& target, const Control& control, bool stepwise)
        : RunWatch(request.run, control, request.sampling.has_value())
    {
        std::vector<DataFile> files = request.run.dataFiles;
        std::optional<Sampling> sampling = request.sampling;
        for (const PreparedRun* rival : request.rivals) {
            std::ranges::copy(rival->dataFiles, std::back_inserter(files));
            sampling.value().rivals.push_back(rival->plan);
        }
        outcome = attempt([&] {
            sendData(files, *target.driver, control);
            requested = std::chrono::steady_clock::now();
            result = target.driver->ask(
                ipc::Run{target.device.index, newRunId(), request.run.plan, stepwise, control.isInteractive,
                         std::move(sampling), request.isGuarded, control.keepsInputs},
                {control.stop, control.timeout, std::bind_front(&RunWatch::notice, this), true});
        });
    }

    Outcome outcome;
    RunResult result;
    std::chrono::steady_clock::time_point requested;
};

} // namespace

std::uint64_t newRunId()
{
    static std::atomic<std::uint64_t> last;
    return ++last;
}

void sendData(const std::vector<DataFile>& files, Driver& driver, const Control& control)
{
    const ipc::CallOptions options{control.stop, control.timeout};
    ipc::KeepArrays keep;
    for (const DataFile& file : files)
        keep.keys.push_back(file.key);
    std::vector<std::string> missing = driver.ask(keep, options).keys;
    for (const DataFile& file : files) {
        if (std::erase(missing, file.key) == 0)
            continue;
        if (file.memory && !driver.host().isRemote()) {
            driver.ask(ipc::MapArray{file.key, file.memory->path()}, options);
            continue;
        }
        control.announce(file.memory ? "Sending " + file.layout.name : "Reading " + file.path.filename().string());
        const auto send = [&](Bytes piece) {
            driver.ask(ipc::PutArray{file.key, file.layout.bytes(), std::move(piece)}, options);
        };
        if (file.layout.bytes() == 0)
            send({});
        at(file.place, [&] { readDataFile(file, send, control.stop); });
    }
}

FinishedRequest runPlan(const RunRequest& request, const Target& target, const Control& control)
{
    const PreparedRun& run = request.run;
    Attempt first(request, target, control, false);
    if (first.outcome.ok())
        return {std::move(first.result), first.requested, !first.printed.text.empty()};

    if (first.assertion && run.launchCount > 1) {
        control.announce("Finding the launch whose assertion failed");
        request.rebuild();
        const Control quiet{control.stop, control.timeout};
        Attempt({.run = run, .isGuarded = request.isGuarded}, target, quiet, true).throwAssertion(true);
    }
    first.throwAssertion(false);

    const auto& launches = run.plan.launches;
    const LaunchPlan* culprit = launches.size() == 1 ? &launches.front() : first.launch();
    const bool hasCrashed =
        first.outcome.status == Status::Crashed && first.progress.phase != RunProgress::Phase::Writing;
    if (hasCrashed && (launches.size() > 1 || !request.rivals.empty())) {
        // Launches are queued ahead, so only a second run, one launch at a time, can tell which of them it was.
        control.announce("Finding the kernel that crashed");
        request.rebuild();
        const Control quiet{control.stop, control.timeout};
        const Attempt second({.run = run, .isGuarded = request.isGuarded}, target, quiet, true);
        if (!request.rivals.empty() && second.outcome.ok())
            throw Error(
                {Status::Crashed,
                 fmt::format("The benchmark crashed ({}), and the new source runs alone, so the likely cause is "
                             "the baseline. Pin another run.",
                             first.outcome.message)});
        culprit = second.outcome.status == Status::Crashed ? second.launch() : nullptr;
        // The first crash may have lost what the kernels before it had printed.
        const std::string& shown = first.printed.text;
        if (control.onOutput && second.printed.text.size() > shown.size() && second.printed.text.starts_with(shown))
            control.onOutput({second.printed.text.substr(shown.size()), second.printed.cut});
    }
    throw Error(first.explain(first.outcome, culprit));
}

} // namespace kiln

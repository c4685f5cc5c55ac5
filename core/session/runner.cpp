#include "core/session/runner.h"

#include "core/model/text.h"

#include <atomic>

namespace kiln {
namespace {

using Phase = RunProgress::Phase;

void sendData(const RunRequest& request, Driver& driver, const Control& control)
{
    std::vector<DataFile> files = request.run.dataFiles;
    if (request.rival)
        std::ranges::copy(request.rival->dataFiles, std::back_inserter(files));
    const ipc::CallOptions options{control.stop, control.timeout};
    ipc::KeepArrays keep;
    for (const DataFile& file : files)
        keep.keys.push_back(file.key);
    std::vector<std::string> missing = driver.ask(keep, options).keys;
    for (const DataFile& file : files) {
        if (std::erase(missing, file.key) == 0)
            continue;
        control.announce("Reading " + file.path.filename().string());
        const auto send = [&](Bytes piece) {
            driver.ask(ipc::PutArray{file.key, file.layout.bytes(), std::move(piece)}, options);
        };
        if (file.layout.bytes() == 0)
            send({});
        at(file.place, [&] { readDataFile(file, send, control.stop); });
    }
}

/// One try at a run, and where it stood when it ended.
class Attempt
{
public:
    Attempt(const RunRequest& request, const Target& target, const Control& control, bool stepwise)
        : m_run(request.run)
        , m_isBenchmark(request.sampling.has_value())
        , m_control(control)
    {
        static std::atomic<std::uint64_t> lastId;
        outcome = attempt([&] {
            sendData(request, *target.driver, control);
            requested = std::chrono::steady_clock::now();
            result = target.driver->ask(
                ipc::Run{target.device.index, ++lastId, m_run.plan, stepwise, control.isInteractive, request.sampling},
                {control.stop, control.timeout, std::bind_front(&Attempt::notice, this), m_isBenchmark});
        });
    }

    /// The launch that was under way.
    const LaunchPlan* launch() const
    {
        const auto& launches = m_run.plan.launches;
        return progress.launch && *progress.launch < launches.size() ? &launches[*progress.launch] : nullptr;
    }

    Outcome outcome;
    RunResult result;
    std::chrono::steady_clock::time_point requested;
    RunProgress progress;
    ipc::Output printed;

private:
    void notice(ipc::Message& message)
    {
        if (const auto* output = std::get_if<ipc::Output>(&message)) {
            printed.text += output->text;
            printed.cut = output->cut;
            if (m_control.onOutput && !m_isBenchmark)
                m_control.onOutput(*output);
            return;
        }
        progress = std::get<RunProgress>(message);
        if (progress.phase != Phase::Launching)
            m_control.announce(progress.phase == Phase::Writing ? "Writing the buffers" : "Reading the results");
        else if (m_isBenchmark)
            m_control.announce(progress.samples.value_or(0) == 0
                                   ? "Warming up"
                                   : "Benchmarking: " + plural(*progress.samples, "sample"));
        else if (!launch())
            m_control.announce("Running");
        else if (m_run.launchCount == 1)
            m_control.announce("Running " + launch()->kernel);
        else
            m_control.announce(fmt::format("Running {}, launch {} of {}", launch()->kernel,
                                           formatCount(progress.finished + 1), formatCount(m_run.launchCount)));
    }

    const PreparedRun& m_run;
    bool m_isBenchmark;
    const Control& m_control;
};

std::string kernelsOf(const Plan& plan)
{
    std::vector<std::string> names;
    for (const LaunchPlan& launch : plan.launches) {
        if (!launch.isDisabled() && !contains(names, launch.kernel))
            names.push_back(launch.kernel);
    }
    return fmt::format("{}", fmt::join(names, " or "));
}

std::string_view likelyCause(std::string_view cause)
{
    if (cause.starts_with("killed"))
        return "The system probably ran out of memory; use smaller buffers.";
    if (cause.starts_with("floating point") || cause.starts_with("illegal instruction") || cause.starts_with("trace"))
        return "The likely cause is undefined behaviour, such as an integer division by zero or a missing return.";
    if (cause.starts_with("aborted"))
        return "The likely cause is a write past the end of a buffer, which damaged the driver's memory. Check the "
               "indices against the buffers' sizes.";
    return "The likely cause is an access outside a buffer: check the indices against the buffers' sizes. A null "
           "pointer, a misaligned access or recursion can do it too.";
}

Outcome explain(const Attempt& failed, const LaunchPlan* launch, const PreparedRun& run, const Control& control)
{
    const Outcome& outcome = failed.outcome;
    const Phase phase = failed.progress.phase;
    const std::string place = launch ? launch->place : "";
    const std::string kernel = launch ? launch->kernel : kernelsOf(run.plan);
    switch (outcome.status) {
    case Status::Stopped:
        return phase == Phase::Launching
                 ? Outcome{Status::Stopped, fmt::format("Stopped while {} was running.", kernel)}
                 : outcome;
    case Status::Timeout:
        if (phase != Phase::Launching)
            return {Status::Timeout,
                    fmt::format("The time limit of {} s ran out while the buffers were {}.", control.timeout.count(),
                                phase == Phase::Writing ? "written" : "read")};
        return {
            Status::Timeout,
            fmt::format("The kernel {} was still running at the time limit of {} s. The likely cause is a loop that "
                        "never ends; if the work is just long, raise the limit.",
                        kernel, control.timeout.count()),
            place};
    case Status::Crashed:
        if (phase == Phase::Writing)
            return {
                Status::Crashed,
                fmt::format("The driver crashed before any kernel ran ({}). Either memory ran out, or an earlier run "
                            "wrote outside a buffer. Run again.",
                            outcome.message)};
        if (kernel.empty())
            return {Status::Crashed, fmt::format("The driver crashed ({}).", outcome.message)};
        return {Status::Crashed,
                fmt::format("The kernel {} crashed ({}). {}", kernel, outcome.message, likelyCause(outcome.message)),
                place};
    default: return outcome;
    }
}

} // namespace

FinishedRequest runPlan(const RunRequest& request, const Target& target, const Control& control)
{
    const PreparedRun& run = request.run;
    Attempt first(request, target, control, false);
    if (first.outcome.ok())
        return {std::move(first.result), first.requested, !first.printed.text.empty()};

    const auto& launches = run.plan.launches;
    const LaunchPlan* culprit = launches.size() == 1 ? &launches.front() : first.launch();
    const bool hasCrashed = first.outcome.status == Status::Crashed && first.progress.phase != Phase::Writing;
    if (hasCrashed && (launches.size() > 1 || request.rival)) {
        // Launches are queued ahead, so only a second run, one launch at a time, can tell which of them it was.
        control.announce("Finding the kernel that crashed");
        request.rebuild();
        const Attempt second({run}, target, {control.stop, control.timeout}, true);
        if (request.rival && second.outcome.ok())
            throw Error(
                {Status::Crashed,
                 fmt::format("The benchmark crashed ({}), and the new source runs alone, so the likely cause is "
                             "the baseline. Pin another run.",
                             first.outcome.message)});
        culprit = second.outcome.status == Status::Crashed ? second.launch() : nullptr;
        // The first crash may have taken along what the kernels before it had printed.
        const std::string& shown = first.printed.text;
        if (control.onOutput && second.printed.text.size() > shown.size() && second.printed.text.starts_with(shown))
            control.onOutput({second.printed.text.substr(shown.size()), second.printed.cut});
    }
    throw Error(explain(first, culprit, run, control));
}

} // namespace kiln

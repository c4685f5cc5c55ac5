#include "core/pipeline/run_watch.h"

#include "core/model/assertion.h"
#include "core/model/plan_walker.h"
#include "core/model/text.h"
#include "core/pipeline/step_instances.h"

namespace kiln {
namespace {

using Phase = RunProgress::Phase;

std::string kernelNamesOf(const Plan& plan)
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

} // namespace

const LaunchPlan* RunWatch::launch() const
{
    const auto& launches = m_run.plan.launches;
    return progress.launch && *progress.launch < launches.size() ? &launches[*progress.launch] : nullptr;
}

void RunWatch::notice(ipc::Message& message)
{
    if (const auto* output = std::get_if<ipc::Output>(&message)) {
        printed.text += output->text;
        printed.cut = output->cut;
        assertion = parseAssertion(output->assertion);
        if (m_control.onOutput && !m_isBenchmark)
            m_control.onOutput(*output);
        return;
    }
    progress = std::get<RunProgress>(message);
    if (progress.phase != Phase::Launching)
        m_control.announce(progress.phase == Phase::Writing ? "Writing the buffers" : "Reading the results");
    else if (m_isBenchmark)
        m_control.announce(progress.samples.value_or(0) == 0 ? "Warming up"
                                                             : "Benchmarking: " + plural(*progress.samples, "sample"));
    else if (!launch())
        m_control.announce("Running");
    else if (m_run.launchCount == 1)
        m_control.announce("Running " + launch()->kernel);
    else
        m_control.announce(fmt::format("Running {}, launch {} of {}", launch()->kernel,
                                       formatCount(progress.finished + 1), formatCount(m_run.launchCount)));
}

void RunWatch::throwAssertion(bool isStepwise) const
{
    if (!assertion)
        return;
    Finding finding = *assertion;
    CommandOrder order(m_run.plan);
    const std::uint64_t wanted = !isStepwise && m_run.launchCount > 1 ? 0 : progress.finished + 1;
    for (std::uint64_t launches = 0; launches < wanted;) {
        const std::optional<Command> command = order.next();
        if (!command)
            break;
        if (command->step->is<PlanStep::Launch>()) {
            finding.instance = completed(StepInstance{command->step->label, command->turn}, m_run.plan, Workspace());
            ++launches;
        }
    }
    throw FailedAssertion(std::move(finding));
}

Outcome RunWatch::explain(const Outcome& outcome, const LaunchPlan* launch) const
{
    const Phase phase = progress.phase;
    const std::string place = launch ? placeOfStep(launch->path) : "";
    const std::string kernel = launch ? launch->kernel : kernelNamesOf(m_run.plan);
    switch (outcome.status) {
    case Status::Stopped:
        return phase == Phase::Launching
                 ? Outcome{Status::Stopped, fmt::format("Stopped while {} was running.", kernel)}
                 : outcome;
    case Status::Timeout:
        if (phase != Phase::Launching)
            return {Status::Timeout,
                    fmt::format("The time limit of {} s ran out while the buffers were {}.", m_control.timeout.count(),
                                phase == Phase::Writing ? "written" : "read")};
        return {
            Status::Timeout,
            fmt::format("The kernel {} was still running at the time limit of {} s. The likely cause is a loop that "
                        "never ends; if the work is just long, raise the limit.",
                        kernel, m_control.timeout.count()),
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

} // namespace kiln

#include "core/tools/checking/first_nan.h"

#include "core/model/plan_walker.h"
#include "core/model/text.h"
#include "core/pipeline/step_instances.h"
#include "core/pipeline/stepped_run.h"
#include "core/tools/checking/simulation.h"

namespace kiln {
namespace {

/// The source line is optional, so finding it must not keep the user waiting for long.
constexpr ipc::Seconds originTimeLimit{20};

/// Returns the command of a step instance, and how many commands come before it.
std::pair<Command, std::uint64_t> commandAt(const Plan& plan, const StepInstance& instance)
{
    std::uint64_t before = 0;
    for (CommandOrder order(plan); std::optional<Command> command = order.next(); ++before) {
        if (command->step->label == instance.label && command->turn == instance.turn)
            return {std::move(*command), before};
    }
    refuse("The run has no such step.");
}

void bindCounters(Expression& expression, std::span<const Number> counters)
{
    for (Expression::Node& node : expression.nodes) {
        if (node.op == Expression::Op::Variable)
            node = {counters[node.a]};
    }
}

/// A run of that one launch, whose buffers come from arrays under their own names.
PreparedRun runOfOneLaunch(const Plan& whole, const Command& command, const std::vector<BufferResult>& buffers)
{
    PreparedRun run;
    Plan& plan = run.plan;
    plan.queues.resize(1);
    plan.labels.push_back({EventKind::Kernel, whole.labels[command.step->label].name});
    plan.steps.push_back({PlanStep::Launch{0}});
    LaunchPlan& launch = plan.launches.emplace_back(whole.launches[command.step->label]);
    for (auto* sizes : {&launch.global, &launch.local, &launch.offset})
        std::ranges::for_each(*sizes, [&](Expression& size) { bindCounters(size, command.counters); });
    std::vector<std::uint32_t> used;
    for (ArgumentPlan& argument : launch.arguments) {
        if (auto* local = std::get_if<ArgumentPlan::Local>(&argument.form))
            bindCounters(local->count, command.counters);
        if (auto* data = std::get_if<ArgumentPlan::Data>(&argument.form))
            std::ranges::for_each(data->numbers, [&](Slot& slot) { bindCounters(slot.value, command.counters); });
        auto* buffer = std::get_if<ArgumentPlan::Buffer>(&argument.form);
        if (buffer && !contains(used, buffer->index)) {
            used.push_back(buffer->index);
            BufferPlan& copy = plan.buffers.emplace_back();
            copy.layout = buffers[buffer->index].layout;
            copy.init = Generator{Generator::Array{copy.layout.name}};
            copy.isOutput = buffers[buffer->index].isOutput;
        }
        if (buffer)
            buffer->index = static_cast<std::uint32_t>(std::ranges::find(used, buffer->index) - used.begin());
    }
    return run;
}

/// Replays on the simulator the launch that `real` has stopped before, and watches the element.
std::vector<Site> traceOrigin(SteppedRun& real, const Command& command, const Finding& finding, const Report& report,
                              const std::optional<Target>& simulator, const Control& outer)
{
    std::stop_source stop;
    const std::stop_callback forward(outer.stop, [&] { stop.request_stop(); });
    const Control control{stop.get_token(), originTimeLimit};
    const Simulation simulation(runOfOneLaunch(*report.plan, command, real.buffers()), report, simulator, outer);
    const Target target = simulation.start(SimulatorSetup::Task::NanOrigin, false, control);
    StepSetup setup = simulation.setup();
    const std::vector<BufferPlan>& buffers = simulation.run().plan.buffers;
    for (std::uint32_t i = 0; i < buffers.size(); ++i) {
        real.sendBuffer(buffers[i].layout, buffers[i].layout.name, *target.driver);
        if (buffers[i].layout.name == finding.buffer && !buffers[i].layout.image)
            setup.watched = {i, static_cast<std::uint64_t>(*finding.index)};
    }
    if (!setup.watched)
        refuse("Only a buffer that is the kernel's own argument can be watched, and no image.");

    std::vector<Site> sites;
    const auto take = [&](const std::vector<Finding>& stores) {
        for (const Finding& store : stores)
            sites = sites.size() < 2 ? store.sites : sites;
        if (sites.size() == 2) // it has an origin
            stop.request_stop();
    };
    const Outcome outcome = attempt([&] {
        SteppedRun steps(simulation.run(), target, setup, control);
        steps.onSimulation = [&](const SimulationProgress& progress) { take(progress.findings); };
        take(steps.advance({}).findings);
    });
    if (sites.empty() && outcome.status == Status::Timeout)
        refuse("The simulator did not come to that element within {} s. Use smaller params.", originTimeLimit.count());
    if (sites.empty())
        refuse("{}",
               outcome.ok() ? "The simulator saw no store to that element, or lacks Kiln's plugin." : outcome.message);
    return sites;
}

void addOrigin(Finding& finding, std::vector<Site> sites)
{
    finding.sites = std::move(sites);
    const Site& first = finding.sites.front();
    if (finding.sites.size() == 1) {
        finding.message += fmt::format(" Work-item {} stores it.", formatItem(first.item));
        if (finding.advice.empty())
            finding.advice = "No arithmetic makes it on the simulator. It is a constant, an argument or too large for "
                             "a half, or this device computes otherwise.";
        return;
    }
    const Site& store = finding.sites.back();
    finding.message += fmt::format(" Work-item {} makes it{}.", formatItem(first.item),
                                   store.line == first.line && store.file == first.file
                                       ? ""
                                       : fmt::format(" here, and line {} stores it", store.line));
    finding.advice.clear();
    if (store.line == first.line && store.file == first.file)
        finding.sites.pop_back();
}

void searchForNan(const PreparedRun& run, const NanRequest& request, const Control& control, Report& report)
{
    const Target& target = request.device;
    std::optional<SteppedRun> steps;
    steps.emplace(run, target, StepSetup{.isGuarded = true}, control);
    StopReport stopReport =
        steps->advance({request.allowsInfinity ? StopCondition::Until::Nan : StopCondition::Until::NonFinite, 0, true});
    for (std::string& note : stopReport.notes)
        report.diagnostics.push_back({.severity = Severity::Warning, .message = std::move(note)});
    report.findings = completed(std::move(stopReport.findings), run.plan, *report.workspace);
    if (report.findings.empty()) {
        report.result = steps->result();
        return;
    }

    // The launch has overwritten its inputs, so the run is repeated up to just before it.
    Finding& finding = report.findings.back();
    const auto [command, before] = commandAt(run.plan, *finding.instance);
    control.announce("Finding the line that makes the NaN");
    steps.emplace(run, target, StepSetup{.isGuarded = true}, Control{control.stop, control.timeout});
    steps->advance({StopCondition::Until::Count, before, true});
    const Command& launch = command;
    const Outcome traced =
        attempt([&] { addOrigin(finding, traceOrigin(*steps, launch, finding, report, request.simulator, control)); });
    if (!traced.ok())
        report.diagnostics.push_back(
            {.severity = Severity::Note, .message = "The line is not known. " + traced.message});
    steps->advance({StopCondition::Until::Count, 1});
    report.result = steps->result();
}

} // namespace

Report findFirstNan(Pipeline& pipeline, const NanRequest& request, const Control& control)
{
    Report report;
    report.outcome = attempt([&] {
        const PreparedRun run = planFor(Goal::Run, pipeline, request.job, request.device, control, report);
        reportingAssertion(report, [&] { searchForNan(run, request, control, report); });
    });
    if (!report.findings.empty())
        report.outcome = {Status::Failed, describe(report.findings.back())};
    return report;
}

} // namespace kiln

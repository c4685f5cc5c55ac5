#include "core/pipeline/step_instances.h"

#include "core/model/assertion.h"

namespace kiln {

StepInstance completed(StepInstance instance, const Plan& plan, const Workspace& workspace)
{
    const EventLabel& label = plan.labels.at(instance.label);
    instance.path = label.path;
    instance.name =
        label.kind == EventKind::Kernel ? label.name : std::string(eventKindName(label.kind)) + " " + label.name;
    instance.counters.clear();
    const std::vector<std::string> names = countersAround(workspace, label.path);
    for (const Number& counter : countersOf(plan, {.label = instance.label, .turn = instance.turn}))
        instance.counters.emplace_back(names.at(instance.counters.size()), counter.toSize());
    return instance;
}

std::vector<Finding> completed(std::vector<Finding> findings, const Plan& plan, const Workspace& workspace)
{
    for (Finding& finding : findings) {
        if (finding.instance)
            finding.instance = completed(*finding.instance, plan, workspace);
    }
    return findings;
}

void reportingAssertion(Report& report, const std::function<void()>& work)
{
    try {
        work();
    } catch (const FailedAssertion& failure) {
        report.findings.push_back(completed({failure.finding}, *report.plan, *report.workspace).front());
        throw FailedAssertion(report.findings.back());
    }
}

} // namespace kiln

#include "core/pipeline/moments.h"

#include "core/model/assertion.h"

namespace kiln {

Moment completed(Moment moment, const Plan& plan, const Workspace& workspace)
{
    const EventLabel& label = plan.labels.at(moment.label);
    moment.path = label.path;
    moment.name =
        label.kind == EventKind::Kernel ? label.name : std::string(eventKindName(label.kind)) + " " + label.name;
    moment.counters.clear();
    const std::vector<std::string> names = countersAround(workspace, label.path);
    for (const Number& counter : countersOf(plan, {.label = moment.label, .turn = moment.turn}))
        moment.counters.emplace_back(names.at(moment.counters.size()), counter.toSize());
    return moment;
}

std::vector<Finding> completed(std::vector<Finding> findings, const Plan& plan, const Workspace& workspace)
{
    for (Finding& finding : findings) {
        if (finding.moment)
            finding.moment = completed(*finding.moment, plan, workspace);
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

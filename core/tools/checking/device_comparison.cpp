#include "core/tools/checking/device_comparison.h"

#include "core/data/compare.h"
#include "core/data/sampling.h"
#include "core/model/text.h"
#include "core/pipeline/step_instances.h"
#include "core/pipeline/stepped_run.h"
#include "core/tools/checking/preparation.h"

#include <cmath>

namespace kiln {
namespace {

// Devices round and fuse operations differently, so floats get a tolerance. Its absolute part, for sums that cancel,
// scales with the data so that it cannot hide small numbers, and is capped for data with a sentinel.
Tolerance defaultToleranceFor(const BufferLayout& layout, const RunData& data)
{
    const Tolerance byType = toleranceByType(layout, {4e-3, 1e-5, 1e-12});
    const double relative = byType.relative;
    if (relative == 0)
        return byType;
    const Statistics figures = data.ask(query::Summary{{layout.name}});
    const double typical = std::hypot(figures.mean, figures.deviation);
    return {relative / 10 * (typical < 100 ? typical : 100), relative};
}

/// Says which device an Error is about.
template<typename Work>
decltype(auto) onDevice(const DeviceInfo& device, const Work& work)
{
    try {
        return work();
    } catch (const Error& error) {
        Outcome outcome = error.outcome();
        if (outcome.status != Status::Stopped)
            outcome.message = fmt::format("On {}: {}", device.id, outcome.message);
        throw Error(outcome);
    }
}

class Comparer
{
public:
    Comparer(const ComparisonRequest& request, const Control& control, DeviceComparison& comparison)
        : m_request(request)
        , m_control(control)
        , m_comparison(comparison)
    {
    }

    void run(Pipeline& pipeline)
    {
        begin(pipeline);
        const Plan& plan = m_plans[0].plan;
        StopReport stopReport = advance(0);
        if (!m_unequal.empty())
            refuse("The two machines give {} different first contents, so their results cannot be compared. Load it "
                   "from a file.",
                   inQuotes(plan.buffers[m_unequal.front()].layout.name));
        std::chrono::steady_clock::time_point announced;
        while (!stopReport.isEnd && m_comparison.differences.empty()) {
            if (const auto now = std::chrono::steady_clock::now(); now - announced > std::chrono::milliseconds(100)) {
                announced = now;
                m_control.announce(fmt::format("Comparing, after {}", plural(stopReport.done, "command")));
            }
            stopReport = advance(1);
            if (!m_unequal.empty())
                compareUnequal(stopReport.last.value());
        }
        if (m_comparison.differences.empty())
            m_runs[0]->advance({.namesForNext = true});
        finish();
    }

private:
    void begin(Pipeline& pipeline)
    {
        Report& report = m_comparison.report;
        const Control quiet{m_control.stop, m_control.timeout};
        m_plans[0] = onDevice(m_request.first.device, [&] {
            return planFor(Goal::Run, pipeline, m_request.job, m_request.first, m_control, report);
        });
        // A worker holds one run, and the two may be one driver's devices. A guessed launch is guessed only once.
        const Target second{m_request.second.driver->clone(), m_request.second.device};
        Report other;
        m_plans[1] = onDevice(second.device, [&] {
            return planFor(Goal::Run, pipeline, {report.workspace, m_request.job.files}, second, m_control, other);
        });
        for (std::size_t i = 0; i < m_plans[0].plan.buffers.size(); ++i) {
            const BufferLayout& layout = m_plans[0].plan.buffers[i].layout;
            if (const BufferLayout& theirs = m_plans[1].plan.buffers[i].layout;
                !sameLayout(layout.type, theirs.type) || layout.shape != theirs.shape)
                refuse("{} has another layout on each of the two devices.", inQuotes(layout.name));
        }
        for (std::size_t side = 0; side < 2; ++side)
            onDevice(m_comparison.devices[side], [&] {
                m_runs[side].emplace(m_plans[side], side == 0 ? m_request.first : second,
                                     StepSetup{.isGuarded = true, .wantsDigests = true}, quiet);
            });
        for (const EventLabel& label : report.plan->labels)
            m_comparison.steps.push_back({label.path});
    }

    /// The devices run one after the other, since a CPU device and the simulator would distort each other's times.
    StopReport advance(std::uint64_t count)
    {
        std::array<StopReport, 2> stopReports;
        for (std::size_t side = 0; side < 2; ++side)
            stopReports[side] = onDevice(m_comparison.devices[side], [&] {
                return m_runs[side]->advance({StopCondition::Until::Count, count});
            });
        m_unequal.clear();
        for (const Digest& digest : stopReports[0].digests) {
            const auto theirs = std::ranges::find(stopReports[1].digests, digest.buffer, &Digest::buffer);
            if (theirs == stopReports[1].digests.end() || theirs->hash != digest.hash)
                m_unequal.push_back(digest.buffer);
        }
        return stopReports[0];
    }

    void compareUnequal(const StepInstance& instance)
    {
        const std::vector<BufferResult> buffers = m_runs[0]->buffers();
        m_runs[1]->buffers();
        const RunData data = m_runs[0]->data();
        ComparedStep& step = m_comparison.steps[instance.label];
        for (const std::uint32_t name : m_unequal) {
            const BufferLayout& layout = buffers[name].layout;
            m_runs[1]->sendBuffer(layout, otherDeviceKey(layout.name), *m_request.first.driver);
            DeviceDifference difference{instance, layout.name, layout.count()};
            difference.tolerance = m_request.tolerance ? *m_request.tolerance : defaultToleranceFor(layout, data);
            difference.errors = data.ask(query::Comparison{
                layout.name, {.kind = Reference::Kind::OtherDevice, .tolerance = difference.tolerance}});
            step.maxUlp = std::max(step.maxUlp, difference.errors.ulp.error);
            step.isIdentical = step.isIdentical && step.maxUlp == 0 && !difference.errors.first; // padding may differ
            if (!difference.errors.first)
                continue;
            step.differs = true;
            const std::uint64_t index = difference.errors.first->element;
            difference.instance = completed(instance, m_plans[0].plan, *m_comparison.report.workspace);
            difference.firstValue = formatElement(layout.type, data.read(layout.name, index, 1).data());
            difference.secondValue = formatElement(layout.type, m_runs[1]->data().read(layout.name, index, 1).data());
            m_comparison.differences.push_back(std::move(difference));
        }
    }

    void finish()
    {
        Report& report = m_comparison.report;
        std::vector<ComparedStep>& steps = m_comparison.steps;
        for (const std::size_t side : {1, 0}) {
            report.result = m_runs[side]->result();
            if (report.result->isHostTimed)
                report.diagnostics.push_back(
                    {.severity = Severity::Warning, .message = hostClockWarning(m_comparison.devices[side].name)});
            std::vector<std::vector<double>> durations(steps.size());
            for (const Event& event : report.result->events) {
                if (event.label < steps.size())
                    durations[event.label].push_back(static_cast<double>(event.duration()));
            }
            for (std::size_t label = 0; label < steps.size(); ++label) {
                steps[label].turns = durations[label].size();
                steps[label].medians[side] = durations[label].empty() ? 0 : quantile(durations[label], 0.5);
            }
        }
        std::vector<ComparedStep> inOrder;
        forEachStep(report.plan->steps, [&](const PlanStep& step) {
            const auto computes = [](const BufferAccess& access) { return access.isWritten && !access.isHostTransfer; };
            if (!step.is<PlanStep::Launch>() && std::ranges::none_of(accessesOf(*report.plan, step), computes))
                return;
            inOrder.push_back(steps[step.label]);
            inOrder.back().name = completed(StepInstance{step.label}, *report.plan, *report.workspace).name;
        });
        steps = std::move(inOrder);
        for (const DeviceDifference& difference : m_comparison.differences)
            report.result->buffers[bufferIndex(*report.workspace, difference.buffer)].otherDevice =
                difference.tolerance;
    }

    const ComparisonRequest& m_request;
    const Control& m_control;
    DeviceComparison& m_comparison;
    std::array<PreparedRun, 2> m_plans;
    std::array<std::optional<SteppedRun>, 2> m_runs;
    std::vector<std::uint32_t> m_unequal; ///< the buffers whose bytes differ after the last advance()
};

} // namespace

std::string DeviceComparison::summary() const
{
    if (!report.outcome.ok())
        return report.outcome.text();
    return fmt::format("{} and {} agree after every step, {}.", devices[0].id, devices[1].id,
                       std::ranges::all_of(steps, &ComparedStep::isIdentical) ? "exactly" : "within the tolerance");
}

DeviceComparison compareOnDevices(Pipeline& pipeline, const ComparisonRequest& request, const Control& control)
{
    DeviceComparison comparison{.devices = {request.first.device, request.second.device}};
    Outcome& outcome = comparison.report.outcome;
    outcome = attempt([&] { Comparer(request, control, comparison).run(pipeline); });
    if (!outcome.ok()) {
        comparison.steps.clear();
        comparison.report.result.reset();
    } else if (!comparison.differences.empty()) {
        const DeviceDifference& first = comparison.differences.front();
        outcome = {Status::Failed,
                   fmt::format("The devices first differ after {}. {}", describe(first.instance), describe(first))};
    }
    return comparison;
}

std::string describe(const Tolerance& tolerance)
{
    std::vector<std::string> parts;
    if (tolerance.relative > 0)
        parts.push_back(fmt::format("rtol {:.3g}", tolerance.relative));
    if (tolerance.absolute > 0)
        parts.push_back(fmt::format("atol {:.3g}", tolerance.absolute));
    if (tolerance.ulp > 0)
        parts.push_back(fmt::format("{} ULP", tolerance.ulp));
    return parts.empty() ? "none" : fmt::format("{}", fmt::join(parts, ", "));
}

std::string describe(const DeviceDifference& difference)
{
    return fmt::format("{}: {} of {} (tolerance: {}); the first is [{}], which is {} against {}.", difference.buffer,
                       formatCount(difference.errors.mismatches), plural(difference.count, "element"),
                       describe(difference.tolerance), difference.errors.first.value().element, difference.firstValue,
                       difference.secondValue);
}

std::string describeAgreement(const ComparedStep& step)
{
    if (step.turns == 0)
        return "not run";
    if (step.isIdentical)
        return "identical";
    return fmt::format("{}{}", step.differs ? "differs" : "within the tolerance",
                       step.maxUlp > 0 ? fmt::format(
                           ", up to {} ULP", formatCount(static_cast<std::uint64_t>(std::min(step.maxUlp, 1e19))))
                                       : "");
}

} // namespace kiln

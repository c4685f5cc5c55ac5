#include "core/edits/buffer_edits.h"
#include "core/edits/guess.h"
#include "core/edits/new_steps.h"
#include "core/edits/param_edits.h"
#include "core/edits/queue_edits.h"
#include "core/edits/step_edits.h"
#include "core/edits/step_text.h"
#include "core/edits/turns.h"
#include "core/formats/workspace_file.h"
#include "core/model/limits.h"
#include "core/model/step_kinds.h"
#include "core/model/text.h"
#include "core/model/workspace_text.h"
#include "core/pipeline/pipeline.h"
#include "tests/support/property.h"
#include "tests/support/scratch.h"
#include "tests/support/verify.h"

#include <set>

using namespace kiln;
using namespace kiln::test;

namespace {

constexpr const char* source = R"(
kernel void smooth(global const float *src, global float *dst, int n) { dst[get_global_id(0)] = src[get_global_id(0)]; }
kernel void scale(global float *data, float factor) { data[get_global_id(0)] *= factor; }
kernel void count(global const float *values, global int *dst) { dst[get_global_id(0)] = values[get_global_id(0)]; }
kernel void pairs(global const float *wide, global float *out) { out[get_global_id(0)] = wide[2 * get_global_id(0)]; }
)";

Workspace withSteps(std::string_view steps)
{
    return parseWorkspace(fmt::format(R"({{"format": 1, "params": {{"N": 100}}, "queues": {{"side": {{}}}},
        "buffers": {{"a": {{"type": "int", "shape": [4]}}, "b": {{"type": "int", "shape": [4]}}}}, "steps": {}}})",
                                      steps));
}

/// "read a #x; repeat 2 (marker)"
std::string outline(const std::vector<Step>& steps)
{
    std::vector<std::string> parts;
    for (const Step& step : steps) {
        parts.emplace_back(trimmed(titleOf(step) + " " + orderingOf(step)));
        if (const auto* inside = stepsInside(step))
            parts.back() += " (" + outline(*inside) + ")";
    }
    return fmt::format("{}", fmt::join(parts, "; "));
}

std::string argumentsOf(const Workspace& workspace, std::size_t launch)
{
    return describe(launchesOf(workspace).at(launch).launch->args);
}

/// Each has an id of its own, and may wait for an earlier one.
std::vector<Step> drawSteps(int depth, int& made)
{
    std::vector<Step> steps(draw<std::size_t>(made == 0 ? 1 : 0, 3));
    for (Step& step : steps) {
        if (made > 0 && draw(0, 1) == 1)
            step.after = {fmt::format("s{}", draw(0, made - 1))};
        step.id = fmt::format("s{}", made++);
        if (const int kind = draw(0, depth > 0 ? 3 : 1); kind < 2)
            step.action = kind == 0 ? Step{ReadSpec{step.id}}.action : SignalSpec{"e" + step.id};
        else
            step.action = RepeatSpec{step.id, "", drawSteps(depth - 1, made)};
    }
    return steps;
}

Workspace drawWorkspace()
{
    int made = 0;
    return {.steps = drawSteps(3, made)};
}

StepPath drawPath(const Workspace& workspace)
{
    return pick(listSteps(workspace)).path;
}

StepPath pathOfId(const Workspace& workspace, const std::string& id)
{
    const std::vector<ListedStep> all = listSteps(workspace);
    const auto found = std::ranges::find_if(all, [&](const ListedStep& listed) { return listed.step->id == id; });
    return found == all.end() ? StepPath() : found->path;
}

/// No name is given twice, and none is awaited in vain.
bool namesAreSound(const Workspace& workspace)
{
    std::set<std::string> names;
    for (const Awaitable& known : awaitablesFor(workspace, {workspace.steps.size()})) {
        if (!names.insert(known.name).second)
            return false;
    }
    return std::ranges::all_of(listSteps(workspace), [&](const ListedStep& listed) {
        return std::ranges::all_of(listed.step->after, [&](const std::string& name) { return names.contains(name); });
    });
}

StepPath drawEdit(Workspace& workspace)
{
    StepPath path = drawPath(workspace);
    switch (draw(0, 4)) {
    case 0: return duplicateStep(workspace, path);
    case 1: return wrapInLoop(workspace, path);
    case 2: return listSteps(workspace).back().path.front() > 0 ? removeStep(workspace, path) : path;
    case 3: setStepId(workspace, path, freeEventName(workspace, "renamed")); return path;
    default:
        const StepPath gap = gapAfter(workspace, drawPath(workspace));
        return isWithin(gap, path) ? path : moveStep(workspace, path, gap);
    }
}

} // namespace

/// The changes that the launch panel makes to the list of steps.
class TestStepEdits : public QObject
{
    Q_OBJECT

    Scratch m_scratch;
    Pipeline m_pipeline;
    Job m_bare;
    Programs m_programs;

    /// As the window has it after the source was read.
    Report inspect(const Workspace& workspace, const std::string& text = source)
    {
        m_scratch.write("k.cl", text);
        Job job = m_bare;
        job.workspace = std::make_shared<Workspace>(workspace);
        return m_pipeline.perform(Goal::Inspect, job, nullptr, {});
    }

    Workspace grown(const std::vector<Step>& steps)
    {
        Workspace workspace = *inspect(*m_bare.workspace).workspace;
        for (const Step& step : steps)
            addStep(workspace, m_programs, gapAfter(workspace, {}), step);
        return workspace;
    }

private slots:
    void initTestCase()
    {
        m_bare = openJob(m_scratch.write("k.cl", source));
        m_programs = inspect(*m_bare.workspace).programs;
    }

    void anyEditsKeepTheNamesSound()
    {
        QVERIFY(holds([] {
            Workspace workspace = drawWorkspace();
            for (int left = draw(1, 6); left > 0; --left) {
                const StepPath path = drawEdit(workspace);
                RC_ASSERT(findStep(workspace, path) != nullptr);
                RC_ASSERT(pathOfStep(placeOfStep(path) + ".args.steps[1]") == path);
                RC_ASSERT(namesAreSound(workspace));
            }
            RC_ASSERT(outline(parseWorkspace(printWorkspace(workspace)).steps) == outline(workspace.steps));
        }));
    }

    void aStepIsFollowedThroughAnEditAndItsUndo()
    {
        QVERIFY(holds([] {
            const Workspace before = drawWorkspace();
            Workspace after = before;
            drawEdit(after);
            for (const ListedStep& listed : listSteps(before)) {
                if (const StepPath now = pathOfId(after, listed.step->id); !now.empty()) {
                    RC_ASSERT(followStep(before, after, listed.path) == now);
                    RC_ASSERT(followStep(after, before, now) == listed.path);
                }
            }
        }));
    }

    void everyKindOfStepIsSavedAndFollowsItsBuffersAndParams()
    {
        for (Step step : blankSteps()) {
            const StepParts parts = partsOf(step);
            for (const Operand& operand : parts.operands)
                textOf(step, operand) = operand.kind == Operand::Kind::Formula ? "N" : "a";
            if (auto* launch = std::get_if<LaunchSpec>(&step.action))
                launch->global = {"1"};
            Workspace workspace = withSteps("[]");
            workspace.steps = {step};
            QVERIFY2(parseWorkspace(printWorkspace(workspace)) == workspace, parts.keyword.data());

            renameBuffer(workspace, {}, "a", "c");
            renameParam(workspace, {}, "N", "M");
            for (const Operand& operand : partsOf(workspace.steps.front()).operands)
                COMPARE_TEXT(*operand.text, operand.kind == Operand::Kind::Formula  ? "M"
                                            : operand.kind == Operand::Kind::Buffer ? "c"
                                                                                    : "a");
            removeBuffer(workspace, "c");
            QCOMPARE(workspace.steps.empty(), needsBuffer(step));
        }
    }

    void upUndoesDown()
    {
        QVERIFY(holds([] {
            Workspace workspace = drawWorkspace();
            StepPath path = drawPath(workspace);
            for (StepPath gap; !(gap = gapBelow(workspace, path)).empty();) {
                const std::string before = outline(workspace.steps);
                path = moveStep(workspace, path, gap);
                Workspace back = workspace;
                moveStep(back, path, gapAbove(back, path));
                RC_ASSERT(outline(back.steps) == before);
            }
            RC_ASSERT(path == StepPath{workspace.steps.size() - 1});
        }));
    }

    void aCopyWaitsWithinItself()
    {
        Workspace workspace = withSteps(R"([{"marker": true, "id": "m"}, {"repeat": 2, "id": "loop", "steps": [
            {"read": "a", "id": "x_2", "after": ["m", "go"]}, {"signal": "go"}, {"read": "b", "after": "x_2"}]}])");
        duplicateStep(workspace, {1});
        COMPARE_TEXT(outline({workspace.steps[2]}),
                     "repeat 2 #loop_2 (read a #x_3 after m, go_2; signal go_2; read b after x_3)");
    }

    void impossibleEditsAreRefused()
    {
        Workspace workspace = withSteps(R"([{"repeat": 2, "as": "t", "id": "x", "steps": [{"signal": "go"}]}])");
        VERIFY_REFUSED(moveStep(workspace, {0}, {0, 1}), "into itself");
        VERIFY_REFUSED(moveStep(workspace, {0, 0}, {2}), "There is no step");
        VERIFY_REFUSED(setStepId(workspace, {0}, "go"), "already");
        VERIFY_REFUSED(setStepId(workspace, {0}, "a, b"), "no comma");
        VERIFY_REFUSED(setSignalledEvent(workspace, {0, 0}, ""), "needs a name");
        VERIFY_REFUSED(renameQueue(workspace, "side", "default"), "already");
        VERIFY_REFUSED(renameCounter(workspace, {}, {0}, "N"), "hide the param");
        COMPARE_TEXT(outline(workspace.steps), "repeat 2 as t #x (signal go)");
        for (int depth = 1; depth < limits::nesting; ++depth)
            wrapInLoop(workspace, {0});
        VERIFY_REFUSED(wrapInLoop(workspace, {0}), "nested too deeply");
        QCOMPARE(parseWorkspace(printWorkspace(workspace)), workspace);
        VERIFY_REFUSED(renameCounter(workspace, {}, {0}, "t"), "counts with");
    }

    void namesAreFollowed()
    {
        Workspace workspace = withSteps(R"([{"repeat": 2, "as": "t", "queue": "side", "steps": [
            {"repeat": "t + N", "steps": [{"copy": "a", "to": "b", "id": "c"}]}]},
            {"reset": "a", "after": "c"}, {"read": "b"}, {"read": "a"}])");
        renameCounter(workspace, {}, {0}, "turn");
        renameQueue(workspace, "side", "upload");
        renameBuffer(workspace, {}, "a", "x");
        setStepId(workspace, {0, 0, 0}, "saved");
        COMPARE_TEXT(outline(workspace.steps), "repeat 2 as turn on upload (repeat turn + N (copy x → b #saved)); "
                                               "reset x after saved; read b; read x");
        removeQueue(workspace, "upload");
        removeBuffer(workspace, "b");
        COMPARE_TEXT(outline(workspace.steps), "repeat 2 as turn (repeat turn + N ()); reset x; read x");
        setOutOfOrder(workspace, "default", true);
        QVERIFY(queuesOf(workspace).at(0).isOutOfOrder);
        setOutOfOrder(workspace, "default", false);
        QVERIFY(workspace.queues.empty());
    }

    void turnsSkipEmptyLoopsAndFindASizeThatDoesNotDivide()
    {
        Workspace workspace = withSteps(R"json([{"repeat": 9, "as": "t", "steps": [{"repeat": "t", "as": "k", "steps": [
            {"launch": "k", "global": ["round_up(N, 4)", "8 + k % 7", "N"], "local": [8, 8, 4]}]}]}])json");
        const Turns turns = turnsOf(workspace, {0, 0, 0});
        COMPARE_TEXT(turns.describe(turns.first()) + " to " + turns.describe(turns.last()),
                     "t = 1, k = 0 to t = 8, k = 7");
        COMPARE_TEXT(joinFormulas(roundedGlobal(launchAt(workspace, 0), {}, turns)),
                     "round_up(N, 8), round_up(8 + k % 7, 8), N");
        const Workspace endless =
            withSteps(R"([{"repeat": "1 << 60", "as": "t", "steps": [{"repeat": 0, "steps": [{"read": "a"}]}]}])");
        QCOMPARE(turnsOf(endless, {0, 0, 0}).scopes.size(), 1U);
    }

    void anAddedLaunchTakesTheBuffersThatFit()
    {
        const Workspace workspace =
            grown({{LaunchSpec{"smooth"}}, {LaunchSpec{"scale"}}, {LaunchSpec{"count"}}, {LaunchSpec{"pairs"}}});
        COMPARE_TEXT(argumentsOf(workspace, 1), "{src: dst, dst: dst_2, n: N}");
        COMPARE_TEXT(argumentsOf(workspace, 2), "{data: dst_2, factor: 2}");
        COMPARE_TEXT(argumentsOf(workspace, 3), "{values: dst_2, dst: dst_3}"); // of another type
        COMPARE_TEXT(argumentsOf(workspace, 4), "{wide: wide, out: out}"); // larger than any other
        const Report report = inspect(workspace);
        COMPARE_TEXT(report.outcome.text(), "");
        COMPARE_TEXT(printWorkspace(*report.workspace), printWorkspace(workspace));
    }

    void everyAddedStepIsValid()
    {
        const Workspace workspace = grown({{SwapSpec()},
                                           {LaunchSpec{"count"}},
                                           {CopySpec()},
                                           {ResetSpec()},
                                           {ReadSpec()},
                                           {BarrierSpec()},
                                           {MarkerSpec()},
                                           {SignalSpec()},
                                           {SignalSpec()},
                                           {RepeatSpec()}});
        COMPARE_TEXT(outline(workspace.steps),
                     "smooth; swap src ↔ dst; count; copy dst_2 → dst_2_2; reset dst_2; read dst_2; "
                     "barrier; marker; signal go; signal go_2; repeat 10 as t ()");
        const Report report = inspect(workspace);
        COMPARE_TEXT(report.outcome.text(), "");
        QCOMPARE(*report.workspace, workspace);
    }

    void aBareFilesPipelineFollowsTheSource()
    {
        Workspace workspace = grown({{LaunchSpec{"scale"}}, {SwapSpec()}});
        wrapInLoop(workspace, {1});
        std::string text = replaced(replaced(source, "scale", "amplify"), "smooth(", "smooth(int extra, ");
        workspace = *inspect(workspace, text).workspace;
        COMPARE_TEXT(outline(workspace.steps), "smooth; repeat 10 as t (amplify); swap src ↔ dst");
        COMPARE_TEXT(argumentsOf(workspace, 0), "{extra: 1, src: src, dst: dst, n: N}");

        text = replaced(replaced(text, "data[get", "data[3 * get"), "data", "items");
        workspace = *inspect(workspace, text).workspace;
        COMPARE_TEXT(argumentsOf(workspace, 1), "{items: dst, factor: 2}");
        COMPARE_TEXT(describe(*findNamed(workspace.buffers, "dst")), "float[3 * N], zeros");

        const Report report = inspect(workspace, text.substr(0, text.find("kernel void amplify")));
        VERIFY_CONTAINS(report.outcome.text(), "steps[1].steps[0].launch: There is no kernel");
        QCOMPARE(*report.workspace, workspace);
    }
};

QTEST_GUILESS_MAIN(TestStepEdits)
#include "test_step_edits.moc"

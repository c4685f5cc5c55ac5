#include "core/devices/run_data.h"
#include "core/model/text.h"
#include "tests/core/pipeline/rig.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;

namespace {

std::string oneLaunch(std::string_view type, std::string_view more = {})
{
    return fmt::format(
        R"("buffers": {{"x": {{"type": "{0}", "shape": [100]}}, "y": {{"type": "{0}", "shape": [100]{1}}}}},
                          "steps": [{{"launch": "k", "global": [1], "args": ["x", "y"]}}])",
        type, more);
}

} // namespace

class TestGuards : public QObject
{
    Q_OBJECT

private slots:
    void catchesAWrite_data()
    {
        columns({"type", "body", "more", "message"});
        row("one past the end", {"float", "y[100] += 2 * x[100];", "", "wrote y[100], past its 100 elements."});
        row("before the start", {"int", "y[-3] = 0;", "", "wrote y[-3], before its start."});
        row("a copy between guards", {"uchar", "y[100] = x[100];", "", "wrote y[100], past"});
        row("a function of itself", {"double", "y[101] = sin(y[101]);", "", "wrote y[101], past"});
        row("many vectors", {"float4", "for (int i = 100; i < 110; i++) y[i].z = 0;", "",
                             "y[100], past its 100 elements, and 9 more as far as [109]."});
        row("shared virtual memory", {"int", "y[100] = -1;", R"(, "memory": "svm")", "wrote y[100], past"});
    }

    void catchesAWrite()
    {
        const Report report = m_rig.run(
            fmt::format("kernel void k(global const {0} *x, global {0} *y) {{ {1} }}", cell("type"), cell("body")),
            oneLaunch(cell("type"), cell("more")));
        QCOMPARE(report.outcome.status, Status::Failed);
        QCOMPARE(report.findings.size(), 1);
        VERIFY_CONTAINS(report.findings[0].message, cell("message").c_str());
        COMPARE_TEXT(placeOfStep(report.findings[0].instance->path), "steps[0]");
    }

    void findsTheStepAndItsNameForTheBuffer()
    {
        const Report report =
            m_rig.run(R"(kernel void fine(global int *a) { a[9] = 1; printf("once"); }
                                           kernel void creep(global int *a, int t) { a[7 + t] = 1; })",
                      R"("buffers": {"a": {"type": "int", "shape": [10]}, "b": {"type": "int", "shape": [10]}},
                                           "steps": [{"launch": "fine", "global": [1], "args": ["a"]},
                                               {"repeat": 4, "as": "t", "steps": [{"launch": "creep", "global": [1], "args": ["a", "t"]}, {"swap": ["a", "b"]}]}])",
                      {.onOutput = [this](const ipc::Output& output) { m_printed += output.text; }});
        COMPARE_TEXT(report.outcome.message,
                     "A kernel wrote a[10], past its 10 elements. In creep (steps[1].steps[0], t = 3).");
        COMPARE_TEXT(m_printed, "once");
    }

    void theWorkerShowsItsDataAndIsThenReplaced()
    {
        const std::string source = "kernel void k(global const int *x, global int *y) { y[99] = y[100] = 5; }";
        const Report report = m_rig.run(source, oneLaunch("int"));
        const RunData data(m_rig.target.driver, report.result->id);
        QCOMPARE(data.read("y", 99, 1).front(), std::byte{5});
        // A build leaves a worker's data alone, so they are gone only if the worker is.
        QVERIFY(
            m_rig.pipeline.perform(Goal::Build, m_rig.job(source, oneLaunch("int")), &m_rig.target, {}).outcome.ok());
        VERIFY_REFUSED(data.read("y", 99, 1), "no longer on the device");
    }

    void thousandsOfBuffersAreAllGuarded()
    {
        std::vector<std::string> buffers(3000);
        for (std::size_t i = 0; i < buffers.size(); ++i)
            buffers[i] = fmt::format(R"("b{}": {{"type": "int", "shape": [64]}})", i);
        const Report report = m_rig.run(
            "kernel void k(global int *a, global int *b) { a[-1] = b[300] = 0; }",
            fmt::format(R"("buffers": {{{}}}, "steps": [{{"launch": "k", "global": [1], "args": ["b1", "b2999"]}}])",
                        fmt::join(buffers, ", ")));
        QCOMPARE(report.findings.size(), 2);
        VERIFY_CONTAINS(report.findings[0].message, "wrote b1[-1]");
        VERIFY_CONTAINS(report.findings[1].message, "wrote b2999[300]");
    }

    void aBenchmarkHasNone()
    {
        const auto isGuarded = [&](Goal goal) {
            const Job job =
                m_rig.job("kernel void k(global const int *x, global int *y) { y[99] = x[99]; }", oneLaunch("int"));
            const Report report = m_rig.pipeline.perform(goal, job, &m_rig.target, {});
            for (const LiveObject& object :
                 m_rig.target.driver->ask(ipc::GetObjects{m_rig.target.device.index}).objects) {
                if (const Property* offset = findNamed(object.properties, "CL_MEM_OFFSET");
                    offset && report.outcome.ok())
                    return std::get<std::uint64_t>(offset->data) > 0 ? "guarded" : "bare";
            }
            return "no buffer";
        };
        QCOMPARE(isGuarded(Goal::Run), "guarded");
        QCOMPARE(isGuarded(Goal::Bench), "bare");
    }

    void aLargeConstantBufferStillFits()
    {
        COMPARE_TEXT(
            m_rig.complaints(
                "kernel void k(constant int *x, global int *y) { y[0] = x[16383]; }",
                R"("buffers": {"x": {"type": "int", "shape": [16384], "init": {"range": [0, 1]}}, "y": {"type": "int", "shape": [1]}},
                                         "steps": [{"launch": "k", "global": [1], "args": ["x", "y"]}], "checks": [{"buffer": "y", "expect": {"fill": 16383}}])"),
            "");
    }

private:
    Rig m_rig;
    std::string m_printed;
};

QTEST_GUILESS_MAIN(TestGuards)
#include "test_guards.moc"

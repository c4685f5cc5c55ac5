#include "tests/support/cli.h"
#include "tests/support/verify.h"

#include <QJsonDocument>

using namespace kiln::test;

namespace {

constexpr std::string_view source = R"(
    kernel void spin(global float *a, int n) {
        float x = a[get_global_id(0)];
        for (int i = 0; i < n; ++i) x = sqrt(x * x);
        a[get_global_id(0)] = x + 1;
    }
    kernel void cheat(global const float *in, global float *out) { *out = ++*(global float *)in; }
    kernel void say(global float *a) { printf("hello\n"); }
)";

std::string spinning(int turns, std::string_view more = "")
{
    return fmt::format(R"("params": {{"TURNS": {}}},
        "buffers": {{"a": {{"type": "float", "shape": [1024], "init": {{"range": [0, 1]}}}}}},
        "steps": [{{"launch": "spin", "global": [1024], "args": ["a", "TURNS"], "bytes": 8192, "flops": "2048 * TURNS"}}]{})",
                       turns, more);
}

QJsonObject firstKernel(const CliResult& result)
{
    return result["kernels"][0].toObject();
}

} // namespace

class TestBench : public QObject
{
    Q_OBJECT

private slots:
    void reportsAStableFigureAndServesAsABaseline()
    {
        const Cli cli;
        cli.workspace(source,
                      spinning(200, R"(, "checks": [{"buffer": "a", "expect": {"expr": "i + 1"}, "rtol": 1e-4}])"));
        const CliResult first = cli.json("bench w.kiln --cold --trace t.csv");
        QCOMPARE(first.summary(), "ok");
        const QJsonObject kernel = firstKernel(first);
        const double median = kernel["median_ns"].toDouble();
        QVERIFY(kernel["samples"].toInt() >= 3 && kernel["verdict"].isNull() && first["cold"].toBool());
        QVERIFY(0 < kernel["low_ns"].toDouble() && kernel["low_ns"].toDouble() <= median
                && median <= kernel["high_ns"].toDouble());
        QCOMPARE(kernel["gbps"].toDouble(), 8192 / median);
        QCOMPARE(kernel["gflops"].toDouble(), 2048 * 200 / median);
        QVERIFY(first["checks"][0]["passed"].toBool());
        QCOMPARE(QString::fromStdString(cli.read("t.csv")).count("spin"), 1);

        cli.write("old.json", first.out.toStdString());
        const CliResult slower = cli.json("bench w.kiln --cold --set TURNS=20000 --baseline old.json");
        VERIFY_CONTAINS(slower.summary(), "Slower than the baseline: spin by");
        QCOMPARE(slower.exit, 1);
        QCOMPARE(firstKernel(slower)["verdict"].toString(), "slower");
    }

    void takesTurnsWithAnotherWorkspace()
    {
        const Cli cli;
        cli.workspace(source, spinning(20000));
        cli.write("old.kiln", cli.read("w.kiln"));
        cli.workspace(source, spinning(100));
        const CliResult result = cli.text("bench w.kiln --baseline old.kiln");
        QCOMPARE(result.exit, 0);
        for (const char* part : {"BY TURNS", "faster: -9", "GFLOP/s", "stopped because"})
            VERIFY_CONTAINS(result.out, part);
    }

    void everySampleStartsFromTheSameData()
    {
        const Cli cli;
        cli.workspace(source, R"("buffers": {"in": {"type": "float", "shape": [1], "init": {"fill": 4}},
            "out": {"type": "float", "shape": [1]}, "other": {"type": "float", "shape": [1], "init": {"range": [9, 1]}}},
            "steps": [{"repeat": 3, "steps": [{"launch": "cheat", "global": [1], "args": ["in", "out"], "after": "go"},
                                              {"swap": ["out", "other"]}]},
                      {"signal": "go"}, {"launch": "say", "global": [1], "args": ["out"]}],
            "checks": [{"buffer": "other", "expect": {"fill": 7}}, {"buffer": "out", "expect": {"fill": 6}}])");
        cli.write("old.json", R"({"kernels": [{"name": "cheat", "median_ns": 1e12}]})");
        const CliResult result = cli.json("bench w.kiln --baseline old.json");
        QCOMPARE(result.summary(), "ok");
        QCOMPARE(firstKernel(result)["launches"].toInt(), 3);
        QCOMPARE(firstKernel(result)["verdict"].toString(), "faster");
        QVERIFY(result["total"]["median_ns"].toDouble() > 0);
        const QString warnings = QJsonDocument(result["diagnostics"].toArray()).toJson();
        for (const char* part : {"calls printf", "The baseline has no kernel say."})
            VERIFY_CONTAINS(warnings, part);
    }

    void anOutputThatNoStepReadsIsStillCheckedFromItsStart()
    {
        const Cli cli;
        const auto writing = [&](const char* count) {
            cli.workspace("kernel void k(global int *out) { out[get_global_id(0)] = 1; }",
                          fmt::format(R"("buffers": {{"out": {{"type": "int", "shape": [2]}}}},
                "steps": [{{"launch": "k", "global": [{}], "args": ["out"]}}],
                "checks": [{{"buffer": "out", "expect": {{"fill": 1}}}}])",
                                      count));
        };
        writing("2");
        cli.write("old.kiln", cli.read("w.kiln"));
        writing("1"); // what the baseline leaves in the other element must not pass the check
        const CliResult result = cli.json("bench w.kiln --baseline old.kiln");
        QCOMPARE(result["checks"][0]["mismatches"].toInt(), 1);
    }

    void refuses_data()
    {
        columns({"baseline", "message"});
        row("not JSON", {"KERNEL  MEDIAN", "--baseline: old.json: "});
        row("a run's", {R"({"status": "ok", "events": []})", R"(no list of "kernels")"});
        row("a failure's", {R"({"kernels": []})", "may have failed"});
        row("a build's", {R"({"kernels": [{"name": "k"}]})", R"(kernels[0]: The key "median_ns" is missing.)"});
        row("text for a number", {R"({"kernels": [{"median_ns": "1"}]})", "kernels[0].median_ns: "});
        row("a wrong result's",
            {R"({"kernels": [{"median_ns": 1}], "checks": [{"passed": false}]})", "failed a check"});
        row("negative", {R"({"kernels": [{"median_ns": -1}]})", "must not be negative"});
    }
    void refuses()
    {
        const Cli cli;
        cli.workspace(source, spinning(1));
        cli.write("old.json", cell("baseline"));
        const CliResult result = cli.json("bench w.kiln --baseline old.json");
        QCOMPARE(result.exit, 2);
        VERIFY_CONTAINS(result.message(), cell("message").c_str());
    }

    void anEmptyBaselineIsRefused()
    {
        Cli cli;
        const QString program = std::exchange(cli.program, "sh");
        VERIFY_CONTAINS(cli.text(R"(-c "$0 bench w.kiln --baseline ''" )" + program).errors, "A file's name is needed");
    }

    void aCounterThatHidesAParamIsPointedOut()
    {
        const Cli cli;
        cli.workspace(source, R"("params": {"t": 7}, "buffers": {"a": {"type": "float", "shape": [1]}},
            "steps": [{"repeat": 2, "as": "t", "steps": [{"launch": "spin", "global": [1], "args": ["a", "t"]}]}])");
        const CliResult result = cli.json("run w.kiln");
        QCOMPARE(result.summary(), "ok");
        VERIFY_CONTAINS(result["diagnostics"][0]["message"].toString(), "steps[0].as: Inside this loop, t is its");
    }

    void nothingToTimeIsRefused()
    {
        const Cli cli;
        cli.workspace(source, R"("steps": [{"launch": "say", "global": [0], "args": [null]}])");
        VERIFY_CONTAINS(cli.json("bench w.kiln").summary(), "There is nothing to time");
    }

    void runsUntilAStepAndSavesTheTrace()
    {
        const Cli cli;
        cli.workspace(source, R"("buffers": {"a": {"type": "float", "shape": [1]}},
            "steps": [{"launch": "spin", "global": [1], "args": ["a", 0], "id": "first"},
                      {"launch": "spin", "global": [1], "args": ["a", 0]}])");
        const CliResult result = cli.json("run w.kiln --until first --stats a --trace t.json");
        QCOMPARE(result["stats"][0]["max"].toDouble(), 1.0);
        QCOMPARE(result["host"][0]["kind"].toString(), "build");
        QVERIFY(!QJsonDocument::fromJson(cli.read("t.json").c_str())["traceEvents"].toArray().isEmpty());
        VERIFY_CONTAINS(cli.json("run w.kiln --until frist").message(), R"(Did you mean "first"?)");
    }
};

QTEST_GUILESS_MAIN(TestBench)
#include "test_bench.moc"

#include "tests/support/cli.h"
#include "tests/support/verify.h"

#include <QRegularExpression>

using namespace kiln::test;

namespace {

/// A kernel over `items` work-items in groups of 64, whose body starts on line 2.
class Profiled : public Cli
{
public:
    explicit Profiled(const std::string& body, int items = 1024)
    {
        workspace(
            "kernel void k(global float *a, global float *b) { int i = get_global_id(0), t = get_local_id(0);\n" + body
                + "\n}\n",
            fmt::format(
                R"("buffers": {{"a": {{"type": "float", "shape": [{}]}}, "b": {{"type": "float", "shape": [{}]}}}},
                      "steps": [{{"launch": "k", "global": [{}], "local": [64], "args": ["a", "b"]}}])",
                items > 1024 ? 2 * items : 32 * items, items, items));
    }

    CliResult profile(const QString& flags = "--as nvidia") const { return json("profile w.kiln " + flags); }
};

/// "KEY=VALUE" for each key that `wanted` has in that form.
QString figuresLike(const QString& wanted, const QJsonValue& object)
{
    QStringList found;
    for (const QString& pair : wanted.split(' ')) {
        const QString key = pair.section('=', 0, 0);
        found << key + "=" + (object[key].isDouble() ? QString::number(object[key].toDouble(), 'g', 10) : "none");
    }
    return found.join(' ');
}

#define COMPARE_FIGURES(object, wanted) QCOMPARE(figuresLike(wanted, object), wanted)

QJsonValue lineOf(const CliResult& result, int number)
{
    for (QJsonValue line : result["lines"].toArray()) {
        if (std::as_const(line)["line"] == number)
            return line;
    }
    return {};
}

QString adviceOf(const CliResult& result)
{
    QStringList all;
    for (const QJsonValue advice : result["advice"].toArray())
        all << QString("%1:%2").arg(advice["kind"].toString()).arg(advice["line"].toInt());
    return result.exit == 0 ? all.join(' ') : result.summary();
}

} // namespace

class TestProfile : public QObject
{
    Q_OBJECT

private slots:
    // There are 32 warps of 32.
    void modelsAWarp_data()
    {
        columns({"body", "as", "figures"});
        row("a copy", {"b[i] = a[i];", "nvidia", "global_load_sectors=128 global_store_sectors=128 active_lanes=1"});
        row("a shifted copy", {"b[i] = a[i + 1];", "nvidia", "global_load_sectors=160 fewest_global_load_sectors=128"});
        row("a column", {"b[i] = a[32 * i];", "nvidia", "global_load_sectors=1024 distinct_load_bytes=4096"});
        row("a broadcast",
            {"b[i] = a[5];", "nvidia", "global_load_sectors=32 global_load_bytes=4096 distinct_load_bytes=4"});
        row("a vector", {"b[i] = dot(vload4(i, a), 1);", "nvidia", "global_load_bytes=16384 flops=7168"});
        row("AMD's lines", {"b[i] = a[2 * i];", "amd", "global_load_sectors=128 global_store_sectors=64"});
        row("Intel's banks",
            {"local float p[64 * 16]; p[16 * t] = 1; b[i] = p[16 * t];", "intel", "local_store_passes=1024"});
        row("two to a bank", {"local float p[128]; p[2 * t] = 1; b[i] = p[2 * t];", "nvidia",
                              "local_load_passes=64 fewest_local_load_passes=32"});
        row("doubles in banks", {"local double p[64]; p[t] = 1; b[i] = p[t];", "nvidia", "local_store_passes=64"});
        row("a loop with a barrier",
            {"local float p[64]; p[t] = a[i];\nfor (int s = 1; s < 64 + a[0]; s *= 2) { barrier(CLK_LOCAL_MEM_FENCE);\n"
             "if (2 * s * t < 64) p[2 * s * t] += p[2 * s * t + s]; }\nbarrier(CLK_LOCAL_MEM_FENCE); b[i] = p[0];",
             "nvidia", "local_store_bytes=8128"});
        row("a branch after a barrier in a branch",
            {"local float p[64]; if (get_group_id(0) < 8 + a[0]) { p[t] = 1; barrier(CLK_LOCAL_MEM_FENCE);\n"
             "for (int s = get_local_size(0) / 2 + a[1]; s > 0; s /= 2) { if (t < s) p[t] += p[t + s]; "
             "barrier(CLK_LOCAL_MEM_FENCE); }\n"
             "if (t == 0) b[get_group_id(0)] = p[t]; }",
             "nvidia", "global_store_bytes=32"});
        row("a counted loop with a barrier",
            {"local float p[64]; p[t] = a[i]; int n = get_local_size(0) + a[0];\n"
             "for (int s = 1; s < n; s *= 2) { barrier(CLK_LOCAL_MEM_FENCE); int at = 2 * s * t;\n"
             "if (at < n) p[at] += p[at + s]; }\nbarrier(CLK_LOCAL_MEM_FENCE); if (t == 0) b[i] = p[0];",
             "nvidia", "local_store_bytes=8128 local_store_passes=208"});
    }

    void modelsAWarp()
    {
        const CliResult result = Profiled(cell("body")).profile(QString("--as ") + cell("as").c_str());
        QCOMPARE(result.summary(), "ok");
        COMPARE_FIGURES(result["kernels"][0], QString(cell("figures").c_str()));
    }

    void countsEachLineAndAccess()
    {
        const CliResult result = Profiled("float s = 0;\nif (t % 4 == 0)\nfor (int j = 0; j < 3; j++)\n"
                                          "s += a[ (i+1)*8 + j ] * 2;\nif (i < 0)\ns = a[0];\nb[i] = s;")
                                     .profile();
        COMPARE_FIGURES(lineOf(result, 5), "executions=768 flops=1536 active_lanes=0.25 global_load_sectors=768");
        COMPARE_FIGURES(lineOf(result, 4), "executions=1024 active_lanes=0.25");
        COMPARE_FIGURES(lineOf(result, 7), "executions=0 global_load_bytes=0");
        const QJsonValue access = lineOf(result, 5)["accesses"][0];
        QCOMPARE(access["text"], "a[(i + 1) * 8 + j]");
        COMPARE_FIGURES(access, "column=6 loop_stride=4 warp_executions=96");
        QCOMPARE(result["kernels"][0]["sampled"], false);
    }

    void aLargeLaunchIsSampledOverItsWholeRange()
    {
        constexpr int items = 1 << 21;
        const CliResult result = Profiled("b[i] = a[i < get_global_size(0) / 2 ? i : 2 * i];", items).profile();
        const QJsonValue kernel = result["kernels"][0];
        QCOMPARE(kernel["sampled"], true);
        VERIFY_CONTAINS(result["notes"][0].toString(), "sample");
        QCOMPARE(kernel["global_load_bytes"], 4 * items);
        QVERIFY(std::abs(kernel["global_load_sectors"].toDouble() / (items / 32.0 * 6) - 1) < 0.02);
    }

    void aCpuGetsStridesAndCacheLines()
    {
        const Profiled cli("b[i] = a[32 * i];");
        const CliResult result = cli.profile("");
        QCOMPARE(result["architecture"]["name"], "cpu");
        COMPARE_FIGURES(result["kernels"][0], "global_load_sectors=1024 local_load_passes=none");
        VERIFY_CONTAINS(cli.text("profile w.kiln").out, "128 B between work-items");
        QVERIFY(result["kernels"][0]["time_ns"].toDouble() > 0);
    }

    void eachSlowExampleGetsItsAdviceUntilItIsCured_data()
    {
        columns({"flags", "advice", "change"});
        row("transpose", {"--as nvidia --set N=256", "uncoalesced:7", "tile in local memory"});
        row("banks", {"--as nvidia --set N=128", "bank_conflict:18", "make its rows 33 long"});
        row("branches", {"--as nvidia --set N=8192", "divergence:7", "neighbours take the same side"});
        row("small_groups", {"--as nvidia --set N=1048576", "occupancy:2", "multiple of 32"});
        row("few_groups", {"--as nvidia --set N=1048576", "too_few_groups:2", "at least 64 groups"});
        row("private_array", {"--as amd --set N=4096", "spill:17", "local memory"});
        row("doubles", {"--set N=8192", "double_precision:7", "0.5f"});
    }

    void eachSlowExampleGetsItsAdviceUntilItIsCured()
    {
        const Cli cli;
        const QString command =
            QString("profile \"" EXAMPLES "/slow/%1.kiln\" %2").arg(QTest::currentDataTag(), cell("flags").c_str());
        const CliResult slow = cli.json(command);
        if (slow.out.contains("AMD's device libraries"))
            QSKIP("This needs rocm-device-libs.");
        COMPARE_TEXT(adviceOf(slow).toStdString(), cell("advice"));
        VERIFY_CONTAINS(slow["advice"][0]["message"].toString(), cell("change").c_str());
        // The busy work-items of `branches` still read every eighth value.
        QCOMPARE(adviceOf(cli.json(command + " --set CURED=1")),
                 cell("advice") == "divergence:7" ? "uncoalesced:12" : "");
    }

    void advisesOnStrayDoubles_data()
    {
        columns({"body", "advice"});
        row("a float and a macro", {"b[i] = a[i] * M_PI;", "double_precision:2"});
        row("a float and a constant", {"b[i] = a[i];\nb[i] *= 0.5;", "double_precision:3"});
        row("an integer and a macro", {"b[i] = sin(i * M_PI / 180);", "double_precision:2"});
        row("a later line", {"b[i] = a[i] *\nexp(-0.5 * t * t);", "double_precision:3"});
        row("few of the FLOPs", {"float x = a[i];\nx = ((((((x + 1) * x + 2) * x + 3) * x + 4) * x + 5) * x + 6) * x;\n"
                                 "b[i] = x * 0.1;",
                                 "double_precision:4"});
        row("floats", {"b[i] = sin(i * M_PI_F / 180) * 0.5f;", ""});
        row("doubles on purpose", {"double x = i;\nb[i] = sin(x * M_PI / 180) + (double)a[i] * 0.5;", ""});
    }

    void advisesOnStrayDoubles()
    {
        COMPARE_TEXT(adviceOf(Profiled(cell("body")).profile()).toStdString(), cell("advice"));
    }

    void theChangeFitsTheCause_data()
    {
        columns({"body", "local", "message"});
        row("one work-item works", {"if (x % 64 == 0) for (int k = 0; k < 99; k++) b[x] = sin(b[x]);", "64, 1",
                                    "Share that work among the group"});
        row("a narrow group", {"b[y * 128 + x] = 1;", "1, 64", "a group of 1 × 64 is one work-item wide"});
        row("a group for a CPU", {"b[y * 128 + x] = 1;", "128, 32", "cannot run a group of 4,096 work-items"});
    }

    void theChangeFitsTheCause()
    {
        const Cli cli;
        cli.workspace("kernel void k(global float *b) { int x = get_global_id(0), y = get_global_id(1);\n"
                          + cell("body") + "\n}\n",
                      fmt::format(R"("buffers": {{"b": {{"type": "float", "shape": [64, 128]}}}},
                          "steps": [{{"launch": "k", "global": [128, 64], "local": [{}], "args": ["b"]}}])",
                                  cell("local")));
        VERIFY_CONTAINS(cli.text("profile w.kiln --as nvidia").out, cell("message").c_str());
    }

    void theLastGroupOfAReductionGetsNoAdviceOnItsBranches()
    {
        const std::string body = "local float p[64]; p[t] = a[i];\nfor (int s = 32; s > 0; s /= 2) { "
                                 "barrier(CLK_LOCAL_MEM_FENCE);\nif (t < s) p[t] = sin(p[t]) + sin(p[t + s]); }";
        QCOMPARE(adviceOf(Profiled(body, 64).profile()), "");
        QCOMPARE(adviceOf(Profiled(body, 4096).profile()), "divergence:4");
    }

    void manyKernelsAreRankedAndTheCostliestShown()
    {
        const Cli cli;
        std::string source;
        std::vector<std::string> steps;
        for (int i = 1; i <= 6; ++i) {
            source += fmt::format("kernel void k{}(global float *a) {{ a[get_global_id(0)] = 1; }}\n", i);
            steps.push_back(fmt::format(R"({{"launch": "k{}", "global": [{}], "args": ["a"]}})", i, 256 * i));
        }
        cli.workspace(source, fmt::format(R"("buffers": {{"a": {{"type": "float", "shape": [2048]}}}}, "steps": [{}])",
                                          fmt::join(steps, ", ")));
        const QString text = cli.text("profile w.kiln").out;
        QVERIFY2(text.contains(QRegularExpression("TIME\nk6 +29% .*\nk5 ")), qPrintable(text));
        QVERIFY(text.contains("k2, in groups") && !text.contains("k1, in groups"));
        VERIFY_CONTAINS(cli.text("profile w.kiln --all").out, "k1, in groups");
    }

    void aGoodKernelGetsNoAdvice_data()
    {
        columns({"name"});
        for (const char* name : {"saxpy", "reduce", "heat", "cuda"})
            row(name, {name});
    }

    void aGoodKernelGetsNoAdvice()
    {
        QCOMPARE(
            adviceOf(Cli().json(QString("profile \"" EXAMPLES "/%1/%1.kiln\" --as nvidia").arg(cell("name").c_str()))),
            "");
    }

    void aFaultKeepsTheOriginalFromRunning()
    {
        const CliResult result = Profiled("b[i + 100000000] = 1;").profile();
        QCOMPARE(result.exit, 1);
        QCOMPARE(result["findings"][0]["kind"], "out_of_bounds");
        COMPARE_FIGURES(result["kernels"][0], "time_ns=none work_items=1024");
    }

    void comparesWithABaseline()
    {
        const Profiled before("b[i] = a[32 * i];"), after("b[i] = a[i];");
        after.write("old.json", before.profile().out.toStdString());
        COMPARE_FIGURES(after.profile("--as nvidia --baseline old.json")["kernels"][0]["baseline"],
                        "global_load_sectors=1024");
        const QString text =
            after.text(QString("profile w.kiln --as nvidia --baseline %1").arg(before.path("w.kiln").c_str())).out;
        VERIFY_CONTAINS(text, "−88%");
        VERIFY_CONTAINS(text, "Gone since the baseline: uncoalesced access in k.");
        VERIFY_CONTAINS(after.profile("--as amd --baseline old.json").message(), "the same --as");
        after.write("old.json", R"({"kernels": 3})");
        VERIFY_CONTAINS(after.profile("--baseline old.json").message(), "old.json: This is not");
    }

    void mapsTouchesAndTimesGroups()
    {
        const Profiled cli("b[i] = a[i / 4] + a[0];");
        const CliResult result = cli.profile("--touches a --timeline");
        QCOMPARE(result.summary(), "ok");
        COMPARE_FIGURES(result["touches"], "total=2048 most=1028 untouched=32512");
        COMPARE_FIGURES(result["timelines"][0], "work_groups=16");
        QVERIFY(result["timelines"][0]["longest_ns"].toDouble() <= result["timelines"][0]["span_ns"].toDouble());
        VERIFY_CONTAINS(cli.profile("--touches c").message(), "There is no buffer");
    }

    void aBenchmarkCountsWhatIsNotDeclared()
    {
        const QJsonValue kernel = Profiled("b[i] = 2 * a[i / 2];").json("bench w.kiln --count")["kernels"][0];
        COMPARE_FIGURES(kernel, "bytes=6144 flops=1024");
        QCOMPARE(kernel["counted"], true);
    }
};

QTEST_GUILESS_MAIN(TestProfile)
#include "test_profile.moc"

#include "tests/support/findings.h"
#include "tests/support/simulator.h"
#include "tests/support/verify.h"

#include <QFile>

using namespace kiln::test;

namespace {

int lineWith(const QString& file, const QByteArray& text)
{
    QFile source(file);
    const QByteArray all = source.open(QIODevice::ReadOnly) ? source.readAll() : QByteArray();
    return all.contains(text) ? static_cast<int>(all.left(all.indexOf(text)).count('\n')) + 1 : -1;
}

const std::string twoBuffers =
    R"("buffers": {"a": {"type": "int", "shape": [64], "init": {"fill": 1}}, "b": {"type": "int", "shape": [64]}})";

} // namespace

class TestCheck : public QObject
{
    Q_OBJECT

private slots:
    void findsEachPlantedFaultAtItsLine_data()
    {
        columns({"command", "kind"});
        row("overrun", {"check", "out_of_bounds"});
        row("local_overrun", {"check", "out_of_bounds"});
        row("race", {"check", "race"});
        row("divergence", {"check", "barrier_divergence"});
        row("uninitialized", {"check", "uninitialized"});
        row("nan", {"run --find-nan", "nan"});
    }

    void findsEachPlantedFaultAtItsLine()
    {
        const QString stem = QString(EXAMPLES "/bugs/") + QTest::currentDataTag();
        const CliResult result = Cli().json(QString("%1 \"%2.kiln\"").arg(cell("command").c_str(), stem));
        QCOMPARE(result.exit, 1);
        const QJsonObject finding = result["findings"][0].toObject();
        COMPARE_TEXT(finding["kind"].toString().toStdString(), cell("kind"));
        QCOMPARE(finding["file"].toString(), stem + ".cl");
        QCOMPARE(finding["line"].toInt(), lineWith(stem + ".cl", "// found here"));
        QVERIFY(!finding["work_item"].toArray().isEmpty());
        if (cell("kind") == "race")
            QCOMPARE(finding["other"]["line"].toInt(), lineWith(stem + ".cl", "// and here"));
    }

    void placesAFault_data()
    {
        columns({"body", "launch", "finding"});
        row("before the start", {"b[i] = a[i - 1];", "", "out_of_bounds k.cl:3 a[-1] item 0"});
        row("a vector across the end",
            {"if (i == 9) b[0] = vload4(0, a + 62).x;", "", "out_of_bounds k.cl:3 a[64] item 9"});
        row("a private array",
            {"int own[4] = {0}; own[i % 5] = 1; b[i] = own[0];", "", "out_of_bounds k.cl:3 own[4] item 4"});
        row("the second local array", {"local int p[64], q[32]; p[i] = 1; q[i] = 2;", R"(, "local": [64])",
                                       "out_of_bounds k.cl:3 q[32] item 32"});
        row("in a header", {"b[i] = beyond(a);", "", "out_of_bounds k.h:2 a[70] item 0"});
        row("a race between groups", {"if (i % 32 == 0) b[7] = i;", R"(, "local": [32])", "race k.cl:3 b[7] item 0"});
        row("a race with an offset", {"if (i >= 162) b[7] = i;", R"(, "offset": [100])", "race k.cl:3 b[7] item 162"});
        row("a race that a local size of 1 hides",
            {"local int shared; shared = i; b[i] = shared;", "", "race k.cl:3 shared[0] item 0"});
        row("a barrier by two paths",
            {"if (i < 8) meet();\nelse meet();", R"(, "local": [64])", "barrier_divergence k.h:3 [] item 0"});
        row("a branch on local memory", {"local int p[64]; if (p[i]) b[i] = 1;", "", "uninitialized k.cl:3 [] item 0"});
        row("a misaligned vector",
            {"if (i == 1) b[0] = (*(global int4 *)(a + 1)).x;", "", "misaligned k.cl:3 a[1] item 1"});
    }

    void placesAFault()
    {
        const Cli cli;
        cli.write("k.h",
                  "int beyond(global int *p) {\nreturn p[70]; }\nvoid meet() { barrier(CLK_LOCAL_MEM_FENCE); }\n");
        cli.workspace(
            fmt::format(
                "#include \"k.h\"\nkernel void k(global int *a, global int *b) {{ int i = get_global_id(0);\n{} }}\n",
                cell("body")),
            twoBuffers
                + fmt::format(R"(, "steps": [{{"launch": "k", "global": [64], "args": ["a", "b"]{}}}])",
                              cell("launch")));
        const CliResult result = cli.json("check w.kiln");
        QCOMPARE(result.exit, 1);
        COMPARE_TEXT(findingsOf(result).section('\n', 0, 0).toStdString(), cell("finding"));
    }

    void aReductionInsideABranchIsClean()
    {
        const Cli cli;
        cli.workspace(R"(kernel void k(global int *out, int groups, int width) {
                int t = get_local_id(0);
                local int sums[32];
                if (get_group_id(0) + t / width < groups) {
                    sums[t] = t;
                    barrier(CLK_LOCAL_MEM_FENCE);
                    for (int step = width / 2; step > 0; step /= 2) {
                        if (t < step) sums[t] += sums[t + step];
                        barrier(CLK_LOCAL_MEM_FENCE);
                    }
                    if (t == 0) out[get_group_id(0) + t] = sums[t];
                } })",
                      R"("buffers": {"out": {"type": "int", "shape": [4]}},
                         "steps": [{"launch": "k", "global": [128], "local": [32], "args": ["out", 4, 32]}])");
        QCOMPARE(cli.json("check w.kiln").summary(), "ok");
        QCOMPARE(cli.json("check w.kiln --only bounds").summary(), "ok");
    }

    void groupsByCauseAndNamesTheTurn()
    {
        const Cli cli;
        cli.workspace(
            "kernel void k(global int *out, int t) { out[get_global_id(0) + 8 * t] = 1; }",
            R"("buffers": {"all": {"type": "int", "shape": [256]}, "part": {"type": "int", "shape": [64], "parent": "all", "offset": 0}},
                         "steps": [{"repeat": 3, "as": "t", "steps": [{"launch": "k", "global": [64], "args": ["part", "t"]}]}])");
        const CliResult result = cli.json("check w.kiln");
        QCOMPARE(findingsOf(result), "out_of_bounds k.cl:1 part[64] item 56");
        QCOMPARE(result["findings"][0]["count"].toInt(), 8 + 16);
        QCOMPARE(result["findings"][0]["counters"]["t"].toInt(), 1);
    }

    void thousandsOfRacesBetweenGroupsAreOneFinding()
    {
        const Cli cli;
        cli.workspace("kernel void k(global int *a) { a[get_global_id(0)] = a[65535 - get_global_id(0)] + 1; }",
                      R"("buffers": {"a": {"type": "int", "shape": [65536]}},
                         "steps": [{"launch": "k", "global": [65536], "local": [64], "args": ["a"]}])");
        const CliResult result = cli.json("check w.kiln");
        QCOMPARE(result["findings"][0]["kind"].toString(), "race");
        QCOMPARE(result["findings"].toArray().size(), 1);
        QVERIFY(result["complete"].toBool());
    }

    void kilnsOwnSetUpIsNoFault()
    {
        const Cli cli;
        cli.workspace(
            R"(
            typedef struct { float3 at; char tag; } Point;
            kernel void k(global const int *in, global int *out, global Point *points, constant int *table, local int *big) {
                int i = get_global_id(0);
                Point p;
                float cosine;
                p.at = (float3)(sincos((float)in[i], &cosine)) + cosine;
                p.tag = table[0];
                points[i] = p;
                big[16383 - i] = i;
                if (in[i] + out[i] > 0) out[i] += big[16383 - i];
            })",
            R"("buffers": {"a": {"type": "int", "shape": [2048], "init": {"fill": 1}}, "b": {"type": "int", "shape": [4096]},
                             "half": {"type": "int", "shape": [2048], "parent": "b", "offset": 2048, "init": {"range": [0, 1]}},
                             "points": {"type": "Point", "shape": [2048]}},
                         "queues": {"side": {}},
                         "steps": [{"reset": "a"}, {"copy": "a", "to": "half", "id": "copied"},
                             {"launch": "k", "global": [2048], "local": [2048], "queue": "side", "after": ["go"], "args": ["a", "b", "points", "a", {"local": 16384}]},
                             {"signal": "go", "after": ["copied"]}])");
        const CliResult result = cli.json("check w.kiln");
        QCOMPARE(findingsOf(result), "");
        QCOMPARE(result.summary(), "ok");
        QVERIFY(result["complete"].toBool());
    }

    void followsImagesCopiesAndBuiltIns()
    {
        const Cli cli;
        const auto check = [&](std::string_view fault) {
            cli.workspace(
                fmt::format(R"(
                kernel void k(read_only image2d_t in, write_only image2d_t out, global float4 *a, global float3 *forces) {{
                    int i = get_global_id(0);
                    local float4 tile[2][4];
                    a[i] = sqrt(read_imagef(in, (int2)(i % get_image_width(in), 1)));
                    barrier(CLK_GLOBAL_MEM_FENCE);
                    event_t done = async_work_group_strided_copy(tile[0], a, 4, 2, 0);
                    wait_group_events(1, &done);
                    write_imagef(out, (int2)(i, 0), fabs(tile[0][i / 2]));
                    forces[i] = (float3)(0);
                    {}
                }})",
                            fault),
                R"("buffers": {"in": {"image": {"order": "RGBA", "channel": "float"}, "shape": [2, 8], "init": {"fill": 1}},
                       "out": {"image": {"order": "RGBA", "channel": "float"}, "shape": [2, 8]},
                       "a": {"type": "float4", "shape": [8]}, "forces": {"type": "float3", "shape": [8]}},
                   "steps": [{"launch": "k", "global": [8], "local": [8], "args": ["in", "out", "a", "forces"]}])");
            return cli.json("check w.kiln");
        };
        VERIFY_CONTAINS(check("").message(), "Clean");
        const QJsonValue findings = check("if (i == 3) write_imagef(out, (int2)(8, 0), 1);\n"
                                          "if (i == 4) forces[i].x = sqrt(tile[1][0].x);\n"
                                          "if (i == 5) tile[2][1] = 0;")["findings"];
        QCOMPARE(findings[0]["message"].toString(),
                 "Work-item 3 writes the image out at (8, 0), outside its 8 × 2 pixels.");
        QCOMPARE(findings[1]["message"].toString(),
                 "Work-item 5 writes tile[2][1], past its 8 elements of local memory.");
        QCOMPARE(findings[2]["message"].toString(), "Work-item 4 writes an uninitialised value to forces[4].");
    }

    void aPartialCheckDoubtsLaterLaunches()
    {
        const Cli cli;
        cli.workspace("kernel void k(global int *a, global int *b) { b[get_global_id(0)] = 1; }\n"
                      "kernel void m(global int *a, global int *b) { a[b[30] - 1] = 0; }",
                      twoBuffers + R"(, "steps": [{"launch": "k", "global": [64], "local": [8], "args": ["a", "b"]},
                                                  {"launch": "m", "global": [1], "args": ["a", "b"]}])");
        VERIFY_CONTAINS(cli.json("check w.kiln --partial")["findings"][0]["advice"].toString(), "Doubtful");
    }

    void aPartialCheckIsNeverClean()
    {
        const Cli cli;
        cli.workspace(
            "kernel void k(global int *a, global int *b) { int i = get_global_id(0); b[i == 30 ? 99 : i] = a[i]; }",
            twoBuffers
                + R"(, "steps": [{"repeat": 1000, "steps": [{"launch": "k", "global": [64], "local": [8], "args": ["a", "b"]}]}])");
        const CliResult result = cli.json("check w.kiln --partial");
        QCOMPARE(result.summary(), "ok");
        QVERIFY(!result["complete"].toBool());
        QVERIFY(!result.message().contains("clean", Qt::CaseInsensitive));
        VERIFY_CONTAINS(result["gaps"][0].toString(), "only 4 turns of each loop");
        QCOMPARE(result["counts"][0]["simulated_work_items"].toInt(), 4 * 16);
        QCOMPARE(result["counts"][0]["global_load_bytes"].toDouble(), 4 * 64 * 4);
    }

    void findsUnorderedQueuesByWhatKernelsWrite_data()
    {
        columns({"body", "findings"});
        row("reads", {"b[0] = a[0] + *(a + 1) + vload2(0, a).y + first(a + 2); global const int *p = &a[1];", ""});
        for (const char* body : {"a[0] = 1;", "++*a;", "atomic_inc(a);", "set(a);", "global int *p = a; *p = 1;",
                                 "vstore2((int2)1, 0, a);", "((global int4 *)a)->y = 1;", "*(a + 1) += b[0];"})
            row(body, {body, "race :0 a[0] item "});
    }
    void findsUnorderedQueuesByWhatKernelsWrite()
    {
        const Cli cli;
        cli.workspace("int first(global int *p) { return *p; } void set(global int *p) { *p = 1; }\n"
                      "kernel void k(global int *a, global int *b) {"
                          + cell("body") + "}",
                      twoBuffers + R"(, "queues": {"other": {}}, "steps": [{"read": "a", "queue": "other"},
                          {"launch": "k", "global": [1], "args": ["a", "b"]}])");
        const CliResult result = cli.json("check w.kiln");
        COMPARE_TEXT(findingsOf(result).toStdString(), cell("findings"));
        QCOMPARE(result.exit, cell("findings").empty() ? 0 : 1);
    }

    void countsAreExact()
    {
        const QJsonObject counts =
            Cli().json("check \"" EXAMPLES "/saxpy/saxpy.kiln\" --set N=1024")["counts"][0].toObject();
        QVERIFY(!counts["estimate"].toBool());
        QCOMPARE(counts["flops"].toDouble(), 2 * 1024);
        QCOMPARE(counts["global_load_bytes"].toDouble(), 8 * 1024);
        QCOMPARE(counts["global_store_bytes"].toDouble(), 4 * 1024);
    }

    void findingsOutliveTheTimeLimit()
    {
        const Cli cli;
        const auto write = [&](int turns) {
            cli.workspace(
                "kernel void k(volatile global int *a, global int *b, int t) { b[64] = 1; while (t && a[0]) {} }",
                twoBuffers
                    + fmt::format(R"(, "steps": [{{"repeat": {}, "as": "t", "steps": [
                              {{"launch": "k", "global": [1], "local": [1], "args": ["a", "b", "t"]}}]}}])",
                                  turns));
        };
        write(1);
        QCOMPARE(cli.json("check w.kiln").exit, 1); // fills the driver's cache
        write(2);
        const CliResult result = cli.json("check w.kiln --timeout 3");
        QCOMPARE(result.exit, 1);
        QVERIFY(!result["complete"].toBool());
        VERIFY_CONTAINS(result["gaps"][0].toString(), "a partial check is faster");
    }

    void needsNoSimulator()
    {
        Cli alone;
        alone.workspace("kernel void k(global int *a) { a[0] = 1; }",
                        twoBuffers + R"(, "steps": [{"launch": "k", "global": [1], "args": ["a"]}])");
        QCOMPARE(alone.json("check w.kiln").summary(), "ok");
        QCOMPARE(alone.json("debug w.kiln").summary(), "ok");
        VERIFY_CONTAINS(alone.json("run w.kiln --device oclgrind").message(), "OCL_ICD_VENDORS is set");
        alone.environment.remove("OCL_ICD_VENDORS");
        QCOMPARE(alone.json("run w.kiln --device oclgrind").message().contains("sudo apt install oclgrind"),
                 !hasSimulator());
    }
};

QTEST_GUILESS_MAIN(TestCheck)
#include "test_check.moc"

// The commands debug and probe.

#include "tests/support/cli.h"
#include "tests/support/verify.h"

#include <random>

using namespace kiln::test;

namespace {

const std::string twoFloats =
    R"("buffers": {"x": {"type": "float", "shape": [64], "init": {"range": [1, 1]}}, "y": {"type": "float", "shape": [64]}})";

/// "k.cl:9 i=21 sum=5", a line for each stop, with the variables and watches that are asked for.
QString stopsOf(const CliResult& result, const QStringList& names)
{
    QStringList lines;
    for (const auto& entry : result["stops"].toArray()) {
        const QJsonObject stop = entry.toObject();
        const QJsonValue frame = stop["frames"][0];
        QString line = QString("%1:%2").arg(QFileInfo(frame["file"].toString()).fileName()).arg(frame["line"].toInt());
        for (const QJsonArray& values : {frame["variables"].toArray(), stop["watches"].toArray()}) {
            for (const QJsonValue value : values) {
                if (names.contains(value["name"].toString()))
                    line += QString(" %1=%2").arg(value["name"].toString(),
                                                  value["value"].toString(value["error"].toString()));
            }
        }
        lines << line;
    }
    return lines.join('\n');
}

void writeSteppable(const Cli& cli)
{
    cli.write("k.h",
              "typedef struct { float3 at; uint id; } Body;\nfloat twice(float v) {\nint i = 2;\nreturn v * i; }\n");
    cli.workspace(
        R"(#include "k.h"
        kernel void k(global float *x, uint big) {
            local float tile[2][4];
            int i = get_global_id(0), l = get_local_id(0);
            float sum = 1;
            tile[l / 4][l % 4] = twice(x[i]);
            barrier(CLK_LOCAL_MEM_FENCE);
            sum = 5;
            Body me = {(float3)(sum, 2, 3), big};
            x[i] = tile[0][0] + me.at.x;
        })",
        twoFloats
            + R"(, "steps": [{"repeat": 2, "as": "t", "steps": [{"launch": "k", "global": [64], "local": [8], "args": ["x", "4000000000 + t"]}]}])");
}

void writeKernel(const Cli& cli, const std::string& body,
                 std::string_view steps = R"({"launch": "k", "global": [64], "local": [8], "args": ["x", "y"]})")
{
    cli.workspace("kernel void k(global float *x, global float *y) { int i = get_global_id(0);\n" + body + "\n}",
                  fmt::format(R"({}, "steps": [{}])", twoFloats, steps));
}

/// Statements of every form, with and without braces, that change the unsigned `a`.
std::string randomStatement(std::mt19937& random, int depth)
{
    const auto inner = [&] { return randomStatement(random, depth - 1); };
    const unsigned n = random() % 5 + 2;
    switch (depth == 0 ? random() % 3 : random() % 11) {
    case 0: return fmt::format("a = a * 3 + {};\n", n);
    case 1: return fmt::format("a += own[a % 4] = mixed(a, {});\n", n);
    case 2: return "a ^= ((uint2){a, i}).y;\n";
    case 3: return fmt::format("if (a % {}) {}", n, inner());
    case 4: return fmt::format("if (a % {}) {{ {} }} else {}", n, inner(), inner());
    case 5: return fmt::format("for (int j = 0; j < {}; j++) {}", n, inner());
    case 6: return fmt::format("for (int j = 0;; j++) {{ if (j == {}) break; if (j == 1) continue; {} }}", n, inner());
    case 7: return fmt::format("do {} while (0);", inner());
    case 8: return fmt::format("switch (a % 3) {{ case 0: {} case 1: break; default: {} }}", inner(), inner());
    case 9: return fmt::format("{{ int left = {}; while (left--) {} }}", n, inner());
    default: return fmt::format("{{ uint *p = &own[1], was = a; {{ uint a = was; *p += a; }} {} }}", inner());
    }
}

} // namespace

class TestDebugger : public QObject
{
    Q_OBJECT

private slots:
    void theDebuggerShowsWhatAKernelPrints()
    {
        const Cli cli;
        cli.workspace("kernel void k(int n) {\n printf(\"a\\n\");\n printf(\"n is %d, %s.\\n\", n, \"so\");\n}",
                      R"("steps": [{"launch": "k", "global": [1], "args": [7]}])");
        QCOMPARE(cli.json("debug w.kiln --break 2 --break 3")["output"].toString(), "a\nn is 7, so.\n");
    }

    void entersAFunctionOfOneLine()
    {
        const Cli cli;
        cli.workspace("float times(float v, int n) { return n * v; }\nkernel void k(global float *x) {\nx[0] = "
                      "times(x[4], 3);\n}",
                      twoFloats + R"(, "steps": [{"launch": "k", "global": [1], "args": ["x"]}])");
        QCOMPARE(stopsOf(cli.json("debug w.kiln"), {"v", "n"}), "k.cl:3\nk.cl:1 v=5 n=3\nk.cl:3\nk.cl:4");
        QCOMPARE(stopsOf(cli.json("debug w.kiln --break 1"), {"v"}), "k.cl:1 v=5");
        VERIFY_CONTAINS(cli.json("debug w.kiln --break 9").summary(), "has no line 9");
    }

    void stepsThroughACallAndABarrier()
    {
        const Cli cli;
        writeSteppable(cli);
        QCOMPARE(stopsOf(cli.json("debug w.kiln --item 21 --stops 20"), {"i", "sum"}),
                 "k.cl:4\nk.cl:5 i=21\nk.cl:6 i=21 sum=1\nk.h:3\nk.h:4 i=2\nk.cl:6 i=21 sum=1\nk.cl:7 i=21 "
                 "sum=1\nk.cl:8 i=21 sum=1\n"
                 "k.cl:9 i=21 sum=5\nk.cl:10 i=21 sum=5\nk.cl:11 i=21 sum=5");
    }

    void aBreakpointIsForItsFileAndWorkItem()
    {
        const Cli cli;
        writeSteppable(cli);
        QCOMPARE(stopsOf(cli.json("debug w.kiln --item 21 --break k.h:4 --break 6"), {"v", "big"}),
                 "k.cl:6 big=4000000000\nk.h:4 v=22\nk.cl:6 big=4000000001\nk.h:4 v=39");
        QCOMPARE(stopsOf(cli.json("debug w.kiln --item any --break 8 --turn 1 --stops 3"), {"l"}),
                 "k.cl:8 l=0\nk.cl:8 l=1\nk.cl:8 l=2");
        VERIFY_CONTAINS(cli.json("debug w.kiln --item 64").summary(), "2 invalid: k has no work-item 64");
        VERIFY_CONTAINS(cli.json("debug w.kiln --turn 2").summary(), "2 invalid: That launch has 2 turns");
    }

    void evaluatesWatches()
    {
        const Cli cli;
        writeSteppable(cli);
        const std::vector<std::pair<QString, QString>> watches{{"me", "{at: (5, 2, 3), id: 4000000000}"},
                                                               {"me.at.y*-1.5", "-3"},
                                                               {"x[i+1]", "5"},
                                                               {"*x", "7"},
                                                               {"x", "&x[0]"},
                                                               {"tile[1]", "{10, 12, 14, 16}"},
                                                               {"tile[(int)floor(l/4.0f)][l%4]", "8"},
                                                               {"tile[l/4][l%4]", "8"},
                                                               {"-7/2*10+i/2", "-29"},
                                                               {"i/2.0", "1.5"},
                                                               {"0x10/(i-3?2:5)", "3"},
                                                               {"tile[2]", "It lies outside its memory."},
                                                               {"x[64]", "It lies outside its memory."},
                                                               {"me.size", "No member named 'size' in 'Body'."},
                                                               {"x[i", "A ] is missing."},
                                                               {"twice(sqrt(16.0f))", "8"},
                                                               {"me.at.zy", "(3, 2)"},
                                                               {"i++", "It assigns, which would change the run."},
                                                               {"sun", "There is no variable \"sun\" here."}};
        QString flags;
        for (const auto& watch : watches)
            flags += " --watch " + watch.first;
        const QJsonValue values = cli.json("debug w.kiln --item 3 --break 10 --stops 1" + flags)["stops"][0]["watches"];
        for (qsizetype i = 0; i < std::ssize(watches); ++i)
            QCOMPARE(values[i]["value"].toString(values[i]["error"].toString()), watches[i].second);
    }

    void randomCodeEndsWithTheValueThatARunStores()
    {
        const Cli cli;
        for (unsigned seed = 0; seed < 4; ++seed) {
            std::mt19937 random(seed);
            std::string body;
            for (int i = 0; i < 5; ++i)
                body += randomStatement(random, 3);
            cli.workspace(
                "uint mixed(uint a, uint b) { return a / b + 1; }\nkernel void k(global uint *out) { uint i = 5, a = "
                "1, own[4] = {0};\n"
                    + body + "\n*out = a; }",
                R"("buffers": {"out": {"type": "uint", "shape": [1]}}, "steps": [{"launch": "k", "global": [1], "args": ["out"]}])");
            const QString stored = QString::number(cli.json("run w.kiln --stats out")["stats"][0]["max"].toInteger());
            VERIFY_CONTAINS(stopsOf(cli.json("debug w.kiln --writer out[0] --watch +a"), {"a", "+a"}),
                            " a=" + stored + " +a=" + stored);
        }
    }

    void aConditionFindsAWorkItemInALaterTurn()
    {
        const Cli cli;
        writeKernel(cli, "x[i] += 10;",
                    R"({"repeat": 5, "steps": [{"launch": "k", "global": [64], "args": ["x", "y"]}]})");
        const auto debug = [&](const std::string& condition) {
            return cli.json(
                QString::fromStdString("debug w.kiln --item any --stops 1 --break \"2 if " + condition + "\""));
        };
        const QJsonValue stop = debug("x[i] > 90")["stops"][0];
        QCOMPARE(stop["work_item"][0].toInt(), 60);
        QCOMPARE(stop["iteration"].toInt(), 3);
        VERIFY_CONTAINS(debug("z > 0").summary(), R"(There is no variable "z")");
    }

    void aLongWorkItemIsRecordedInWindows()
    {
        const Cli cli;
        cli.workspace(
            "int next(int v) {\nreturn v + 2; }\nkernel void k() { int before = 7, v = 0;\nfor (;;)\nv = next(v); }",
            R"("steps": [{"launch": "k", "global": [64]}])");
        const CliResult result = cli.json("debug w.kiln --item 9 --break \"2 if v == 2000000\"");
        QCOMPARE(stopsOf(result, {"v"}), "k.cl:2 v=2000000");
        QCOMPARE(result["stops"][0]["frames"][1]["variables"][0]["value"].toString(), "7");
        VERIFY_CONTAINS(result.message(), "went past 16,777,216 turns");
    }

    void findsTheLastWriterThroughCopiesAndSwaps()
    {
        const Cli cli;
        cli.workspace(
            "kernel void k(global float *x, int t) { int i = get_global_id(0);\nif (t == 2 && i > 0)\nx[63 - i] = t; }",
            twoFloats
                + R"(, "steps": [{"repeat": 9, "as": "t", "steps": [{"launch": "k", "global": [64], "args": ["x", "t"]}]},
                                                {"copy": "x", "to": "y"}, {"swap": ["x", "y"]}])");
        QCOMPARE(stopsOf(cli.json("debug w.kiln --writer x[3]"), {"i", "t"}), "k.cl:3 t=2 i=60");
        VERIFY_CONTAINS(cli.json("debug w.kiln --writer x[63]").message(), "No work-item wrote x[63]");
        VERIFY_CONTAINS(cli.json("debug w.kiln --writer x[64]").summary(), "outside the buffer");
    }

    void aProbeComesBeforeItsLineAndAtEachTurn()
    {
        const Cli cli;
        writeKernel(
            cli, "int a = 3;\ndo { a += 5; } while (0);\nfor (int j = 0; j < 2; j++) a++;\nif (i > 9) { int w = a;\n}");
        const auto probe = [&](const char* flags) { return cli.json(QString("probe w.kiln ") + flags)["probes"][0]; };
        QCOMPARE(probe("--at 3 --expr a")["max"].toInt(), 3);
        QCOMPARE(probe("--at 4 --expr a")["max"].toInt(), 10);
        QCOMPARE(probe("--at 5 --expr w")["reached"].toInt(), 54);
        QCOMPARE(stopsOf(cli.json("debug w.kiln --break 3"), {"a"}), "k.cl:3 a=3");
    }

    void workItemsPartAfterABarrierThatAReturnCanSkip()
    {
        const Cli cli;
        writeKernel(cli, "local int s[8]; int l = get_local_id(0);\nif (l >= 8 * x[1]) return;\ns[l] = l; "
                         "barrier(CLK_LOCAL_MEM_FENCE);\n"
                         "if (l == 1) return;\nif (l < 5)\ny[i] = s[7 - l];");
        QCOMPARE(cli.json("probe w.kiln --at 7 --expr l")["probes"][0]["reached"].toInt(), 32);
        QCOMPARE(cli.json("check w.kiln")["counts"][0]["global_store_bytes"].toInt(), 4 * 32);
        QCOMPARE(stopsOf(cli.json("debug w.kiln --item 3 --break 7"), {"l"}), "k.cl:7 l=3");
    }

    void workItemsPartAfterASkippableBarrier_data()
    {
        columns({"before", "after"});
        for (const char* before : {"return", "goto end"}) {
            for (const char* after : {"y[i] = 0", "return", "goto end"})
                row(fmt::format("{}, {}", before, after).c_str(), {before, after});
        }
    }

    void workItemsPartAfterASkippableBarrier()
    {
        const Cli cli;
        writeKernel(cli, "local int s[8]; int l = get_local_id(0);\nif (l >= 8 * x[1]) " + cell("before")
                             + ";\ns[l] = l; "
                               "barrier(CLK_LOCAL_MEM_FENCE);\nif (l == 77 - x[1]) "
                             + cell("after") + ";\nif (l < 5)\ny[i] = s[7 - l];\nend: ;");
        QCOMPARE(cli.json("probe w.kiln --at 7 --expr l")["probes"][0]["reached"].toInt(), 40);
    }

    void probesNarrowIntegers()
    {
        const Cli cli;
        writeKernel(cli, "y[i] = i;");
        const CliResult result = cli.json("probe w.kiln --at 2 --expr (char)(i-9) --expr (ushort)i");
        QCOMPARE(result["probes"][0]["min"].toInt(), -9);
        QCOMPARE(result["probes"][1]["max"].toInt(), 63);
    }

    void aProbeMarksTheWorkItemsThatNeverCame()
    {
        const Cli cli;
        writeKernel(cli, "for (int j = 0; j < i % 4; j++)\ny[i] += j;");
        const QJsonValue last = cli.json("probe w.kiln --at 3 --expr j-1 --save v.csv")["probes"][0];
        QCOMPARE(last["type"].toString(), "int");
        QCOMPARE(last["reached"].toInt(), 48);
        QCOMPARE(last["min"].toInt(), -1);
        QCOMPARE(last["max"].toInt(), 1);
        VERIFY_CONTAINS(cli.read("v.csv"), "nan\n-1\n0\n1\nnan");
        QCOMPARE(cli.json("probe w.kiln --at 3 --expr x[i] --visit 2")["probes"][0]["reached"].toInt(), 16);
        QCOMPARE(cli.json("probe w.kiln --at 2 --expr x[i+1]")["probes"][0]["reached"].toInt(), 63);
        VERIFY_CONTAINS(cli.json("probe w.kiln --at 3 --expr x").summary(), "takes a number or a vector");
        VERIFY_CONTAINS(cli.json("probe w.kiln --at 3 --expr j)").summary(), "has no partner");
    }
};

QTEST_GUILESS_MAIN(TestDebugger)
#include "test_debugger.moc"

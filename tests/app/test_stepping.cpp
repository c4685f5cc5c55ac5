// The commands that take a run one launch or one line at a time: run --find-nan, compare and debug.

#include "tests/support/cli.h"
#include "tests/support/simulator.h"
#include "tests/support/verify.h"

using namespace kiln::test;

namespace {

const std::string twoFloats =
    R"("buffers": {"x": {"type": "float", "shape": [64], "init": {"range": [1, 1]}}, "y": {"type": "float", "shape": [64]}})";

/// Five steps. In the third, only the simulator, which is OpenCL 1.2, has an error planted in `native_sin`.
void plantDifference(const Cli& cli)
{
    const auto step = [](std::string_view kernel) {
        return fmt::format(R"({{"launch": "{}", "global": [64], "args": ["x", "y"]}})", kernel);
    };
    cli.workspace(R"(
        #define I get_global_id(0)
        kernel void scale(global const float *x, global float *y) { y[I] = 2 * x[I]; }
        kernel void add(global const float *x, global float *y) { y[I] += x[I]; }
        kernel void wave(global const float *x, global float *y) { y[I] = native_sin(y[I]) + (__OPENCL_VERSION__ == 120 && I >= 40 ? 1e-3f : 0); })",
                  fmt::format(R"({}, "steps": [{}, {}, {}, {}, {}])", twoFloats, step("scale"), step("add"),
                              step("wave"), step("add"), step("add")));
}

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

} // namespace

class TestStepping : public QObject
{
    Q_OBJECT

private slots:
    void theDebuggerShowsWhatAKernelPrints()
    {
        SKIP_WITHOUT_SIMULATOR();
        const SimulatingCli cli;
        cli.workspace("kernel void k(int n) {\n printf(\"a\\n\");\n printf(\"n is %d, %s.\\n\", n, \"so\");\n}",
                      R"("steps": [{"launch": "k", "global": [1], "args": [7]}])");
        QCOMPARE(cli.json("debug w.kiln --break 2 --break 3")["output"].toString(), "a\nn is 7, so.\n");
    }

    void findsTheFirstTurnThatOverflows()
    {
        const Cli cli;
        cli.workspace(
            "kernel void grow(global const float *from, global float *to) { int i = get_global_id(0);\n"
            "float harmless = fmin(1 / (from[i] - from[i]), 1);\n"
            "float square = from[i] * from[i];\n"
            "to[i] = square * harmless; }",
            twoFloats + R"(, "steps": [{"repeat": 2, "as": "outer", "steps": [{"repeat": 3, "as": "inner", "steps": [
                          {"launch": "grow", "global": [64], "args": ["x", "y"]}, {"swap": ["x", "y"]}]}]}])");
        const CliResult result = cli.json("run w.kiln --find-nan --stats y");
        QCOMPARE(result.exit, 1);
        const QJsonValue finding = result["findings"][0];
        // 16 to the power of 2^5 is the first number to pass a float's range.
        QCOMPARE(finding["message"].toString(),
                 "y[15] becomes infinite. Work-item 15 makes it here, and line 4 stores it.");
        QCOMPARE(finding["line"].toInt(), 3);
        QCOMPARE(finding["iteration"].toInt(), 4);
        QCOMPARE(finding["counters"].toObject(), QJsonObject({{"outer", 1}, {"inner", 1}}));
        QCOMPARE(result["stats"][0]["inf"].toInt(), 49);
    }

    void aNanThatIsPassedOnIsNotBlamed()
    {
        const Cli cli;
        const auto search = [&](std::string_view formula) {
            cli.workspace(
                fmt::format(
                    "kernel void k(global const float *x, global float *y) {{ int i = get_global_id(0); y[i] = {}; }}",
                    formula),
                R"("buffers": {"x": {"type": "float", "shape": [4], "init": {"values": [1, "nan", -1, 2]}}, "y": {"type": "float", "shape": [4]}},
                             "steps": [{"launch": "k", "global": [4], "args": ["x", "y"]}], "checks": [{"buffer": "x", "expect": {"buffer": "x"}}])");
            return cli.json("run w.kiln --find-nan");
        };
        const CliResult copied = search("x[i]");
        QCOMPARE(copied.summary(), "ok");
        QCOMPARE(copied["diagnostics"][0]["message"].toString(), "x[1] is NaN before any step has run.");
        QVERIFY(copied["checks"][0]["passed"].toBool());

        const CliResult made = search("sqrt(x[i])");
        QCOMPARE(made["findings"][0]["index"].toInt(), 2);
        QCOMPARE(made["findings"][0]["line"].toInt(), 1);
    }

    void infinitiesCanBeAllowed()
    {
        const Cli cli;
        cli.workspace(
            "kernel void far(global float *x) { x[get_global_id(0)] = INFINITY; }\nkernel void gap(global float *x) { "
            "x[3] -= x[4]; }",
            twoFloats
                + R"(, "steps": [{"launch": "far", "global": [64], "args": ["x"]}, {"launch": "gap", "global": [1], "args": ["x"]}])");
        VERIFY_CONTAINS(cli.json("run w.kiln --find-nan").message(),
                        "x[0] becomes infinite. Work-item 0 stores it. In far");
        VERIFY_CONTAINS(cli.json("run w.kiln --find-nan --allow-inf").message(),
                        "x[3] becomes NaN. Work-item 0 makes it. In gap");
    }

    void entersAFunctionOfOneLine()
    {
        SKIP_WITHOUT_SIMULATOR();
        const SimulatingCli cli;
        cli.workspace("float times(float v, int n) { return n * v; }\nkernel void k(global float *x) {\nx[0] = "
                      "times(x[4], 3);\n}",
                      twoFloats + R"(, "steps": [{"launch": "k", "global": [1], "args": ["x"]}])");
        QCOMPARE(stopsOf(cli.json("debug w.kiln"), {"v", "n"}), "k.cl:3\nk.cl:1 v=5 n=3\nk.cl:3\nk.cl:4");
        QCOMPARE(stopsOf(cli.json("debug w.kiln --break 1"), {"v"}), "k.cl:1 v=5");
        VERIFY_CONTAINS(cli.json("debug w.kiln --break 9").summary(), "has no line 9");
    }

    void locatesTheThirdStepOfFive()
    {
        SKIP_WITHOUT_SIMULATOR();
        const SimulatingCli cli;
        plantDifference(cli);
        const CliResult result = cli.json("compare w.kiln --device pocl --device oclgrind");
        QCOMPARE(result.exit, 1);
        QCOMPARE(result["differences"].toArray().size(), 1);
        const QJsonValue difference = result["differences"][0];
        QCOMPARE(difference["step"].toString(), "steps[2]");
        QCOMPARE(difference["buffer"].toString(), "y");
        QCOMPARE(difference["mismatches"].toInt(), 24);
        QCOMPARE(difference["first_index"].toInt(), 40);
        QVERIFY(difference["max_ulp"].toDouble() > 1000);
        QCOMPARE(result["steps"].toArray().size(), 5);
        QVERIFY(result["steps"][1]["median_ns"][0].toDouble() > 0 && result["steps"][1]["median_ns"][1].toDouble() > 0);
        QVERIFY(result["steps"][3]["median_ns"].isNull());

        QCOMPARE(cli.json("compare w.kiln --device pocl --device oclgrind --atol 0.01").summary(), "ok");
        VERIFY_CONTAINS(cli.json("compare w.kiln --device pocl --device pocl").message(),
                        "agree after every step, exactly");
        VERIFY_CONTAINS(cli.json("compare w.kiln --device pocl").summary(), "2 invalid: compare takes --device twice");
    }

    /// Oclgrind's own `print` would show the helper's `i` after the call, and `sum` as 5 a line early.
    void stepsThroughACallAndABarrier()
    {
        SKIP_WITHOUT_SIMULATOR();
        const SimulatingCli cli;
        writeSteppable(cli);
        QCOMPARE(stopsOf(cli.json("debug w.kiln --item 21 --stops 20"), {"i", "sum"}),
                 "k.cl:4\nk.cl:5 i=21\nk.cl:6 i=21 sum=1\nk.h:3\nk.h:4 i=2\nk.cl:6 i=21 sum=1\nk.cl:7 i=21 "
                 "sum=1\nk.cl:8 i=21 sum=1\n"
                 "k.cl:9 i=21 sum=5\nk.cl:10 i=21 sum=5\nk.cl:11 i=21 sum=5");
    }

    void aBreakpointIsForItsFileAndWorkItem()
    {
        SKIP_WITHOUT_SIMULATOR();
        const SimulatingCli cli;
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
        SKIP_WITHOUT_SIMULATOR();
        const SimulatingCli cli;
        writeSteppable(cli);
        const std::vector<std::pair<QString, QString>> watches{{"me", "{at: (5, 2, 3), id: 4000000000}"},
                                                               {"me.at.y*-1.5", "-3"},
                                                               {"x[i+1]", "5"},
                                                               {"*x", "7"},
                                                               {"x", "&x[0]"},
                                                               {"tile[1]", "{10, 12, 14, 16}"},
                                                               {"tile[floor(l/4)][l%4]", "8"},
                                                               {"tile[l/4][l%4]", "8"},
                                                               {"-7/2*10+i/2", "-29"},
                                                               {"i/2.0", "1.5"},
                                                               {"0x10/(i-3?2:5)", "3"},
                                                               {"tile[2]", "The index 2 is outside its 2 elements."},
                                                               {"x[64]", "It lies outside all memory."},
                                                               {"me.size", "A Body has no \"size\"."},
                                                               {"x[i", "A ] is missing."}};
        QString flags;
        for (const auto& watch : watches)
            flags += " --watch " + watch.first;
        const QJsonValue values = cli.json("debug w.kiln --item 3 --break 10 --stops 1" + flags)["stops"][0]["watches"];
        for (qsizetype i = 0; i < std::ssize(watches); ++i)
            QCOMPARE(values[i]["value"].toString(values[i]["error"].toString()), watches[i].second);
    }
};

QTEST_GUILESS_MAIN(TestStepping)
#include "test_stepping.moc"

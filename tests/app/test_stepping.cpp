// The commands that take a run one launch at a time: run --find-nan and compare.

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

} // namespace

class TestStepping : public QObject
{
    Q_OBJECT

private slots:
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
};

QTEST_GUILESS_MAIN(TestStepping)
#include "test_stepping.moc"

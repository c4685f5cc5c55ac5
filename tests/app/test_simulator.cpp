#include "tests/support/cli.h"
#include "tests/support/simulator.h"
#include "tests/support/verify.h"

using namespace kiln::test;

namespace {

/// `body` has its work-item in `i`, and sets `b[i]`.
void writeWorkspace(const SimulatingCli& cli, const std::string& body, const std::string& expected)
{
    cli.workspace(fmt::format("kernel void k(global int *b) {{ int i = get_global_id(0); {} }}", body),
                  fmt::format(R"("buffers": {{"b": {{"type": "int", "shape": [64]}}}},
                                 "steps": [{{"launch": "k", "global": [64], "args": ["b"]}}],
                                 "checks": [{{"buffer": "b", "expect": {{"expr": "{}"}}}}])",
                              expected));
}

} // namespace

/// Valid kernels that Oclgrind alone gets wrong.
class TestSimulator : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase() { SKIP_WITHOUT_SIMULATOR(); }

    void whatOclgrindCannotOptimizeStillRuns_data()
    {
        columns({"body", "expected"});
        row("a loop with a formula",
            {"int s = 0; for (int j = 0; j < i; j++) s += j * j; b[i] = s;", "(i - 1) * i * (2 * i - 1) / 6"});
        row("reversed bits", {"uchar x = i; x = (x >> 1 & 85) | (x & 85) << 1; x = (x >> 2 & 51) | (x & 51) << 2;"
                              "b[i] = (uchar)(x >> 4 | x << 4) >> 7;",
                              "i % 2"});
        row("a switch on two bits", {"switch (i & 3) { case 0: b[i] = 3; break; case 1: b[i] = i; break;"
                                     "case 2: b[i] = i * i; break; case 3: b[i] = 64 / (i + 1); }",
                                     "i % 4 == 0 ? 3 : i % 4 == 1 ? i : i % 4 == 2 ? i * i : floor(64 / (i + 1))"});
    }

    void whatOclgrindCannotOptimizeStillRuns()
    {
        const SimulatingCli cli;
        writeWorkspace(cli, cell("body"), cell("expected"));
        QCOMPARE(cli.json("run w.kiln --device oclgrind:0").summary(), "ok");
    }

    void runsRight_data()
    {
        columns({"body", "expected"});
        row("min with a scalar", {"b[i] = min((int4)(i), 20).w;", "min(i, 20)"});
        row("max with a scalar", {"b[i] = max((uchar16)(i), (uchar)20).sf;", "max(i, 20)"});
        row("clamp with scalars", {"b[i] = clamp((long3)(i), 10L, 20L).z;", "min(max(i, 10), 20)"});
        row("ldexp with a scalar", {"b[i] = ldexp((float4)(i), 2).w;", "4 * i"});
        row("a negative product", {"b[i] = mad_sat((long)i, -7L, 5L);", "5 - 7 * i"});
        row("a saturated product",
            {"b[i] = mad_sat((long2)(i), (long2)(LONG_MIN), (long2)(-1)).y == LONG_MIN;", "i > 0"});
        row("a saturated sum", {"b[i] = add_sat(LONG_MIN, LONG_MIN + i) == LONG_MIN;", "1"});
        row("a saturated difference", {"b[i] = sub_sat((long)i, LONG_MIN) == LONG_MAX;", "1"});
        row("a float's bits", {"b[i] = as_int(bitselect(1.0f, as_float(i), as_float(15))) & 255;", "i % 16"});
        row("a macro in a built-in's place", {"\n#define min(x, y) (x + y)\nb[i] = min(i, 1);", "i + 1"});
        row("joined halves",
            {"int4 v = i; int4 w = (int4)(v.xy, v.zw * 2); b[i] = dot(convert_float4(w), 1);", "6 * i"});
        row("joined fours", {"int4 v = i; int8 w = (int8)(v, v + 1); b[i] = w.s7;", "i + 1"});
        row("sixteen lanes", {"int4 v = i; int16 w = (int16)(v, v, v + 2, v); b[i] = w.hi.s3 + w.sb;", "2 * i + 4"});
    }

    void runsRight()
    {
        const SimulatingCli cli;
        writeWorkspace(cli, cell("body"), cell("expected"));
        QCOMPARE(cli.json("run w.kiln --device oclgrind:0").summary(), "ok");
    }

    void theRepairsBuildAsEveryVersion()
    {
        const SimulatingCli cli;
        cli.write("k.cl", "kernel void k(global int4 *b) { *b = min(*b, 3); }");
        for (const char* version : {"1.0", "1.1", "1.2", "2.0"}) {
            cli.write("w.kiln", fmt::format(R"({{"format": 1, "programs": {{"main": {{"sources": ["k.cl"],
                                                 "options": ["-Werror", "-cl-std=CL{}"]}}}}}})",
                                            version));
            QCOMPARE(version + cli.json("build w.kiln --device oclgrind:0").summary(), version + QString("ok"));
        }
    }

    void aLinkThatEndsItsCompilerIsExplained()
    {
        const SimulatingCli cli;
        const std::string header = "inline int twice(int x) { return 2 * x; }\n";
        cli.write("k.cl", header + "kernel void k() { twice(1); }");
        cli.write("other.cl", header);
        cli.write("w.kiln", R"({"format": 1, "programs": {"main": {"sources": ["k.cl"], "link": ["other"]},
                                                         "other": {"sources": ["other.cl"]}}})");
        VERIFY_CONTAINS(cli.json("build w.kiln --device oclgrind:0").message(), "static inline");
    }
};

QTEST_GUILESS_MAIN(TestSimulator)
#include "test_simulator.moc"

#include "core/model/text.h"
#include "tests/app/importing/samples.h"
#include "tests/support/cli.h"
#include "tests/support/simulator.h"
#include "tests/support/verify.h"

#include <QRegularExpression>

using namespace kiln::test;

namespace {

namespace fs = std::filesystem;

/// The captures are the Intercept Layer's own, from PoCL, without its script and the device's binary.
void copyCapture(const Cli& cli, const char* name)
{
    fs::copy(fs::path(CAPTURES) / name, cli.path("capture"), fs::copy_options::recursive);
}

/// How the imported workspace's run ended, and the buffers that passed.
QString importAndRun(const Cli& cli, const QString& file)
{
    const CliResult imported = cli.json("import " + file + " -o out/w.kiln --force");
    if (imported.exit != 0)
        return imported.summary();
    const CliResult run = cli.json("run out/w.kiln");
    QString summary = run.summary();
    for (const auto& check : run["checks"].toArray())
        summary += check.toObject()["passed"].toBool() ? " " + check.toObject()["buffer"].toString() : "";
    return summary;
}

} // namespace

class TestImport : public QObject
{
    Q_OBJECT

private slots:
    void capturePassesItsChecks()
    {
        const Cli cli;
        copyCapture(cli, "Enqueue_0_tally");
        QCOMPARE(importAndRun(cli, "capture"), "ok in out result");
        const std::string workspace = cli.read("out/w.kiln");
        VERIFY_CONTAINS(workspace, R"("same": "in")");
        VERIFY_CONTAINS(workspace, R"({"tag": -3, "scale": [-0.0, 0.1, 1.5], "near": [7, -9], "u": {"id": -2}})");

        cli.write("capture/buildOptions.txt", "-DBIAS=6 -DUNUSED=${TEXT}\r\n");
        VERIFY_CONTAINS(cli.json("import capture -o out/w.kiln").summary(), "exists already");
        COMPARE_TEXT(cli.read("out/w.kiln"), workspace);
        VERIFY_CONTAINS(importAndRun(cli, "capture"), "1 failed: A check failed.");
    }

    void captureOfSharedMemoryRunsFromSourceAndBinary()
    {
        const Cli cli;
        copyCapture(cli, "Enqueue_1_shift");
        // These the layer keeps from a released kernel.
        cli.write("capture/Local2.txt", "64");
        cli.write("capture/Argument4.bin", "1234");
        QCOMPARE(importAndRun(cli, "capture"), "ok all");
        fs::remove(cli.path("capture/Local2.txt"));
        fs::remove(cli.path("capture/Argument4.bin"));
        // For a program from a binary, PoCL gives the layer an empty source and no types.
        QCOMPARE(cli.json("build out/w.kiln --raw --save-binary capture/DeviceBinary0.bin").summary(), "ok");
        cli.write("capture/kernel.cl", std::string(1, '\0'));
        cli.write("capture/ArgumentDataTypes.txt", "");
        QCOMPARE(importAndRun(cli, "capture"), "ok arg0");
        cli.write("out/w.kiln", kiln::replaced(cli.read("out/w.kiln"), "[0, 0, 128, 62]", "[0, 62]"));
        VERIFY_CONTAINS(cli.json("run out/w.kiln").summary(), "list of the parameter's 4 bytes");
    }

    void damagedCaptureLeavesNothing_data()
    {
        columns({"file", "content", "message"});
        row("sizes", {"worksizes.txt", "8 4\n4\n0 0\n", "worksizes.txt: Its lines must all have"});
        row("value", {"Argument8.bin", "12", "argument 8: gain is a float of 4 bytes, and its argument has 2"});
        row("image", {"Image_MetaData_9.txt", "8 5 1 4 32 0 4306 4277 4337", "Such an image has 160 bytes"});
        row("sampler", {"Sampler10.txt", "CL_SAMPLER_LOD_MIN = 1.00", "Sampler10.txt: Kiln's samplers have no"});
        row("cut", {"Post/Enqueue_0000_Kernel_tally_Arg_2_Buffer_0001.bin", "x", "is cut short"});
        row("position", {"Local99999999999.txt", "4", "at most 4,096 arguments"});
    }

    void damagedCaptureLeavesNothing()
    {
        const Cli cli;
        copyCapture(cli, "Enqueue_0_tally");
        cli.write("capture/" + cell("file"), cell("content"));
        VERIFY_CONTAINS(cli.json("import capture -o out/w.kiln").summary(), cell("message").c_str());
        QVERIFY(!fs::exists(cli.path("out")));
    }

    void simGivesWhatOclgrindPrints()
    {
        SKIP_WITHOUT_SIMULATOR();
        const SimulatingCli cli;
        cli.write("lib/pair.h", "typedef struct { int a; float b; } Pair;");
        cli.write("sim/k.cl", R"(#include "../lib/pair.h"
            kernel void k(global int *out, global const float *ramp, global const uint2 *words, constant Pair *pairs,
                          Pair one, local int *tile, global int *none, global const char *small, uint all) {
                int i = get_global_id(0);
                tile[i % 4] = words[i].y + small[i];
                barrier(CLK_LOCAL_MEM_FENCE);
                out[i] += as_int(ramp[i + 2]) % 1000 + tile[3 - i % 4] + pairs[1].a + one.a + as_int(one.b)
                        + (none ? 1 : 0) + (all >> 28) + get_work_dim();
            })");
        cli.write("sim/k.sim",
                  "# a comment\nk.cl\nk\n8 1 1\n4 1 1\n\n<size=32 fill=7 dump>\n<size=40 range=0.1:1:9.1>\n"
                  "<size=64 hex range=10:2:2e>\n<size=16 int>\n1 2 # the first\n3 4\n<size=8 int> 5 -1\n"
                  "<size=16>\n<null>\n<size=8 range=-4:1:3>\n<size=4 fill=-1>\n");
        QProcess oclgrind;
        oclgrind.setWorkingDirectory(cli.path("sim").c_str());
        oclgrind.start("oclgrind-kernel", {"k.sim"});
        QVERIFY(oclgrind.waitForFinished());
        QString printed;
        for (const auto& match : QRegularExpression(R"(out\[\d\] = (\S+\n))").globalMatch(oclgrind.readAll()))
            printed += match.captured(1);
        QVERIFY2(printed.count('\n') == 8, oclgrind.readAllStandardError());

        QCOMPARE(cli.json("import sim/k.sim -o w.kiln --yes").summary(), "ok");
        fs::remove_all(cli.path("lib"));
        QCOMPARE(cli.json("run w.kiln --save out=out.csv").summary(), "ok");
        COMPARE_TEXT(cli.read("out.csv"), printed.toStdString());
    }

    void kttFileTunes()
    {
        const Cli cli;
        cli.write("k.cl",
                  R"(kernel void k(global float *out, global const int *in, int n, constant float *bias, local int *s) {
                for (int i = get_global_id(0) * PER, end = i + PER; i < end; i++) out[i] = (REAL)n / HALF * i + in[i] + bias[1] + MORE;
            })");
        cli.write("in.bin", std::string(256, '\0'));
        cli.write("t1.json", kttT1);
        QCOMPARE(importAndRun(cli, "t1.json"), "ok the_out");
        const CliResult tuned = cli.json("tune out/w.kiln");
        QCOMPARE(tuned.summary(), "ok");
        QCOMPARE(tuned["results"].toArray().size(), 2);
    }

    void kernelTunerFileRuns()
    {
        const Cli cli;
        cli.write(
            "k.cl",
            "kernel void k(global float *out) { out[get_global_id(0)] = grid_size_x * 100 + get_local_size(0); }");
        cli.write("t1.json", kernelTunerT1);
        VERIFY_CONTAINS(cli.text("import t1.json -o w.kiln").errors, "The key \"Condtions\" is unknown");
        QCOMPARE(cli.json("run w.kiln --save out=out.csv").summary(), "ok");
        COMPARE_TEXT(cli.read("out.csv"), repeated("308\n", 24) + "0\n");
    }
};

QTEST_GUILESS_MAIN(TestImport)
#include "test_import.moc"

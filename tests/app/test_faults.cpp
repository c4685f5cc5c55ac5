#include "tests/support/cli.h"
#include "tests/support/verify.h"

using namespace kiln::test;
namespace fs = std::filesystem;

namespace {

const std::string kernels = R"(
kernel void good(global int *out) { out[0] = 0; }
kernel void last(global int *out) { out[1] = 0; }
kernel void stray(global int *out) { out[1L << 42] = 1; }
kernel void peek(global int *out) { out[0] = out[-(1L << 42)]; }
kernel void spin(volatile global int *out) { while (out[0] == 0) {} }
kernel void ready(global int *out) { printf("ready\n"); }
kernel void hoard(global int *out) { volatile local int all[1 << 24]; all[out[0]] = 1; out[1] = all[out[2]]; }
)";

void launch(const Cli& cli, const QString& names)
{
    QStringList steps;
    for (const QString& name : names.split(' '))
        steps << QString(R"({"launch": "%1", "global": [1], "args": ["out"]})").arg(name);
    cli.workspace(kernels, fmt::format(R"("buffers": {{"out": {{"type": "int", "shape": [4]}}}}, "steps": [{}])",
                                       steps.join(',').toStdString()));
}

/// The live processes whose working folder is this Cli's.
int processCount(const Cli& cli)
{
    int count = 0;
    for (const auto& entry : fs::directory_iterator("/proc")) {
        std::error_code gone;
        count += fs::read_symlink(entry.path() / "cwd", gone) == cli.path() ? 1 : 0;
    }
    return count;
}

} // namespace

class TestFaults : public QObject
{
    Q_OBJECT

private slots:
    /// Fills the driver's cache, so that a busy machine does not spend a time limit on compiling.
    void initTestCase()
    {
        const Cli cli;
        launch(cli, "good");
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
    }

    void namesTheKernelAtFault_data()
    {
        columns({"flags", "summary"});
        row("stray", {"", "4 crashed: steps[0]: The kernel stray crashed (segmentation fault"});
        row("good peek last", {"", "4 crashed: steps[1]: The kernel peek crashed"});
        row("good last stray", {"", "4 crashed: steps[2]: The kernel stray crashed"});
        row("good spin last", {"--timeout 4", "4 timeout: steps[1]: The kernel spin was still running"});
        row("good hoard", {"", "2 invalid: steps[1].launch: hoard needs 64 MiB of local memory"});
    }
    void namesTheKernelAtFault()
    {
        QFETCH(QString, flags);
        QFETCH(QString, summary);
        const Cli cli;
        launch(cli, QTest::currentDataTag());
        VERIFY_CONTAINS(cli.json("run w.kiln " + flags).summary(), summary);
        QCOMPARE(processCount(cli), 0);
        QVERIFY(fs::is_empty(cli.path("tmp")));
    }

    void tooManyGroupsAreRefused()
    {
        const Cli cli;
        cli.workspace(kernels,
                      R"("steps": [{"launch": "good", "global": [65536, 65536], "local": [1, 1], "args": [null]}])");
        VERIFY_CONTAINS(cli.json("run w.kiln").summary(),
                        "2 invalid: steps[0].global: The launch has at least 4,294,967,296");
    }

    void outputBeforeACrashIsShownOnce()
    {
        const Cli cli;
        launch(cli, "ready stray");
        QCOMPARE(cli.json("run w.kiln")["output"].toString(), "ready\n");
    }

    void noHelperOutlivesAKilledCli()
    {
        const Cli cli;
        launch(cli, "ready spin");
        QProcess process;
        cli.start(process, "run w.kiln");
        QVERIFY(process.waitForReadyRead(60'000));
        QCOMPARE(processCount(cli), 3);
        process.kill();
        QVERIFY(process.waitForFinished());
        QTRY_COMPARE_WITH_TIMEOUT(processCount(cli), 0, 30'000);
    }

    void withNoDeviceItSaysWhatToInstall()
    {
        Cli cli;
        launch(cli, "good");
        cli.environment.insert("POCL_DEVICES", "none");
        VERIFY_CONTAINS(cli.json("run w.kiln").message(), "has no devices");
        cli.environment.insert("OCL_ICD_VENDORS", cli.path("tmp").c_str());
        for (const char* command : {"devices", "build k.cl", "run w.kiln"}) {
            const CliResult result = cli.json(command);
            QCOMPARE(result.exit, 2);
            VERIFY_CONTAINS(result.message(), "pocl-opencl-icd");
        }
    }

    void brokenDriversHideNoOther()
    {
        Cli cli;
        launch(cli, "good");
        cli.write("vendors/a.icd", CRASHING_DRIVER "\n");
        cli.write("vendors/b.icd", "libabsent.so\n");
        cli.write("vendors/c.icd", "");
        fs::copy("/etc/OpenCL/vendors/pocl.icd", cli.path("vendors"));
        fs::create_symlink(cli.json("devices --cpus")["platforms"][0]["library"].toString().toStdString(),
                           cli.path("alias.so"));
        cli.write("vendors/twice.icd", cli.path("alias.so").string()); // one driver under two names is listed once
        cli.environment.insert("OCL_ICD_VENDORS", cli.path("vendors").c_str());
        const CliResult devices = cli.json("devices");
        QCOMPARE(devices.summary(), "ok");
        QCOMPARE(devices["platforms"].toArray().size(), 1);
        VERIFY_CONTAINS(devices["diagnostics"][0]["message"].toString(), "crashed while loading");
        VERIFY_CONTAINS(devices["diagnostics"][1]["message"].toString(), "libabsent.so");
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
    }

    void theDriverStandsInForLibclang_data()
    {
        columns({"script", "cause"});
        row("crash", {"kill -SEGV $$", "segmentation fault"});
        row("hang", {"sleep 1000", "no answer"});
    }
    void theDriverStandsInForLibclang()
    {
        QFETCH(QString, cause);
        Cli cli;
        const fs::path programs = fs::path(cli.program.toStdString()).parent_path();
        fs::permissions(cli.write("bin/kiln-lang", "#!/bin/sh\n" + cell("script")), fs::perms::owner_all);
        fs::copy(programs / "kiln-cli", cli.path("bin"));
        fs::create_symlink(programs / "kiln-worker", cli.path("bin/kiln-worker"));
        cli.program = cli.path("bin/kiln-cli").c_str();
        cli.workspace(
            "typedef float real; kernel void k(int a, real b, global float *out) { out[0] = a + b; }",
            R"("buffers": {"out": {"type": "float", "shape": [1]}}, "checks": [{"buffer": "out", "expect": {"fill": 2.5}}],
               "steps": [{"launch": "k", "global": [1], "args": {"a": 2, "b": {"type": "float", "value": 0.5}, "out": "out"}}])");
        const CliResult result = cli.json("run w.kiln");
        QCOMPARE(result.summary(), "ok");
        VERIFY_CONTAINS(result["diagnostics"][0]["message"].toString(), cause);
    }

    void aHungCompilerLeavesNothingBehind()
    {
        std::string source = "#define M0 ;\n";
        for (int i = 1; i <= 40; ++i)
            source += fmt::format("#define M{0} M{1} M{1}\n", i, i - 1);
        const Cli cli;
        cli.write("k.cl", source + "kernel void k() { M40 }");
        VERIFY_CONTAINS(cli.json("build k.cl --timeout 1").summary(), "4 timeout: The compiler of");
        QVERIFY(fs::is_empty(cli.path("tmp")));
    }

    /// A worker can be killed at any moment, also halfway through clearing up.
    void whatAKilledBuildLeftIsRemoved()
    {
        const Cli cli;
        launch(cli, "good");
        const fs::path temporary = cli.environment.value("TMPDIR").toStdString();
        fs::create_directories(temporary / "kiln-build-halved/kiln-tree/home");
        fs::create_directories(temporary / "kiln-build-justmade");
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
        QVERIFY(fs::is_empty(temporary));
    }
};

QTEST_GUILESS_MAIN(TestFaults)
#include "test_faults.moc"

// What differs between drivers: their clocks, their linkers, and the optional features that Kiln must drive rightly.
#include "tests/support/cli.h"
#include "tests/support/simulator.h"
#include "tests/support/verify.h"

using namespace kiln::test;
namespace fs = std::filesystem;

namespace {

struct Rusticl : Cli
{
    Rusticl()
    {
        environment.insert("OCL_ICD_VENDORS", "rusticl.icd");
        environment.insert("RUSTICL_ENABLE", "llvmpipe");
        environment.insert("MESA_SHADER_CACHE_DIR", path("mesa").c_str());
    }
};

/// PoCL behind tests/support/faulty_layer.cpp.
struct Layered : Cli
{
    Layered() { environment.insert("OPENCL_LAYERS", FAULTY_LAYER); }
};

/// Sees every driver of the machine, or those that the test's own environment names.
struct AnyDriver : Cli
{
    AnyDriver() { environment.insert("OCL_ICD_VENDORS", qEnvironmentVariable("OCL_ICD_VENDORS")); }

    /// " --device ID" for each device on which a property is neither 0 nor false.
    QStringList devicesWith(const char* property) const
    {
        QStringList flags;
        for (const auto& platform : json("devices")["platforms"].toArray()) {
            for (const auto& entry : platform.toObject()["devices"].toArray()) {
                const QJsonValue device = entry;
                if (device["properties"][property].toVariant().toBool() && device["type"] != "simulator")
                    flags << " --device " + device["id"].toString();
            }
        }
        return flags;
    }
};

/// A kernel that prints once and adds 1 to each element, after work that grows with TURNS.
void writeAdder(const Cli& cli)
{
    cli.workspace(R"(kernel void k(global int *out, int turns) {
            float x = 2 + out[get_global_id(0)];
            for (int i = 0; i < turns; i++) x = sqrt(x * x + 1);
            out[get_global_id(0)] += x > 1;
            if (get_global_id(0) == 0 && out[0] == 1) printf("once\n"); })",
                  R"("params": {"TURNS": 2000}, "tune": {"space": {"TURNS": [20, 2000]}},
        "buffers": {"out": {"type": "int", "shape": [1024]}},
        "steps": [{"repeat": 2, "steps": [{"launch": "k", "global": [1024], "local": [64], "args": ["out", "TURNS"]}]}],
        "checks": [{"buffer": "out", "expect": {"fill": 2}}])");
}

void writeWithOptions(const Cli& cli, std::string_view source, std::string_view options, std::string_view members)
{
    cli.write("k.cl", source);
    cli.write("w.kiln",
              fmt::format(R"({{"format": 1, "programs": {{"main": {{"sources": ["k.cl"], "options": "{}"}}}}, {}}})",
                          options, members));
}

/// Holds the run's kernel events against the host's spans, which no driver's clock touches.
void verifyHostTimedRun(const Cli& cli)
{
    const CliResult run = cli.json("run w.kiln");
    QCOMPARE(run.summary(), "ok");
    QCOMPARE(run["clock"].toString(), "host");
    QCOMPARE(run["output"].toString(), "once\n");
    VERIFY_CONTAINS(run.out, "reports false event times");
    const QJsonArray spans = run["host"].toArray();
    int launches = 0;
    for (const QJsonValue event : run["events"].toArray()) {
        const auto isWaitedThrough = [&](const QJsonValue& span) {
            return span["kind"] == "wait" && event["start_ns"].toDouble() <= span["start_ns"].toDouble()
                && span["start_ns"].toDouble() < event["end_ns"].toDouble()
                && event["end_ns"].toDouble() <= span["end_ns"].toDouble();
        };
        launches += event["kind"] == "kernel" && std::any_of(spans.begin(), spans.end(), isWaitedThrough) ? 1 : 0;
    }
    QCOMPARE(launches, 2);
}

} // namespace

class TestDrivers : public QObject
{
    Q_OBJECT

private slots:
    void aTrueClockIsBelieved()
    {
        const Layered cli;
        writeAdder(cli);
        for (const char* command : {"run w.kiln", "bench w.kiln"}) {
            const CliResult result = cli.json(command);
            QCOMPARE(result.summary(), "ok");
            QCOMPARE(result["clock"].toString(), "device");
        }
    }

    void aFalseClockIsFoundOut_data()
    {
        columns({"fault"});
        for (const char* fault : {"slow", "fast", "instant", "missing"})
            row(fault, {fault});
    }

    void aFalseClockIsFoundOut()
    {
        Layered cli;
        cli.environment.insert("KILN_TEST_CLOCK", cell("fault").c_str());
        writeAdder(cli);
        verifyHostTimedRun(cli);
        const CliResult tuned = cli.json("tune w.kiln --workers 1");
        QCOMPARE(tuned["untuned"]["clock"].toString(), "host");
        QCOMPARE(tuned["best"]["params"]["TURNS"].toInt(), 20);
    }

    void rusticlIsTimedOnTheHost()
    {
        const Rusticl cli;
        writeAdder(cli);
        const CliResult bench = cli.json("bench w.kiln");
        QCOMPARE(bench.summary(), "ok");
        if (!bench["driver_version"].toString().startsWith("22."))
            QSKIP("Only Mesa 22's clock is known to be false.");
        fs::remove_all(cli.path("mesa"));
        verifyHostTimedRun(cli);
        QCOMPARE(bench["clock"].toString(), "host");
        QVERIFY(bench["kernels"][0]["median_ns"].toDouble() > bench["launch_latency_ns"].toDouble());
        VERIFY_CONTAINS(cli.text("sweep w.kiln --over TURNS=20").errors, "reports false event times");
        const CliResult compared = cli.json("compare w.kiln --device rusticl --device rusticl");
        QCOMPARE(compared.summary(), "ok");
        VERIFY_CONTAINS(compared.out, "reports false event times");

        // A baseline with the false clock's times must not make every kernel slower.
        cli.write("old.json", QString(bench.out).replace(R"("clock":"host",)", "").toStdString());
        QCOMPARE(cli.json("bench w.kiln --baseline old.json")["kernels"][0]["verdict"].toString(), "unclear");
    }

    void aCudaDoubleIsAFeatureThatRusticlLacks()
    {
        const Rusticl cli;
        cli.write("k.cu", "__global__ void k(float *out) {\n *out *= 0.1; }");
        const CliResult result = cli.json("run k.cu");
        QCOMPARE(result.exit, 2);
        VERIFY_CONTAINS(result.message(), "k.cu:2: The program uses double");
    }

    void aLoopThatLlvmpipeCutsShortFailsTheRun_data()
    {
        columns({"source"});
        row("at the end", {"kernel void k(global uint *out, int n) { LOOP }"});
        row("at a return", {"kernel void k(global uint *out, int n) { LOOP if (n > 0) return; *out = 0; }"});
        row("in a macro",
            {"#define MAKE(name) kernel void name(global uint *out, int n) { /* } */ \\\n { LOOP } }\nMAKE(k)"});
    }

    void aLoopThatLlvmpipeCutsShortFailsTheRun()
    {
        const Rusticl cli;
        cli.workspace("#define LOOP for (uint i = 0, x = 0; i < n; i++) *out += (x = x * x + 1) != 77;\n"
                          + cell("source"),
                      R"("params": {"N": 60000}, "buffers": {"out": {"type": "uint", "shape": [1]}},
            "steps": [{"launch": "k", "global": [1], "args": ["out", "N"]}], "checks": [{"buffer": "out", "expect": {"fill": "N"}}])");
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
        // Mesa 25 runs this loop to its end, which the check proves.
        const CliResult result = cli.json("run w.kiln --set N=70000");
        if (result.exit != 0)
            VERIFY_CONTAINS(result.summary(), "1 failed: The driver cut the loops of work-item 0 short");
        else
            QCOMPARE(result["checks"][0]["passed"], true);
    }

    void unlistedProgramScopeVariablesStartAfresh()
    {
        SKIP_WITHOUT_SIMULATOR();
        const SimulatingCli cli;
        writeWithOptions(cli, "global int tally = 40; kernel void k(global int *out) { *out = tally += 2; }",
                         "-cl-std=CL2.0", R"("params": {"P": 0}, "buffers": {"out": {"type": "int", "shape": [1]}},
            "steps": [{"launch": "k", "global": [1], "args": ["out"]}], "checks": [{"buffer": "out", "expect": {"fill": 42}}])");
        QCOMPARE(cli.json("sweep w.kiln --over P=1,2 --device oclgrind").summary(), "ok");
    }

    void rusticlHasCeilings()
    {
        const CliResult peak = Rusticl().json("peak");
        QCOMPARE(peak.summary(), "ok");
        QVERIFY(peak["bandwidth_gbps"].toDouble() > 0 && peak["fp32_gflops"].toDouble() > 0);
    }

    void theExamplesRunOnRusticl()
    {
        const Rusticl cli;
        for (const fs::path& folder : fs::directory_iterator(EXAMPLES)) {
            const fs::path workspace = folder / folder.filename().concat(".kiln");
            if (!fs::exists(workspace))
                continue;
            const CliResult result = cli.json(QString("run \"%1\"").arg(workspace.c_str()));
            QVERIFY2(result.exit == 0 || result.message().contains("has no shared virtual memory"),
                     qPrintable(workspace.c_str() + result.summary()));
        }
    }

    void linkedProgramsKeepTheirOwnMacrosOnRusticl()
    {
        const Rusticl cli;
        cli.write("k.cl", "#include \"f.h\"\n#define OWN 1\nkernel void k(global int *out) { *out = 100 * N + f(); }");
        cli.write("f.cl", "#include \"f.h\"\n#ifndef OWN\n#define OWN 3\n#endif\nint f(void) { return 10 * N + OWN; }");
        cli.write("f.h", "int f(void);");
        cli.write("w.kiln", R"({"format": 1, "programs": {
            "main": {"sources": ["k.cl"], "defines": {"N": "1"}, "link": ["library"]},
            "library": {"sources": ["f.cl"], "defines": {"N": "2"}}},
            "buffers": {"out": {"type": "int", "shape": [1]}}, "steps": [{"launch": "k", "global": [1], "args": ["out"]}],
            "checks": [{"buffer": "out", "expect": {"fill": 123}}]})");
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
        cli.write("f.h", "#pragma once\nint f(void);\nenum { Shared = N };");
        const CliResult shared = cli.json("run w.kiln");
        QVERIFY2(shared.exit == 0 || shared.out.contains("define differently"), qPrintable(shared.summary()));
    }

    void sharedVirtualMemoryIsUsedAsSpecified()
    {
        const Layered cli;
        cli.workspace(R"(typedef struct { global int *to; } Link;
            kernel void point(global Link *link, global int *far) { link->to = far; }
            kernel void follow(global const Link *link, global int *out) { out[0] += link->to[3]; })",
                      R"("buffers": {"link": {"type": "Link", "shape": [1], "memory": "svm"},
                "far": {"type": "int", "shape": [8], "memory": "svm", "init": {"expr": "10 * i"}},
                "part": {"parent": "far", "offset": 5, "shape": [2]}, "back": {"parent": "far", "offset": 1, "shape": [2]},
                "out": {"type": "int", "shape": [2]}},
            "steps": [{"copy": "part", "to": "out"}, {"launch": "point", "global": [1], "args": ["link", "far"]},
                      {"launch": "follow", "global": [1], "args": ["link", "out"]}, {"copy": "out", "to": "back"}],
            "checks": [{"buffer": "far", "expect": {"values": [0, 80, 60, 30, 40, 50, 60, 70]}}])");
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
    }

    void programScopeVariablesStartAfresh()
    {
        const AnyDriver cli;
        const QStringList devices = cli.devicesWith("CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE");
        if (devices.isEmpty())
            QSKIP("No device has program-scope variables.");
        writeWithOptions(cli, R"(global int tally;
            kernel void bump(int unused) { static global int step; tally += 21 + step++; }
            kernel void report(global int *out) { *out = tally; })",
                         "-cl-std=CL3.0", R"("params": {"P": 0}, "tune": {"space": {"P": [0, 1, 2]}},
            "buffers": {"out": {"type": "int", "shape": [1]}},
            "steps": [{"repeat": 2, "steps": [{"launch": "bump", "global": [1], "args": ["P"]}]},
                      {"launch": "report", "global": [1], "args": ["out"]}],
            "checks": [{"buffer": "out", "expect": {"fill": 43}}])");
        for (const QString& device : devices) {
            for (const char* command : {"run w.kiln", "bench w.kiln --baseline w.kiln", "sweep w.kiln --over P=1,2"}) {
                const CliResult result = cli.json(command + device);
                QVERIFY2(result.exit == 0 || result.message().startsWith("Slower"), qPrintable(result.summary()));
            }
            const QJsonArray variants = cli.json("tune w.kiln --workers 1" + device)["results"].toArray();
            QCOMPARE(variants.size(), 3);
            for (const QJsonValue variant : variants)
                QCOMPARE(variant["message"].toString(), "");
        }
    }

    void nonUniformGroupsRunWhereTheBuildAllowsThem()
    {
        const AnyDriver cli;
        const QStringList devices = cli.devicesWith("CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT");
        if (devices.isEmpty())
            QSKIP("No device has non-uniform work-groups.");
        const auto run = [&](std::string_view options, const QString& device) {
            writeWithOptions(cli, "kernel void k(global int *out) { out[get_global_id(0)] = get_local_size(0); }",
                             options,
                             R"("buffers": {"out": {"type": "int", "shape": [6]}},
                "steps": [{"launch": "k", "global": [6], "local": [4], "args": ["out"]}],
                "checks": [{"buffer": "out", "expect": {"values": [4, 4, 4, 4, 2, 2]}}])");
            return cli.json("run w.kiln" + device).summary();
        };
        for (const QString& device : devices) {
            QCOMPARE(run("-cl-std=CL3.0", device), "ok");
            VERIFY_CONTAINS(run("-cl-std=CL1.2", device), "Or build with -cl-std=CL2.0");
            VERIFY_CONTAINS(run("-cl-std=CL3.0 -cl-uniform-work-group-size", device), "not a multiple");
        }
    }
};

QTEST_GUILESS_MAIN(TestDrivers)
#include "test_drivers.moc"

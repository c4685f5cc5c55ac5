#include "tests/support/cli.h"
#include "tests/support/simulator.h"
#include "tests/support/verify.h"

using namespace kiln::test;

namespace {

const std::string scale = "kernel void scale(float a, global float *out, int n) { out[get_global_id(0)] = a * n; }";

QStringList deviceIds(const CliResult& result)
{
    QStringList ids;
    for (const QJsonValue platform : result["platforms"].toArray()) {
        for (const QJsonValue device : platform["devices"].toArray())
            ids << device["id"].toString();
    }
    return ids;
}

} // namespace

class TestCommands : public QObject
{
    Q_OBJECT

private slots:
    void printsHelpAndVersion()
    {
        const Cli cli;
        VERIFY_CONTAINS(cli.text("run --help").out, "--save");
        QCOMPARE(cli.text("--help").exit, 0);
        QVERIFY(cli.text("--version").out.startsWith("kiln-cli "));
    }

    void badUsageIsOneObject_data()
    {
        columns({"message"});
        row("--timeout 1", {"--timeout"});
        row("rnu k.cl", {"Did you mean \"run\"?"});
        row("run", {"FILE"});
        row("run k.cl --frob", {"--frob"});
        row("run k.cl --timeout soon", {"--timeout"});
        row("run k.cl --timeout -1", {"--timeout"});
        row("run none.cl", {"none.cl"});
        row("run tmp", {"folder"});
        row("run k.cl --device abacus", {"pocl:0"});
        row("run k.cl --kernel scael", {"Did you mean \"scale\"?"});
        row("run k.cl --set N", {"NAME=VALUE"});
        row("run k.cl --set M=1", {"no param \"M\""});
        row("run w.kiln --set TIEL=1", {"Did you mean \"TILE\"?"});
        row("run k.cl --stats ot", {"Did you mean \"out\"?"});
        row("run k.cl --save out=o.docx", {".npy"});
        row("run k.cl --save out=none/o.npy", {"Cannot write"});
        row("run empty.cl", {"no kernel"});
        row("run empty.kiln", {"Line 1"});
        row("new k.cl -o w.kiln", {"--force"});
        row("build huge.cl", {"limit of 16 MiB"});
        row("build includes-huge.cl", {"limit of 16 MiB"});
        row("run huge.kiln", {"limit of 64 MiB"});
    }
    void badUsageIsOneObject()
    {
        QFETCH(QString, message);
        const Cli cli;
        cli.workspace(scale, R"("params": {"TILE": 1})");
        cli.write("empty.cl", "");
        cli.write("empty.kiln", "");
        cli.write("includes-huge.cl", "#include \"huge.h\"");
        std::filesystem::resize_file(cli.write("huge.h", ""), 16 << 20);
        std::filesystem::resize_file(cli.write("huge.cl", ""), (16 << 20) + 1);
        std::filesystem::resize_file(cli.write("huge.kiln", ""), (64 << 20) + 1);
        const CliResult result = cli.json(QTest::currentDataTag());
        VERIFY_CONTAINS(result.summary(), "2 invalid: ");
        VERIFY_CONTAINS(result.message(), message);
        QVERIFY(result["diagnostics"].isArray());
    }

    void listsAndFiltersDevices()
    {
        Cli cli;
        const QJsonValue device = cli.json("devices")["platforms"][0]["devices"][0];
        QCOMPARE(device["type"].toString(), "cpu");
        QCOMPARE(device["properties"]["CL_DEVICE_NAME"], device["name"]);
        QCOMPARE(device["properties"]["CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS"].toInt(), 3);
        QCOMPARE(deviceIds(cli.json("devices --cpus --extension cl_khr_fp64")), QStringList{"pocl:0"});
        QCOMPARE(deviceIds(cli.json("devices --gpus")), QStringList());
        QCOMPARE(deviceIds(cli.json("devices --extension cl_khr_fp")), QStringList());
        VERIFY_CONTAINS(cli.text("devices --all").out, "CL_DEVICE_LOCAL_MEM_SIZE");
        cli.environment.remove("OCL_ICD_VENDORS");
        QCOMPARE(deviceIds(cli.json("devices")).contains("oclgrind:0"), hasSimulator());
    }

    void buildListsKernelsInSourceOrder()
    {
        const Cli cli;
        cli.write("my headers/t.h", "typedef T real;");
        cli.write(
            "src/k.cl",
            "#include <t.h>\nkernel void z(real step, local real *b, constant int2 *c) {}\nkernel void normalize() {}");
        const CliResult result = cli.json(R"(build -DT=double -I "my headers" src/k.cl --options "-cl-mad-enable -w")");
        QCOMPARE(result.summary(), "ok");
        QStringList arguments;
        for (const QJsonValue argument : result["kernels"][0]["args"].toArray())
            arguments << argument["space"].toString() + " " + argument["type"].toString() + " "
                             + argument["name"].toString();
        QCOMPARE(arguments.join(", "), "private double step, local double* b, constant int2* c");
        QCOMPARE(result["kernels"][1]["name"].toString(), "normalize");
    }

    void buildErrorsNameTheirPlace_data()
    {
        columns({"second", "place"});
        row("second source", {"\n\nkernel void k() { oops; }", "b.cl:3:19"});
        row("Windows text", {"\xef\xbb\xbf// é\r\nkernel void k() { oops; }\r\n", "b.cl:2:19"});
        row("header", {"#include \"inc/h.h\"", "h.h:2:1"});
        row("macro", {"kernel void k() {\n  BAD; }", "b.cl:2:3"});
        row("end of the file", {"kernel void k() {\n", "b.cl:1:18"});
    }
    void buildErrorsNameTheirPlace()
    {
        Cli cli;
        cli.environment.remove("OCL_ICD_VENDORS");
        cli.write("a.cl", "// no line end");
        cli.write("b.cl", cell("second"));
        cli.write("inc/h.h", "\noops x;");
        cli.write("w.kiln",
                  R"({"format": 1, "programs": {"p": {"sources": ["a.cl", "b.cl"], "defines": {"BAD": "oops"}}}})");
        for (const QString device : {"pocl", "oclgrind"}) {
            if (device == "oclgrind")
                SKIP_WITHOUT_SIMULATOR();
            const CliResult result = cli.json("run w.kiln --device " + device);
            VERIFY_CONTAINS(result.summary(), "3 build_error: ");
            const QJsonValue first = result["diagnostics"][0];
            QCOMPARE(first["severity"].toString(), "error");
            QTEST(QString("%1:%2:%3")
                      .arg(first["file"].toString().section('/', -1))
                      .arg(first["line"].toInt())
                      .arg(first["column"].toInt()),
                  "place");
        }
    }

    void otherBuildFailuresAreExplained()
    {
        const Cli cli;
        cli.write("k.cl", "int absent(int); kernel void k(global int *p) { *p = absent(1); }");
        VERIFY_CONTAINS(cli.json("build k.cl").summary(), "3 build_error: The build failed: k.cl:1: 'absent' is used");
        VERIFY_CONTAINS(cli.json("build k.cl --options -frob").summary(), "-frob");
    }

    void newWritesAWorkspaceThatRuns()
    {
        const Cli cli;
        cli.write("inc/t.h", "#define TWICE(x) (2 * (x))");
        cli.write("src/k.cl", "#include \"t.h\"\n" + scale
                                  + "kernel void second(global T *out) { out[get_global_id(0)] = TWICE(4); }");
        cli.write("spaces/keep", "");
        const QString command = "new src/k.cl --kernel second -D T=short -I inc -o spaces/w.kiln";
        QCOMPARE(cli.json(command).summary(), "ok");
        VERIFY_CONTAINS(cli.read("spaces/w.kiln"), R"("sources": ["../src/k.cl"])");
        QCOMPARE(cli.json("run spaces/w.kiln --stats out")["stats"][0]["min"].toInt(), 8);
        QCOMPARE(cli.json(command).summary(), "ok"); // nothing would be lost
        QCOMPARE(cli.json(command + " --set N=8").exit, 2);
        QCOMPARE(cli.json(command + " --set N=8 --force").exit, 0);
    }

    void aBareFileRunsAndShowsItsGuesses()
    {
        const Cli cli;
        cli.write("k.cl", scale);
        const CliResult result = cli.json("run k.cl --set N=100 --stats out");
        QCOMPARE(result["guessed"].toBool(), true);
        QCOMPARE(result["stats"][0]["mean"].toDouble(), 200.0);
        const QString text = cli.text("run k.cl").out;
        VERIFY_CONTAINS(text, "GUESSED");
        VERIFY_CONTAINS(text, "2048 2048");
    }
};

QTEST_GUILESS_MAIN(TestCommands)
#include "test_commands.moc"

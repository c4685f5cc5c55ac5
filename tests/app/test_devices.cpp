#include "tests/support/cli.h"
#include "tests/support/simulator.h"
#include "tests/support/verify.h"

#include <QRegularExpression>

using namespace kiln::test;
namespace fs = std::filesystem;

namespace {

/// As clinfo --raw prints it; `like` says whether a number is hexadecimal there.
QString inClinfosWords(const QJsonValue& value, const QString& like)
{
    if (value.isBool())
        return value.toBool() ? "CL_TRUE" : "CL_FALSE";
    if (value.isDouble())
        return like.startsWith("0x") ? "0x" + QString::number(value.toInteger(), 16)
                                     : QString::number(value.toInteger());
    if (!value.isArray())
        return value.isString() ? value.toString().simplified() : value.isNull() ? "<failed>" : "<absent>";
    QStringList parts;
    for (const auto& part : value.toArray())
        parts << inClinfosWords(part, like);
    return parts.join(' ');
}

QString idsOf(const CliResult& result)
{
    QStringList ids;
    for (const auto& platform : result["platforms"].toArray()) {
        for (const auto& device : platform.toObject()["devices"].toArray())
            ids << device.toObject()["id"].toString();
    }
    return result.exit == 0 ? ids.join(' ') : result.summary();
}

/// With PoCL, and Oclgrind if it is installed.
class TwoDevices : public Cli
{
public:
    TwoDevices()
    {
        fs::create_directory(path("vendors"));
        if (hasSimulator())
            write("vendors/simulator.icd", oclgrindLibrary);
        fs::copy("/etc/OpenCL/vendors/pocl.icd", path("vendors"));
        environment.insert("OCL_ICD_VENDORS", path("vendors").c_str());
    }
};

} // namespace

class TestDevices : public QObject
{
    Q_OBJECT

private slots:
    void knowsAllThatClinfoReads_data()
    {
        columns({"driver"});
        if (qEnvironmentVariableIsSet("KILN_TEST_DEVICE"))
            return row("chosen", {qEnvironmentVariable("OCL_ICD_VENDORS")});
        row("PoCL", {"pocl.icd"});
        row("Oclgrind", {oclgrindLibrary});
    }
    void knowsAllThatClinfoReads()
    {
        if (cell("driver") == oclgrindLibrary)
            SKIP_WITHOUT_SIMULATOR();
        Cli cli;
        cli.environment.insert("OCL_ICD_VENDORS", cell("driver").c_str());
        cli.environment.insert("POCL_MEMORY_LIMIT", "1"); // else it follows the memory that is free
        const QJsonValue platform = cli.json("devices")["platforms"][0];
        QJsonObject properties = platform["devices"][0]["properties"].toObject();
        for (const QString& name : platform["properties"].toObject().keys())
            properties[name] = platform["properties"][name];

        cli.program = "clinfo";
        const QRegularExpression pattern(R"(^(?:\[\w+/[*0]\])? +(CL_\w+) *(.*)$)", QRegularExpression::MultilineOption);
        QStringList differences;
        int count = 0;
        for (const QRegularExpressionMatch& line : pattern.globalMatch(cli.text("--raw").out)) {
            const QString theirs = line.captured(2).simplified();
            const QString ours = inClinfosWords(std::as_const(properties)[line.captured(1)], theirs);
            const bool hasNoValue =
                theirs.startsWith('<') // the query failed
                || theirs.contains("CL_UNKNOWN_FP_ATOMIC_BIT") // Debian 13's clinfo garbles these flags
                || (line.captured(1) == "CL_DEVICE_LUID_KHR" && !properties["CL_DEVICE_LUID_VALID_KHR"].toBool());
            if (hasNoValue ? ours == "<absent>" : ours != theirs)
                differences << QString("%1: %2, not %3").arg(line.captured(1), ours, line.captured(2));
            ++count;
        }
        QVERIFY2(differences.isEmpty(), qPrintable(differences.join('\n')));
        QVERIFY(count > 60);
        qInfo("%d lines agree on %s", count, qPrintable(platform["devices"][0]["name"].toString()));
    }

    void filters_data()
    {
        columns({"ids"});
        row("", {"pocl:0 oclgrind:0"});
        row("--cpus", {"pocl:0"});
        row("--gpus", {""});
        row("--keyword nothing,SIMUL", {"oclgrind:0"});
        row("--extension cl_khr_fp64 --extension __opencl_c_images", {"pocl:0"});
        row("--extension fp64", {"pocl:0 oclgrind:0"});
        row("--extension cl_khr_fp", {""});
    }
    void filters()
    {
        if (cell("ids").ends_with("oclgrind:0"))
            SKIP_WITHOUT_SIMULATOR();
        COMPARE_TEXT(idsOf(TwoDevices().json(QString("devices ") + QTest::currentDataTag())).toStdString(),
                     cell("ids"));
    }

    void anExportIsComparedAsTheDeviceWouldBe()
    {
        SKIP_WITHOUT_SIMULATOR();
        const TwoDevices cli;
        const CliResult direct = cli.json("devices --differences");
        QVERIFY(direct["differences"].toArray().size() > 20);
        VERIFY_CONTAINS(direct.out, "CL_DEVICE_MAX_WORK_GROUP_SIZE");
        QCOMPARE(cli.json("devices --device oclgrind --export theirs.json").summary(), "ok");
        const auto namesIn = [](const CliResult& result) {
            QStringList names;
            for (const auto& row : result["differences"].toArray())
                names << row.toObject()["name"].toString();
            return names;
        };
        QCOMPARE(namesIn(cli.json("devices --device pocl --with theirs.json")), namesIn(direct));
        QVERIFY(!namesIn(direct).contains("CL_DEVICE_ADDRESS_BITS"));
        cli.write("saved on Windows.json",
                  "\xEF\xBB\xBF" + QString::fromStdString(cli.read("theirs.json")).replace("\n", "\r\n").toStdString());
        VERIFY_CONTAINS(cli.text(R"(devices --device oclgrind --with "saved on Windows.json")").out, "do not differ");

        QCOMPARE(cli.json("devices --export all.md").summary(), "ok");
        VERIFY_CONTAINS(cli.read("all.md"), R"(| 64 bits | CL\_DEVICE\_ADDRESS\_BITS |)");
        VERIFY_CONTAINS(cli.json("devices --with all.md").message(), "Only a JSON export");
        VERIFY_CONTAINS(cli.json("devices --export all.pdf").message(), ".json, .md or .txt");
        cli.write("odd.json",
                  R"({"platforms": [{"name": "p", "properties": {}, "descriptions": [], "devices": [7]}]})");
        VERIFY_CONTAINS(cli.json("devices --with odd.json").summary(), "2 invalid: --with: odd.json: Platform 1");
        cli.write("bare.json", R"({"platforms": [{"name": "p", "properties": {}, "descriptions": [],
                                                  "devices": [{"name": "d", "properties": {}}]}]})");
        VERIFY_CONTAINS(cli.json("devices --with bare.json").summary(), "2 invalid: --with: bare.json: Platform 1");
    }

    void runsOnASubDevice()
    {
        Cli cli;
        cli.environment.insert("POCL_MAX_PTHREAD_COUNT", "4");
        const CliResult parts = cli.json("devices --partition counts:1,3");
        QCOMPARE(idsOf(parts), "pocl:0 pocl:0.0 pocl:0.1");
        const QJsonValue last = parts["platforms"][0]["devices"][2];
        QCOMPARE(last["properties"]["CL_DEVICE_MAX_COMPUTE_UNITS"].toInt(), 3);
        QCOMPARE(last["parent"].toString(), "pocl:0");

        cli.workspace("kernel void k(global int *a) { a[get_global_id(0)] = get_global_id(0); }",
                      R"("buffers": {"a": {"type": "int", "shape": [4096]}},
                         "steps": [{"launch": "k", "global": [4096], "args": ["a"]}],
                         "checks": [{"buffer": "a", "expect": {"expr": "i"}}])");
        const CliResult run = cli.json("run w.kiln --partition equally:2 --device pocl:0.1");
        QCOMPARE(run.summary(), "ok");
        QCOMPARE(run["device"]["id"].toString(), "pocl:0.1");
        QCOMPARE(cli.json("run w.kiln --partition equally:1")["device"]["id"].toString(), "pocl:0.0");
        VERIFY_CONTAINS(cli.json("run w.kiln --partition counts:3,3").message(), "That takes 6 compute units");
        VERIFY_CONTAINS(cli.json("run w.kiln --partition affinity:numa").message(), "can only be partitioned");
        VERIFY_CONTAINS(cli.json("run w.kiln --partition equally:0").message(), "is no partition");
    }

    void anAddedDriverHasItsOwnEnvironment()
    {
        SKIP_WITHOUT_SIMULATOR();
        const Cli cli;
        const CliResult result =
            cli.json(QString("devices --driver %1 --driver-env OCLGRIND_MAX_WGSIZE=77").arg(oclgrindLibrary));
        QCOMPARE(idsOf(result), "pocl:0 oclgrind:0");
        QCOMPARE(result["platforms"][1]["devices"][0]["properties"]["CL_DEVICE_MAX_WORK_GROUP_SIZE"].toInt(), 77);

        cli.write("config/kiln/devices.json", R"({"format": 1, "drivers": [{"library": "/absent/libx.so"},
            {"library": "libpocl.so.2", "environment": ["POCL_DEVICES=none"]}]})");
        const QJsonValue drivers = cli.json("devices")["drivers"];
        QCOMPARE(drivers[0]["state"].toString(), "loaded");
        QCOMPARE(drivers[1]["fix"].toString(), "Check the library's path.");
        QCOMPARE(drivers[2]["state"].toString(), "no devices");
    }

    void aSetupThatCannotBeReadHidesNoDevice()
    {
        const Cli cli;
        cli.write("config/kiln/devices.json", R"({"format": 2})");
        const CliResult result = cli.json("devices");
        QCOMPARE(idsOf(result), "pocl:0");
        VERIFY_CONTAINS(result["diagnostics"][0]["message"].toString(), "A newer Kiln");
    }

    void ceilingsAreMeasuredAndRemembered()
    {
        const TwoDevices cli;
        cli.workspace("kernel void k(global float *a) { a[get_global_id(0)] += 1; }",
                      R"("buffers": {"a": {"type": "float", "shape": [65536]}},
                         "steps": [{"launch": "k", "global": [65536], "args": ["a"], "bytes": 524288}])");
        const CliResult peak = cli.json("peak");
        QCOMPARE(peak.summary(), "ok");
        for (const char* key : {"bandwidth_gbps", "fp32_gflops", "fp64_gflops", "int32_giops", "write_gbps",
                                "pageable_read_gbps", "launch_latency_ns", "round_trip_ns"})
            QVERIFY2(peak[key].toDouble() > 0, key);
        const QJsonValue kernel = cli.json("bench w.kiln")["kernels"][0];
        QCOMPARE(kernel["bandwidth_percent"].toDouble(),
                 100 * kernel["gbps"].toDouble() / peak["bandwidth_gbps"].toDouble());
        QVERIFY(kernel["fp32_percent"].isNull());
        VERIFY_CONTAINS(cli.text("devices --all").out, "Measured ceilings");
        SKIP_WITHOUT_SIMULATOR();
        VERIFY_CONTAINS(cli.json("peak --device oclgrind").summary(), "2 invalid: Oclgrind Simulator is a simulator");
    }
};

QTEST_GUILESS_MAIN(TestDevices)
#include "test_devices.moc"

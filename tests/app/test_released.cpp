#include "core/formats/benchmark_file.h"
#include "core/formats/device_export.h"
#include "core/formats/workspace_file.h"
#include "core/tools/history/catalogue.h"
#include "core/tools/history/restoring.h"
#include "tests/support/cli.h"
#include "tests/support/simulator.h"
#include "tests/support/verify.h"

#include <QJsonDocument>

using namespace kiln;
using namespace kiln::test;
namespace fs = std::filesystem;

namespace {

/// Holds a copy of the files that Kiln 0.1.0 wrote. Never change those: users have files like them. A release that
/// changes a format gets a folder of its own.
struct FirstRelease : SimulatingCli
{
    FirstRelease() { fs::copy(RELEASED "/0.1.0", path(), fs::copy_options::recursive); }

    QJsonObject object(const char* name) const { return QJsonDocument::fromJson(read(name).c_str()).object(); }
};

} // namespace

class TestReleased : public QObject
{
    Q_OBJECT

private slots:
    void aWorkspaceRunsAndIsWrittenBackAsItWas()
    {
        const FirstRelease cli;
        QCOMPARE(cli.json("run saxpy.kiln")["checks"][0]["passed"], true);
        COMPARE_TEXT(printWorkspace(loadWorkspace(cli.path("saxpy.kiln"))), cli.read("saxpy.kiln"));
    }

    void aBinaryRuns()
    {
        SKIP_WITHOUT_SIMULATOR();
        const FirstRelease cli;
        Workspace workspace = loadWorkspace(cli.path("saxpy.kiln"));
        workspace.programs = {{.name = "main", .binary = "saxpy.kbin"}};
        saveWorkspace(cli.path("binary.kiln"), workspace);
        const CliResult run = cli.json("run binary.kiln --device oclgrind");
        QCOMPARE(run.summary(), "ok");
        QCOMPARE(run["checks"][0]["passed"], true);
    }

    void aBenchmarkOpensWhole()
    {
        const FirstRelease cli;
        const Benchmark benchmark = loadBenchmark(cli.path("saxpy-bench.json"));
        const QJsonValue stored = cli.object("saxpy-bench.json")["kernels"].toArray().at(0);
        const Timing& kernel = benchmark.kernels.at(0);
        COMPARE_TEXT(kernel.name + " on " + benchmark.device, "saxpy on pthread-haswell-AMD EPYC");
        QCOMPARE(kernel.time.median, 250209.0);
        QCOMPARE(kernel.time.high, stored["high_ns"].toDouble());
        QCOMPARE(std::ssize(kernel.samples), stored["samples_ns"].toArray().size());
    }

    void aDeviceExportOpensWhole()
    {
        const FirstRelease cli;
        saveDeviceExport(cli.path("again.json"), loadDeviceExport(cli.path("devices.json")));
        QVERIFY(cli.object("again.json") == cli.object("devices.json"));
        QCOMPARE(cli.json("devices --with devices.json")["compared"].toArray().size(), hasSimulator() ? 3 : 2);
    }

    void aHistoryOpensWhole()
    {
        const FirstRelease cli;
        Catalogue catalogue(HistoryStore(cli.path("history"), "/home/user/matmul/matmul.kiln"));
        const HistoryListing listing = catalogue.list();
        COMPARE_TEXT(listing.problem, "");
        QCOMPARE(listing.runs.size(), 2);
        for (const StoredRun& run : listing.runs) {
            COMPARE_TEXT(run.damage, "");
            QVERIFY(run.record->params.size() == 7 && run.record->timings.kernels.at(0).time.median > 0);
            const RunSources sources = catalogue.store().sourcesOf(*run.record);
            VERIFY_CONTAINS(*sources.files.at("/home/user/matmul/matmul.cl"), "void matmul(");
        }
        // The baseline is built from the stored texts alone.
        const Report report = Pipeline().perform(Goal::Inspect, listing.baseline->job.value(), nullptr, {});
        COMPARE_TEXT(report.outcome.text() + report.programs.at(0).kernels.at(0).name, "matmul");
    }

    void aRestoredRunGetsItsOwnBinaryAndKeepsTheNewer()
    {
        const FirstRelease cli;
        const std::string newer = cli.read("saxpy.kbin");
        const Workspace workspace{.programs = {{.name = "main", .binary = "saxpy.kbin"}}};
        const RunSources run{
            cli.path(), printWorkspace(workspace), {}, {{"main", std::make_shared<std::string>("older code")}}};
        const Restoration restoration = prepareRestoration(run, openJob(cli.path("saxpy.kiln")));
        COMPARE_TEXT(cli.read(restoration.workspace.programs.at(0).binary), "older code");
        QVERIFY(cli.read("saxpy.kbin") == newer);
    }

    void itsResultsCanBeSavedAgain()
    {
        const FirstRelease cli;
        for (const char* command :
             {"run saxpy.kiln --trace trace.json", "run saxpy.kiln --trace trace.csv", "devices --export devices.md",
              "devices --export devices.json", "build fill.cu --save-translation fill.cl --force",
              "build saxpy.cl --save-binary saxpy.kbin", "tune saxpy.kiln --export tuning.csv --export t4.json"})
            QCOMPARE(cli.json(command).summary(), "ok");
    }
};

QTEST_GUILESS_MAIN(TestReleased)
#include "test_released.moc"

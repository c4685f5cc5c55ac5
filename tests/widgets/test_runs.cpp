#include "core/formats/benchmark_file.h"
#include "tests/support/property.h"
#include "tests/support/verify.h"
#include "tests/widgets/workbench.h"
#include "widgets/common/chart.h"
#include "widgets/runs/distribution.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QInputDialog>
#include <QLineEdit>
#include <QSignalSpy>
#include <QTabBar>
#include <QTabWidget>
#include <QToolBar>
#include <QToolButton>
#include <QTreeWidget>

#include <numeric>

using namespace kiln;
using namespace kiln::test;
namespace fs = std::filesystem;

namespace {

constexpr const char* source = "#include \"turns.h\"\n"
                               "kernel void spin(global float *out) {\n"
                               "float v = out[get_global_id(0)];\n"
                               "for (int i = 0; i < TURNS * 1; i++) v = v * 0.5f + ${STEP};\n"
                               "out[get_global_id(0)] = v; }\n";

class Runs : public Workbench
{
public:
    using Workbench::Workbench;

    void openProject()
    {
        write("turns.h", "#define TURNS 2000\n");
        write("k.cl", source);
        open(write("w.kiln", R"({"format": 1, "params": {"N": 256, "STEP": 1},
            "programs": {"main": {"sources": ["k.cl"], "template": true}},
            "buffers": {"out": {"type": "float", "shape": ["N"]}},
            "steps": [{"launch": "spin", "global": ["N"], "args": ["out"], "bytes": "8 * N", "flops": "4000 * N"}],
            "checks": [{"buffer": "out", "expect": {"fill": 2}}]})"));
    }

    HistoryController& history() const { return session->history; }
    bool settle()
    {
        return await([this] { return !history().isBusy() && !session->runs.isBusy(); });
    }
    QString perform(const QKeySequence& keys)
    {
        press(keys);
        settle();
        return awaitOutcome();
    }
    /// A column of the list, from the top.
    QString column(int number)
    {
        settle();
        const auto* list = find<QTreeWidget>("Runs");
        QStringList cells;
        for (int row = 0; row < list->topLevelItemCount(); ++row)
            cells << list->topLevelItem(row)->text(number);
        return cells.join('|');
    }
    void choose(const QString& run)
    {
        settle();
        press(Qt::ALT | Qt::Key_9);
        clickRow("Runs", run);
    }
    void showTab(int tab) const
    {
        QTabBar* bar = find<QTabWidget>("Views of the run")->tabBar();
        QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(tab).center());
    }
    bool showsChange(const std::string& line)
    {
        const auto* view = find<TextView>("Changes");
        return await([&] { return view->isVisible() && view->bytes().find(line) != std::string::npos; }, 10'000);
    }
};

} // namespace

class TestRuns : public QObject
{
    Q_OBJECT

private slots:
    void aPinnedBenchmarkJudgesAnEditAfterARestart()
    {
        Runs first;
        first.openProject();
        QCOMPARE(first.perform(Qt::Key_F5), "ok");
        for (const char* part : {"spin, from one unwarmed run.", "GB/s · ", "GFLOP/s"})
            VERIFY_CONTAINS(first.labels(), part);
        QCOMPARE(first.perform(Qt::Key_F6), "ok");
        for (const char* part : {"spin, the median of", " ±", "stopped because", "Pin it"})
            VERIFY_CONTAINS(first.labels(), part);
        first.clickButton("Pin");
        QCOMPARE(first.column(3), "baseline|one run");
        first.window.reset();

        // The old header and template are on no disk any more, and must come from the history.
        first.write("turns.h", "#define TURNS 8000\n");
        Runs kiln(first.path());
        kiln.open(first.path("w.kiln"));
        kiln.replaceInEditor("TURNS * 1", "TURNS * 2");
        QCOMPARE(kiln.perform(Qt::Key_F6), "ok");
        QVERIFY(kiln.column(3).startsWith("▲ "));
        QCOMPARE(kiln.column(4), "k.cl +1 −1, turns.h +1 −1|nothing|");
        QVERIFY(kiln.session->runs.lastRun()->benchmark->kernels.at(0).change->percent > 300);
        VERIFY_CONTAINS(kiln.labels(), "Interleaved with run 2");
        VERIFY_CONTAINS(kiln.find<QTreeWidget>("Timings")->topLevelItem(0)->text(2), "slower: +");
        kiln.showTab(1);
        QVERIFY(kiln.find<QWidget>("Histogram of the samples")->isVisible());
        VERIFY_CONTAINS(kiln.labels(), "run 2, as measured then");
        kiln.showTab(2);
        QVERIFY(kiln.showsChange("+ for (int i = 0; i < TURNS * 2; i++) v = v * 0.5f + ${STEP};"));

        kiln.choose("3");
        kiln.press(Qt::CTRL | Qt::Key_E);
        QTest::keyClick(kiln.window->findChild<QFileDialog*>()->findChild<QLineEdit*>("fileNameEdit"), Qt::Key_Return);
        kiln.settle();
        QVERIFY(loadBenchmark(first.path("w-baseline.json")) == *kiln.session->runs.lastRun()->benchmark);
    }

    void aPlainRunCanBeTheBaselineOfAColdBenchmark()
    {
        Runs kiln;
        kiln.open(kiln.write("k.cl", "kernel void k(global int *out) { out[get_global_id(0)] = 1; }"));
        QCOMPARE(kiln.perform(Qt::Key_F5), "ok");
        kiln.press(Qt::CTRL | Qt::Key_P);
        kiln.press(Qt::CTRL | Qt::SHIFT | Qt::Key_F6);
        QCOMPARE(kiln.perform(Qt::Key_F6), "ok"); // before the pin is on disk
        const Benchmark& benchmark = *kiln.session->runs.lastRun()->benchmark;
        QVERIFY(benchmark.isCold && benchmark.isInterleaved);
        for (const std::string& warning : benchmark.warnings)
            VERIFY_CONTAINS(kiln.labels(), warning.c_str());

        kiln.session->document.saveWorkspaceAs(kiln.path("named.kiln"));
        QCoreApplication::processEvents();
        QCOMPARE(kiln.column(0), "2|1");
        QVERIFY(kiln.history().pinned());
        kiln.openProject();
        QCOMPARE(kiln.column(0), "");
    }

    void restoringIsOneStepOfUndoAndKeepsUnsavedWork()
    {
        Runs kiln;
        kiln.openProject();
        QCOMPARE(kiln.perform(Qt::Key_F5), "ok");
        Document& document = kiln.session->document;
        kiln.replaceInEditor("0.5f", "0.25f");
        document.edit("N", [](Workspace& workspace) { workspace.params.at(0).value = "512"; });
        fs::remove(kiln.path("turns.h"));
        const std::string edited = kiln.editor()->bytes();

        kiln.choose("1");
        kiln.press(Qt::CTRL | Qt::Key_D);
        for (const char* line : {"v * 0.25f", "turns.h (no longer used)", "+     \"N\": 512,"})
            QVERIFY(kiln.showsChange(line));
        kiln.clickButton("Restore");
        QCOMPARE(kiln.column(0), "2 before restoring 1|1");
        COMPARE_TEXT(kiln.editor()->bytes(), source);
        COMPARE_TEXT(document.workspace().params.at(0).value, "256");
        COMPARE_TEXT(kiln.read("turns.h"), "#define TURNS 2000\n");

        kiln.editor()->setFocus();
        kiln.press(QKeySequence::Undo);
        COMPARE_TEXT(kiln.editor()->bytes(), edited);
        COMPARE_TEXT(document.workspace().params.at(0).value, "512");
        kiln.press(Qt::CTRL | Qt::Key_Y);
        COMPARE_TEXT(kiln.editor()->bytes(), source);

        kiln.choose("2");
        kiln.perform(Qt::CTRL | Qt::Key_Return);
        COMPARE_TEXT(kiln.editor()->bytes(), edited);
        COMPARE_TEXT(kiln.read("k.cl"), source);
    }

    void runsAreNamedComparedAndDeleted()
    {
        Runs kiln;
        kiln.openProject();
        QCOMPARE(kiln.perform(Qt::Key_F5), "ok");
        kiln.replaceInEditor("0.5f", "0.25f");
        VERIFY_CONTAINS(kiln.perform(Qt::Key_F5), "A check failed");
        kiln.session->runs.runUpTo({0});
        QCOMPARE(kiln.column(3), "partial|check failed|one run");
        VERIFY_CONTAINS(kiln.labels(), "Ran only up to spin. No checks were made");
        kiln.perform(Qt::CTRL | Qt::Key_P);
        QVERIFY(!kiln.history().pinned());

        kiln.choose("2");
        kiln.press(Qt::Key_F2);
        auto* name = kiln.window->findChild<QInputDialog*>()->findChild<QLineEdit*>();
        QTest::keyClicks(name, "<b>quarter");
        QTest::keyClick(name, Qt::Key_Return);
        kiln.activate();
        QCOMPARE(kiln.column(0), "3|2 <b>quarter|1");

        kiln.choose("2");
        kiln.press(Qt::SHIFT | Qt::Key_Down);
        QVERIFY(kiln.showsChange("- for (int i = 0; i < TURNS * 1; i++) v = v * 0.5f"));
        VERIFY_CONTAINS(kiln.labels(), "From run 1 to run 2 (<b>quarter)");
        kiln.press(Qt::Key_Delete);
        VERIFY_CONTAINS(kiln.labels(), "Delete 2 runs?");
        kiln.press(Qt::Key_Space);
        QCOMPARE(kiln.column(0), "3");
    }

    void aDraggedColumnKeepsItsWidth()
    {
        Runs kiln;
        kiln.openProject();
        QCOMPARE(kiln.perform(Qt::Key_F5), "ok");
        kiln.choose("1");
        const QHeaderView* header = kiln.find<QTreeWidget>("Runs")->header();
        const QPoint edge(header->sectionSize(0) - 1, 5), by(70, 0);
        const int changedWidth = header->sectionSize(4);
        QTest::mousePress(header->viewport(), Qt::LeftButton, {}, edge);
        QTest::mouseMove(header->viewport(), edge + by);
        QTest::mouseRelease(header->viewport(), Qt::LeftButton, {}, edge + by);
        const int dragged = header->sectionSize(0);
        QVERIFY(dragged > edge.x() + 60);

        kiln.replaceInEditor("kernel", " kernel");
        QCOMPARE(kiln.perform(Qt::Key_F5), "ok");
        QCOMPARE(kiln.column(0), "2|1");
        QCOMPARE(header->sectionSize(0), dragged);
        QCOMPARE_GT(header->sectionSize(4), changedWidth);
    }

    void liveModeDoesNotFloodTheList()
    {
        Runs kiln;
        kiln.openProject();
        QCOMPARE(kiln.perform(Qt::CTRL | Qt::Key_F5), "ok");
        const QSignalSpy added(&kiln.history(), &HistoryController::added);
        for (int edit = 0; edit < 3; ++edit) {
            kiln.replaceInEditor("kernel", " kernel");
            QVERIFY(kiln.await([&] { return added.size() > edit; }));
        }
        QVERIFY(kiln.history().runs().size() <= 2); // a new stretch may have begun
    }

    void aNewerHistoryIsExplainedAndRunsGoOn()
    {
        Runs kiln;
        kiln.openProject();
        const fs::path folder = HistoryStore::folderFor(kiln.session->document.path());
        kiln.write((folder.lexically_relative(fs::canonical(kiln.path())) / "history.json").string(),
                   R"({"format": 9})");
        QCOMPARE(kiln.perform(Qt::Key_F5), "ok");
        kiln.press(Qt::ALT | Qt::Key_9);
        VERIFY_CONTAINS(kiln.labels(), "A newer Kiln wrote this file's history");
        QVERIFY(!fs::exists(folder / "runs"));
    }

    void aDisabledLaunchSaysSo()
    {
        Runs kiln;
        kiln.openProject();
        kiln.session->document.edit("Disable", [](Workspace& workspace) {
            workspace.steps.push_back(workspace.steps.at(0));
            workspace.steps[0].isDisabled = true;
        });
        kiln.clickRow("Steps", "spin");
        QCOMPARE(kiln.perform(Qt::Key_F5), "ok");
        VERIFY_CONTAINS(kiln.labels(), "spin was not launched: it is disabled.");
    }

    void theToolbarFits()
    {
        const Runs kiln;
        auto* bar = kiln.window->findChild<QToolBar*>("toolbar");
        QVERIFY(bar->sizeHint().width() <= 1366);
        QVERIFY(bar->widgetForAction(bar->actions().last())->isVisible());
    }

    void everySampleIsInABinOrCounted()
    {
        QVERIFY(holds([] {
            const auto times = rc::gen::container<std::vector<double>>(
                rc::gen::map(rc::gen::inRange(0, 40), [](int power) { return std::round(std::pow(1.7, power)) - 1; }));
            const std::vector<double> own = *rc::gen::nonEmpty(times), baseline = *times;
            const Distribution distribution = distributionOf(own, baseline, pick(std::array{0.0, 1.0, 32.0}));
            const double shown = std::reduce(distribution.own.begin(), distribution.own.end()) / 100 * own.size();
            RC_ASSERT(std::abs(shown + distribution.beyond - own.size()) < 1e-6);
            RC_ASSERT(distribution.beyond * 2 <= own.size() && distribution.own.size() <= 64U);
            RC_ASSERT(distribution.baseline.size() == (baseline.empty() ? 0 : distribution.own.size()));
        }));
    }
};

QTEST_MAIN(TestRuns)
#include "test_runs.moc"

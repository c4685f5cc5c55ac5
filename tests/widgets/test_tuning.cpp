#include "core/model/text.h"
#include "tests/support/verify.h"
#include "tests/widgets/workbench.h"

#include <QAbstractItemModelTester>
#include <QFileDialog>
#include <QHeaderView>
#include <QTabBar>
#include <QTabWidget>
#include <QTableWidget>

using namespace kiln;
using namespace kiln::test;

namespace {

void openSpin(Workbench& kiln)
{
    kiln.write("k.cl", "kernel void spin(global int *out, int turns, int bad) {\n"
                       "float x = 2; for (int i = 0; i < turns; i++) x = sqrt(x * x + out[get_global_id(0)]);\n"
                       "out[get_global_id(0)] = x > 1 && bad != 1; }\n");
    kiln.open(kiln.write("w.kiln", R"({"format": 1, "params": {"N": 256, "TURNS": 2000, "BAD": 0},
        "programs": {"main": {"sources": ["k.cl"]}}, "buffers": {"out": {"type": "int", "shape": ["N"]}},
        "steps": [{"launch": "spin", "global": ["N"], "args": ["out", "TURNS", "BAD"], "bytes": "8 * N"}],
        "checks": [{"buffer": "out", "expect": {"fill": 1}}]})"));
    kiln.press(Qt::CTRL | Qt::ALT | Qt::Key_4);
    QCoreApplication::processEvents();
}

bool shows(Workbench& kiln, const QString& text)
{
    return kiln.await([&] { return kiln.labels().contains(text); });
}

void clickTab(Workbench& kiln, int tab)
{
    QTabBar* bar = kiln.find<QTabWidget>("Views of the search")->tabBar();
    QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(tab).center());
}

QString textsOfColumn(const QTreeView& table, int column)
{
    QStringList texts;
    for (int row = 0; row < table.model()->rowCount(); ++row)
        texts << table.model()->index(row, column).data().toString();
    return texts.join(' ');
}

} // namespace

class TestTuning : public QObject
{
    Q_OBJECT

private slots:
    void editsASpaceSearchesItAndAppliesTheWinner()
    {
        Workbench kiln;
        openSpin(kiln);
        auto* table = kiln.find<QTreeView>("Variants");
        const QAbstractItemModelTester tester(table->model());
        kiln.fill("Values of TURNS", "20000, 2000, 10");
        kiln.fill("Values of BAD", "0, 1");
        kiln.fill("Tuning's where", "BAD < TURN");
        QVERIFY(shows(kiln, R"(Did you mean "TURNS")"));
        kiln.fill("Tuning's where", "!BAD || TURNS == 10");
        QVERIFY(shows(kiln, "4 variants, of 6 combinations"));
        kiln.press(Qt::Key_Return);
        QVERIFY(shows(kiln, "Best: TURNS = 10, BAD = 0"));
        QCOMPARE(textsOfColumn(*table, 0), "10 2000 20000 10");
        QCOMPARE(textsOfColumn(*table, 3), "best ok dropped wrong");
        QTest::mouseClick(table->header()->viewport(), Qt::LeftButton, {}, {10, 5});
        QCOMPARE(textsOfColumn(*table, 0), "10 10 2000 20000");

        clickTab(kiln, 2);
        auto* map = kiln.find<QTableWidget>("Heat map");
        QCOMPARE(map->item(1, 2)->text(), "none right");
        QVERIFY(map->item(0, 2)->background().color().lightness() > map->item(0, 0)->background().color().lightness());
        clickTab(kiln, 3);
        QVERIFY(kiln.find<QTableWidget>("Effects of the params")->verticalHeaderItem(0)->text().startsWith("TURNS"));

        const Workspace before = kiln.session->document.workspace();
        kiln.clickButton("Apply Best");
        COMPARE_TEXT(findNamed(kiln.session->document.workspace().params, "TURNS")->value, "10");
        kiln.session->document.undoStack().undo();
        QVERIFY(kiln.session->document.workspace() == before);

        kiln.clickButton("Export");
        QVERIFY(kiln.await([] { return qobject_cast<QFileDialog*>(QApplication::activeModalWidget()) != nullptr; }));
        QTest::keyClick(QApplication::activeModalWidget()->findChild<QLineEdit*>(), Qt::Key_Return);
        VERIFY_CONTAINS(kiln.read("w-tuning.csv"), "\n10,0,ok,best,");
    }

    void oneKeyInTheEditorTunesABareFilesLocalSize()
    {
        Workbench kiln;
        // The loop reads data, or the compiler would fold it for groups of one, and those would tie.
        kiln.open(kiln.write("k.cl",
                             "kernel void k(global int *out) { int i = out[get_global_id(0)]; float x = 2;\n"
                             "for (int n = 0; n < (get_local_size(0) == 4 ? 1 : 500); n++) x = sqrt(x * x + i);\n"
                             "out[get_global_id(0)] = x > 1; }\n"));
        kiln.editor()->setFocus();
        kiln.press(Qt::CTRL | Qt::Key_T);
        QVERIFY(shows(kiln, "Best: local_x = 4"));
        kiln.press(Qt::CTRL | Qt::SHIFT | Qt::Key_Return);
        QCOMPARE(kiln.run(), "ok");
        COMPARE_TEXT(launchesOf(*kiln.session->runs.lastRun()->workspace).front().launch->local.at(0), "4");
    }

    void aStoppedOrReplacedSearchGoesOn()
    {
        Workbench kiln;
        openSpin(kiln);
        const TuningController& tuning = kiln.session->tuning;
        kiln.fill("Values of TURNS", "{from: 2000, to: 2999}");
        std::size_t count = 0;
        for (const QKeySequence& keys :
             {QKeySequence(Qt::SHIFT | Qt::Key_F5), QKeySequence(Qt::Key_F5), QKeySequence(Qt::SHIFT | Qt::Key_F5)}) {
            kiln.press(Qt::CTRL | Qt::Key_T);
            QVERIFY(kiln.await(
                [&] { return std::ranges::count(tuning.search()->results, false, &VariantResult::isResumed) > 1; }));
            QVERIFY(
                static_cast<std::size_t>(std::ranges::count(tuning.search()->results, true, &VariantResult::isResumed))
                >= count);
            kiln.press(keys);
            QVERIFY(kiln.await([&] { return !kiln.session->runs.isBusy(); }));
            VERIFY_CONTAINS(kiln.labels(), "Tuning again goes on from here. Best so far");
            count = tuning.search()->results.size();
        }
    }

    void sweepsTheSelectedVariants()
    {
        Workbench kiln;
        openSpin(kiln);
        kiln.fill("Values of TURNS", "2000, 10");
        kiln.press(Qt::Key_Return);
        QVERIFY(shows(kiln, "Best: TURNS = 10"));
        clickTab(kiln, 4);
        QCOMPARE(kiln.find<QLineEdit>("Values to sweep")->text(), "64, 128, 256, 512");
        QTest::keyClick(kiln.find<QComboBox>("Lines of the sweep"), Qt::Key_Down);
        kiln.clickButton("Sweep");
        VERIFY_CONTAINS(kiln.labels(), "Select 1 to 8 rows");
        clickTab(kiln, 0);
        QTest::keyClick(kiln.find<QTreeView>("Variants"), Qt::Key_A, Qt::ControlModifier);
        clickTab(kiln, 4);
        kiln.fill("Values to sweep", "64, 1024");
        kiln.press(Qt::Key_Return);
        QVERIFY(kiln.await([&] { return !kiln.session->runs.isBusy(); }));
        const Sweep& sweep = kiln.session->tuning.lastSweep().value();
        COMPARE_TEXT(sweep.outcome.text(), "");
        COMPARE_TEXT(sweep.lines.at(1).label, "TURNS = 2000");
        QVERIFY(sweep.lines[1].points.at(1).time.median > 2 * sweep.lines[1].points[0].time.median);
        QCOMPARE(kiln.find<QWidget>("Throughput of the sweep")->accessibleDescription(), "GB/s against N");
    }

    void aSweepNamesEverySizeThatFails()
    {
        Workbench kiln;
        openSpin(kiln);
        clickTab(kiln, 4);
        kiln.fill("Values to sweep", "0.5, 64, 1.5, 2.5, 3.5");
        kiln.press(Qt::Key_Return);
        QVERIFY(shows(kiln, "Also at N = 2.5 (invalid), 3.5 (invalid)"));
        for (const char* size : {"At N = 0.5 ", "At N = 1.5 "})
            VERIFY_CONTAINS(kiln.labels(), size);
    }
};

QTEST_MAIN(TestTuning)
#include "test_tuning.moc"

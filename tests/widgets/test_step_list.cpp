#include "core/edits/step_paths.h"
#include "core/edits/step_text.h"
#include "core/formats/workspace_file.h"
#include "tests/support/verify.h"
#include "tests/widgets/workbench.h"
#include "widgets/common/style/looks.h"

#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QTreeWidget>

using namespace kiln;
using namespace kiln::test;

namespace {

constexpr const char* kernels = R"(kernel void fill(global int *out) { out[get_global_id(0)] = 1; }
kernel void add(global int *data, int amount) { data[get_global_id(0)] += amount; }
)";

constexpr const char* pipeline = R"({"format": 1, "params": {"N": 64}, "programs": {"main": {"sources": ["k.cl"]}},
  "buffers": {"a": {"type": "int", "shape": [128]}, "b": {"type": "int", "shape": [128]}},
  "steps": [{"launch": "fill", "global": ["N"], "args": {"out": "a"}, "id": "filled"},
    {"repeat": 4, "as": "t", "steps": [
      {"launch": "add", "global": ["N"], "local": [8], "args": {"data": "a", "amount": 1}, "after": "filled"}]},
    {"copy": "a", "to": "b"}]})";

class StepBench : public Workbench
{
public:
    void openPipeline()
    {
        write("k.cl", kernels);
        open(write("w.kiln", pipeline));
    }

    const Workspace& workspace() const { return session->document.workspace(); }
    QTreeWidget* list() const { return find<QTreeWidget>("Steps"); }
    QString selected() const { return list()->currentItem()->text(0); }

    /// The steps' names, with a dot for each loop around one.
    QString outline() const
    {
        QStringList names;
        for (const ListedStep& listed : listSteps(workspace()))
            names << QString::fromStdString(std::string(listed.path.size() - 1, '.') + describe(*listed.step).name);
        return names.join(' ');
    }

    void chooseInMenu(const QList<Qt::Key>& keys)
    {
        for (const Qt::Key key : keys) {
            QVERIFY(QApplication::activePopupWidget());
            QTest::keyClick(QApplication::activePopupWidget(), key);
        }
        activate();
    }

    void addStep(const QList<Qt::Key>& keys)
    {
        press(Qt::CTRL | Qt::SHIFT | Qt::Key_I);
        chooseInMenu(keys);
    }

    QRect rowOf(const QString& text) const
    {
        return list()->visualItemRect(list()->findItems(text, Qt::MatchStartsWith | Qt::MatchRecursive).value(0));
    }

    void drag(const QString& text, int toY, int sideways = 0) const
    {
        const QPoint from(100, rowOf(text).center().y());
        const QPoint to(100 + sideways, toY);
        QTest::mousePress(list()->viewport(), Qt::LeftButton, {}, from);
        QTest::mouseMove(list()->viewport(), from + QPoint(0, 30));
        QTest::mouseMove(list()->viewport(), to);
        QTest::mouseRelease(list()->viewport(), Qt::LeftButton, {}, to);
    }
};

} // namespace

/// Editing the list of steps in the launch panel.
class TestStepList : public QObject
{
    Q_OBJECT

private slots:
    void aBareFileGrowsIntoAPipeline()
    {
        StepBench kiln;
        kiln.open(kiln.write("k.cl", kernels));
        QVERIFY(!kiln.list()->isVisible() && !kiln.find<QLineEdit>("id")->isVisible());
        kiln.addStep({Qt::Key_L, Qt::Key_Down, Qt::Key_Return});
        kiln.press(Qt::CTRL | Qt::Key_L);
        QCOMPARE(kiln.outline(), "fill repeat .add");
        QVERIFY(kiln.window->isWindowModified());
        kiln.fill("repeat", "5");
        kiln.clickRow("Steps", "add");
        kiln.fill("amount", "10 * t");
        VERIFY_CONTAINS(kiln.labels(), "= 0 … 40");
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.cell(0, 0), "101");

        kiln.replaceInEditor("int amount", "int amount, int extra");
        QVERIFY(kiln.await([&] { return kiln.labels().contains("extra"); }));
        QCOMPARE(kiln.find<QLineEdit>("amount")->text(), "10 * t");
        kiln.session->document.saveWorkspaceAs(kiln.path("k.kiln"));
        QCOMPARE(loadWorkspace(kiln.path("k.kiln")), kiln.workspace());
        QCOMPARE(kiln.outline(), "fill repeat .add");
    }

    void everyKindIsAddedAndRuns()
    {
        StepBench kiln;
        kiln.openPipeline();
        for (const Qt::Key key : {Qt::Key_P, Qt::Key_S, Qt::Key_C, Qt::Key_E, Qt::Key_R, Qt::Key_B, Qt::Key_M})
            kiln.addStep({key});
        kiln.clickRow("Steps", "fill");
        kiln.addStep({Qt::Key_U});
        QCOMPARE(kiln.outline(), "fill signal repeat .swap .copy .reset .read .barrier .marker repeat .add copy");
        QCOMPARE(kiln.run(), "ok");
        kiln.clickRow("Workspace", "reset");
        QCOMPARE(kiln.selected(), "reset a");
        QTest::keyClick(kiln.find<QComboBox>("reset"), Qt::Key_Down);
        QCOMPARE(kiln.selected(), "reset b");
    }

    void theSelectionStaysWithItsStepThroughMovesAndUndo()
    {
        StepBench kiln;
        kiln.openPipeline();
        kiln.clickRow("Steps", "add");
        kiln.press(Qt::CTRL | Qt::Key_Up);
        kiln.press(Qt::CTRL | Qt::Key_Up);
        QCOMPARE(kiln.outline(), "add fill repeat copy");
        QCOMPARE(kiln.window->context().navigation.currentLaunch(), 0U);
        kiln.press(QKeySequence::Undo);
        QCOMPARE(kiln.selected(), "add");
        QCOMPARE(kiln.window->context().navigation.currentLaunch(), 1U);

        emit kiln.window->context().navigation.stepRequested({3});
        QCOMPARE(kiln.selected(), "copy a → b");
        kiln.press(QKeySequence::Redo);
        QCOMPARE(kiln.selected(), "copy a → b");
        QCOMPARE(kiln.window->context().navigation.currentLaunch(), 0U); // still add

        kiln.window->context().navigation.selectLaunch(1);
        kiln.press(Qt::CTRL | Qt::Key_D);
        QCOMPARE(kiln.find<QLineEdit>("id")->text(), "filled_2");
        QCOMPARE(kiln.window->context().navigation.currentLaunch(), 2U);
        kiln.press(Qt::Key_Delete);
        QCOMPARE(kiln.selected(), "repeat 4 as t");
        kiln.press(QKeySequence::Undo);
        QCOMPARE(kiln.find<QLineEdit>("id")->text(), "filled_2");
    }

    void stepsAreDraggedIntoAndOutOfLoops()
    {
        StepBench kiln;
        kiln.openPipeline();
        kiln.drag("copy", kiln.rowOf("add").top());
        QCOMPARE(kiln.outline(), "fill repeat .copy .add");
        kiln.drag("repeat", kiln.rowOf("add").top());
        QCOMPARE(kiln.outline(), "fill repeat .copy .add");
        kiln.drag("add", kiln.rowOf("add").bottom(), -20);
        QCOMPARE(kiln.outline(), "fill repeat .copy add");
        kiln.drag("repeat", 0);
        QCOMPARE(kiln.outline(), "repeat .copy fill add");
        QCOMPARE(kiln.selected(), "repeat 4 as t");
    }

    void aRunLeavesOutDisabledStepsOrEndsAtOne()
    {
        StepBench kiln;
        kiln.openPipeline();
        kiln.clickRow("Steps", "add");
        kiln.press(Qt::CTRL | Qt::Key_F10);
        QCOMPARE(kiln.awaitOutcome(), "ok");
        COMPARE_TEXT(placeOfStep(kiln.session->runs.lastRun()->lastStep), "steps[1].steps[0]");
        QCOMPARE(kiln.cell(0, 0), "2");
        kiln.clickRow("Steps", "fill");
        kiln.press(Qt::Key_Space);
        VERIFY_CONTAINS(kiln.labels(), "Disabled");
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.cell(0, 0), "4");
    }

    void aSizeThatDoesNotDivideIsFixedWithAClick()
    {
        StepBench kiln;
        kiln.openPipeline();
        kiln.clickRow("Steps", "add");
        kiln.fill("global", "N + t");
        VERIFY_CONTAINS(kiln.labels(), "= 64 … 67");
        kiln.clickButton("Use round_up(N + t, 8)");
        VERIFY_CONTAINS(kiln.labels(), "t = 0: 64 work-items in 8 groups of 8\nt = 3: 72 work-items in 9 groups of 8");
        QCOMPARE(kiln.run(), "ok");
    }

    void waitsFollowAnIdAndAProblemMarksItsStep()
    {
        StepBench kiln;
        kiln.openPipeline();
        kiln.clickRow("Steps", "copy");
        kiln.fill("id", "filled");
        VERIFY_CONTAINS(kiln.labels(), "is an id or a user event already");
        kiln.type("2");
        kiln.clickButton("Choose what it waits for");
        kiln.chooseInMenu({Qt::Key_Down, Qt::Key_Return});
        QCOMPARE(kiln.find<QLineEdit>("after")->text(), "filled");

        kiln.clickRow("Steps", "fill");
        kiln.fill("id", "x");
        kiln.press(Qt::Key_Backspace); // for a moment, it has none
        kiln.type("ones");
        COMPARE_TEXT(orderingOf(kiln.workspace().steps[2]), "#filled2 after ones");

        kiln.fill("after", "filled2");
        QVERIFY(kiln.await([&] { return kiln.labels().contains("is queued later"); }));
        QCOMPARE(toneOf(kiln.find<QLineEdit>("after")), Tone::Error);
        kiln.clickRow("Steps", "copy");
        QVERIFY(!kiln.list()->topLevelItem(0)->icon(0).isNull());
        VERIFY_CONTAINS(kiln.labels(), "fill: The wait for");
    }

    void queuesAreMadeRenamedAndRemoved()
    {
        StepBench kiln;
        kiln.openPipeline();
        kiln.clickRow("Steps", "repeat");
        QTest::keyClick(kiln.find<QComboBox>("queue"), Qt::Key_End);
        kiln.clickButton("Edit the queues");
        QWidget* dialog = QApplication::activeModalWidget();
        QTest::mouseClick(dialog->findChild<QCheckBox*>(), Qt::LeftButton, {}, {8, 8});
        kiln.clickButton("Rename");
        QTest::keyClicks(dialog->findChild<QLineEdit*>(), "side");
        QTest::keyClick(dialog->findChild<QLineEdit*>(), Qt::Key_Return);
        QVERIFY(kiln.await([&] { return kiln.workspace().steps[1].queue == "side"; }, 10'000));
        kiln.clickButton("Close");
        kiln.activate();
        QCOMPARE(kiln.workspace().queues.size(), 1U);
        COMPARE_TEXT(kiln.workspace().queues[0].name, "side");
        QVERIFY(kiln.workspace().queues[0].isOutOfOrder);
        kiln.clickRow("Steps", "add");
        QCOMPARE(kiln.find<QComboBox>("queue")->currentText(), "side, as its loop");
        QCOMPARE(kiln.run(), "ok");

        kiln.clickRow("Workspace", "side");
        kiln.press(Qt::Key_Delete);
        kiln.clickButton("Remove");
        QVERIFY(kiln.workspace().queues.empty() && kiln.workspace().steps[1].queue.empty());
    }
};

QTEST_MAIN(TestStepList)
#include "test_step_list.moc"

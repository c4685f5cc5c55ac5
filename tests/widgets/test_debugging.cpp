#include "tests/support/simulator.h"
#include "tests/support/verify.h"
#include "tests/widgets/workbench.h"
#include "widgets/buffers/buffer_page.h"
#include "widgets/buffers/buffer_pane.h"
#include "widgets/buffers/buffer_panel.h"
#include "widgets/debugging/editor_margin.h"
#include "widgets/debugging/inline_values.h"

#include <QDialog>
#include <QMenu>
#include <QPushButton>
#include <QSlider>
#include <QSpinBox>

using namespace kiln;
using namespace kiln::test;

namespace {

class Bench : public Workbench
{
public:
    void openSource(std::string_view source,
                    std::string_view steps = R"([{"launch": "k", "global": ["N"], "local": [8], "args": ["x"]}])")
    {
        write("k.cl", source);
        open(write("w.kiln",
                   fmt::format(R"({{"format": 1, "params": {{"N": 32}}, "programs": {{"main": {{"sources": ["k.cl"]}}}},
            "buffers": {{"x": {{"type": "float", "shape": ["N"], "init": {{"range": [0, 1]}}}}}}, "steps": {}}})",
                               steps)));
    }

    EditorMargin& margin() const { return *editor()->findChild<EditorMargin*>(); }
    BufferPane& pane() const { return *window->findChild<BufferPanel*>()->activePane(); }
    int caretLine() const
    {
        return static_cast<int>(
                   editor()->send(SourceEditor::SCI_LINEFROMPOSITION, editor()->send(SourceEditor::SCI_GETCURRENTPOS)))
             + 1;
    }

    void clickMargin(int line) const
    {
        const auto y =
            static_cast<int>(editor()->send(SourceEditor::SCI_POINTYFROMPOSITION, 0, editor()->positionOf(line, 1)));
        QTest::mouseClick(editor()->viewport(), Qt::LeftButton, {}, {editor()->marginWidth(0) + 8, y + 5});
    }

    /// Waits for the next stop, and gives the line with the debugger's arrow; 0 if the run has ended.
    int stopAfter(const std::function<void()>& action)
    {
        const std::uint64_t before = session->debugger.stops();
        action();
        await([&] {
            return session->debugger.stops() > before || session->debugger.phase() == DebugController::Phase::Idle;
        });
        QCoreApplication::processEvents();
        const std::set<int> lines = margin().linesWith(EditorMargin::CurrentMarker);
        return lines.empty() ? 0 : *lines.begin();
    }
    int stopAfter(const QKeySequence& keys)
    {
        return stopAfter([&] { press(keys); });
    }

    /// The second column of a row, by its first.
    QString shown(const QString& tree, const QString& name) const
    {
        const auto rows = find<QTreeWidget>(tree)->findItems(name, Qt::MatchExactly);
        return rows.isEmpty() ? "absent" : rows.front()->text(1);
    }

    void awaitSearch()
    {
        await([&] { return !session->runs.isBusy(); });
        QCoreApplication::processEvents();
    }

    bool offers(const QString& text) const
    {
        return std::ranges::any_of(window->findChildren<QPushButton*>(), [&](const QPushButton* button) {
            return button->isVisible() && button->text() == text;
        });
    }
};

constexpr std::string_view steppable = R"(float twice(float v) {
    return 2 * v;
}
kernel void k(global float *x) {
    local float tile[8];
    int i = get_global_id(0), l = get_local_id(0);
    float own = twice(x[i]);
    tile[l] = own + twice(1);
    barrier(CLK_LOCAL_MEM_FENCE);
    x[i] = tile[7 - l];
}
)";

} // namespace

class TestDebugging : public QObject
{
    Q_OBJECT

private slots:
    void stopsInAChosenWorkItemAndSteps()
    {
        Bench kiln;
        kiln.openSource(steppable);
        kiln.clickMargin(7);
        kiln.press(Qt::CTRL | Qt::ALT | Qt::Key_2);
        kiln.fill("Work-item", "21");
        QCOMPARE(kiln.stopAfter(Qt::CTRL | Qt::Key_F9), 7);
        QCOMPARE(kiln.shown("Variables", "i"), "21");
        QCOMPARE(kiln.shown("Variables", "own"), "absent");
        VERIFY_CONTAINS(kiln.labels(), "Work-item 21, local 5 in group 2");

        QCOMPARE(kiln.stopAfter(Qt::Key_F11), 2);
        QCOMPARE(kiln.shown("Variables", "v"), "21");
        kiln.clickRow("Call stack", "k");
        QTRY_COMPARE(kiln.shown("Variables", "l"), "5");
        QCOMPARE(kiln.stopAfter(Qt::SHIFT | Qt::Key_F11), 7);
        QCOMPARE(kiln.stopAfter(Qt::Key_F10), 8);
        QCOMPARE(kiln.shown("Variables", "own"), "42");
        QCOMPARE(kiln.stopAfter(Qt::Key_F10), 9);
        QCOMPARE(kiln.stopAfter(Qt::Key_F10), 10);

        kiln.fill("New watch", "tile[7 - l] + 1");
        kiln.press(Qt::Key_Return);
        QTRY_COMPARE(kiln.shown("Watches", "tile[7 - l] + 1"), "39");
        QTRY_COMPARE(kiln.shown("Memory contents", "x[31]"), "31");
        QTest::keyClick(kiln.find<QComboBox>("Memory"), Qt::Key_Down);
        QTRY_COMPARE(kiln.shown("Memory contents", "tile[0]"), "34");
        QCOMPARE(kiln.stopAfter(Qt::CTRL | Qt::Key_F9), 0);
        VERIFY_CONTAINS(kiln.labels(), "Work-item 21 came to no further breakpoint");
    }

    void goesBackToAWorkItemThatHasEnded()
    {
        Bench kiln;
        kiln.openSource(steppable);
        kiln.clickMargin(10);
        kiln.replaceInEditor("float twice", "\nfloat twice"); // the breakpoint moves with its line
        kiln.press(Qt::CTRL | Qt::ALT | Qt::Key_2);
        kiln.fill("Work-item", "5");
        QCOMPARE(kiln.stopAfter(Qt::CTRL | Qt::Key_F9), 11);
        kiln.fill("Work-item", "99");
        kiln.press(Qt::Key_Return);
        QTRY_VERIFY(kiln.labels().contains("k has no work-item 99"));
        kiln.fill("Work-item", "2");
        QCOMPARE(kiln.stopAfter(Qt::Key_Return), 7);
        QCOMPARE(kiln.stopAfter(Qt::CTRL | Qt::Key_F9), 11);
        QCOMPARE(kiln.shown("Variables", "i"), "2");
        kiln.replaceInEditor("float twice", "\n\nfloat twice"); // and so does the arrow
        QCOMPARE(kiln.stopAfter(Qt::Key_F10), 14);
        QCOMPARE(kiln.stopAfter(Qt::SHIFT | Qt::Key_F5), 0);
        QCOMPARE(kiln.run(), "ok");
    }

    void aFailedCheckLeadsToTheLastWriteFromAnyMoment()
    {
        Bench kiln;
        kiln.write("k.cl",
                   "kernel void k(global int *y) {\n    y[get_global_id(0)] += get_global_id(0) == 5 ? 9 : 1;\n}");
        kiln.open(kiln.write("w.kiln", R"({"format": 1, "programs": {"main": {"sources": ["k.cl"]}},
            "buffers": {"y": {"type": "int", "shape": [8]}}, "checks": [{"buffer": "y", "expect": {"expr": "2"}}],
            "steps": [{"launch": "k", "global": [8], "args": ["y"]}, {"launch": "k", "global": [8], "args": ["y"]}]})"));
        VERIFY_CONTAINS(kiln.run(), "1 of 8");
        ReplayController& replay = kiln.session->replay;
        replay.seek(1);
        QVERIFY(kiln.await([&] { return !replay.isBusy(); }));
        QCOMPARE(replay.position(), 1);

        const auto buttons = kiln.window->findChildren<QPushButton*>();
        const auto button = std::ranges::find(buttons, QString("Show the Difference in y"), &QPushButton::text);
        QVERIFY(button != buttons.end());
        QCOMPARE(kiln.stopAfter([&] { (*button)->actions().front()->trigger(); }), 2);
        VERIFY_CONTAINS(kiln.labels(), "writes y[5] here, in k (steps[1])");
        QVERIFY(kiln.await([&] { return !replay.isBusy(); }));
        QTRY_COMPARE(kiln.cell(0, 5).left(2), "18");
    }

    void goesFromAWrongPixelBackToItsCause()
    {
        Bench kiln;
        kiln.write("k.cl", R"(kernel void k(global uchar4 *picture) {
    int x = get_global_id(0), y = get_global_id(1);
    int level = 200;
    if (x == y) level += 100;
    uchar grey = level;
    picture[y * 9 + x] = (uchar4)(grey, grey, grey, 255);
})");
        kiln.open(kiln.write("w.kiln", R"({"format": 1, "programs": {"main": {"sources": ["k.cl"]}},
            "buffers": {"picture": {"type": "uchar4", "shape": [9, 9]}}, "steps": [{"launch": "k", "global": [9, 9], "args": ["picture"]}]})"));
        QCOMPARE(kiln.run(), "ok");
        kiln.press(Qt::CTRL | Qt::Key_2);
        QWidget* canvas = kiln.find<QWidget>("Picture");
        QVERIFY(kiln.await(
            [&] { // once the picture is there
                QTest::mouseClick(canvas, Qt::RightButton, {}, canvas->rect().center());
                return kiln.pane().page().position().has_value();
            },
            10'000));
        QContextMenuEvent request(QContextMenuEvent::Mouse, canvas->rect().center(),
                                  canvas->mapToGlobal(canvas->rect().center()));
        QApplication::sendEvent(canvas, &request);
        QCOMPARE(kiln.stopAfter([] { QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_H); }), 6);
        VERIFY_CONTAINS(kiln.labels(), "writes picture[40] here");
        QVERIFY(kiln.pane().isVisible());
        QCOMPARE(kiln.shown("Variables", "grey"), "44");

        kiln.activate();
        QCOMPARE(kiln.stopAfter(Qt::CTRL | Qt::SHIFT | Qt::Key_F10), 5);
        QCOMPARE(kiln.editor()->findChild<InlineValues*>()->texts().at(5), "level = 300");
        QCOMPARE(kiln.stopAfter(Qt::CTRL | Qt::SHIFT | Qt::Key_F10), 4);
        QCOMPARE(kiln.shown("Variables", "level"), "200");
    }

    void aProbeFollowsEditsAndTheSlider()
    {
        Bench kiln;
        kiln.openSource("kernel void k(global float *x) {\nint i = get_global_id(0);\nif (i > 0)\nx[i] += 10;\n}\n",
                        R"([{"repeat": 5, "as": "t", "steps": [{"launch": "k", "global": ["N"], "args": ["x"]}]}])");
        kiln.clickInEditor("x[i] +=");
        kiln.press(Qt::ALT | Qt::SHIFT | Qt::Key_X);
        QTest::keyClicks(kiln.find<QLineEdit>("Expression"), "x[i] * 2");
        QTest::keyClick(kiln.find<QLineEdit>("Expression"), Qt::Key_Return);
        QTRY_VERIFY_WITH_TIMEOUT(kiln.labels().contains("31 of 32 work-items, from 82 to 142"), 30'000);
        kiln.activate();
        QCOMPARE(kiln.cell(0, 0), "–");
        QCOMPARE(kiln.cell(0, 1), "82");

        QTest::keyClick(kiln.find<QSlider>("Moment of the run"), Qt::Key_Left);
        QTRY_VERIFY(kiln.labels().contains("After k (steps[0].steps[0], t = 3)"));
        QTRY_COMPARE(kiln.cell(0, 1), "62");
        kiln.press(Qt::CTRL | Qt::Key_F5);
        kiln.replaceInEditor("if (i > 0)", "\nif (i > 1)");
        QTRY_VERIFY_WITH_TIMEOUT(kiln.labels().contains("30 of 32"), 30'000);
        VERIFY_CONTAINS(kiln.labels(), "before line 5 in k (steps[0].steps[0], t = 3)");
    }

    void playsARunAndPlotsItsTurns()
    {
        Bench kiln;
        kiln.openSource("kernel void k(global float *x) { x[get_global_id(0)] += 10; }\n",
                        R"([{"repeat": 5, "steps": [{"launch": "k", "global": ["N"], "args": ["x"]}]}])");
        QCOMPARE(kiln.run(), "ok");
        QTest::keyClick(kiln.find<QSlider>("Moment of the run"), Qt::Key_Home);
        QTRY_COMPARE(kiln.cell(0, 1), "1");
        QTest::mouseClick(kiln.find<QWidget>("Play"), Qt::LeftButton);
        QTRY_COMPARE(kiln.cell(0, 1), "51");
        kiln.session->replay.plot({"x", SeriesRequest::Figure::Maximum});
        QTRY_VERIFY(kiln.labels().contains("Maximum of x after each turn of k"));
        QCOMPARE(kiln.session->replay.series()->points.at(2).value, 61);
    }

    void aGuardLeadsToCheckAndOnToTheDebugger()
    {
        Bench kiln;
        kiln.openSource("kernel void k(global float *x) {\nint i = get_global_id(0);\nx[i == 12 ? 32 : i] = 1;\n}\n");
        VERIFY_CONTAINS(kiln.run(), "A kernel wrote x[32], past its 32 elements");
        kiln.clickButton("Find the Cause with Check");
        kiln.awaitSearch();
        QCOMPARE(kiln.shown("Findings", "Out of bounds"), "k.cl:3");
        QCOMPARE(kiln.margin().linesWith(EditorMargin::FindingMarker), std::set{3});
        kiln.clickRow("Findings", "Out of bounds");
        QCOMPARE(kiln.caretLine(), 3);
        kiln.clickButton("Show x[31]");
        QCOMPARE(kiln.pane().page().position()->element, 31);

        QCOMPARE(kiln.stopAfter([&] { kiln.clickButton("Debug This Work-Item"); }), 3);
        QCOMPARE(kiln.shown("Variables", "i"), "12");
        VERIFY_CONTAINS(kiln.labels(), "Work-item 12 writes x[32]");
    }

    void afterACrashCheckHasTheData()
    {
        Bench kiln;
        kiln.openSource("kernel void k(global float *x) { x[1L << 42] = x[0] = 7; }\n");
        VERIFY_CONTAINS(kiln.run(), "crashed");
        kiln.clickButton("Find the Cause with Check");
        kiln.awaitSearch();
        kiln.clickButton("Show x[31]");
        QCOMPARE(kiln.cell(0, 0), "7");
        VERIFY_CONTAINS(kiln.labels(), "These are the data at the end of Check");
    }

    void aLongCheckStreamsFindingsAndOffersLess()
    {
        Bench kiln;
        kiln.openSource("kernel void k(global float *x) { float v = x[-1]; }\n",
                        R"([{"repeat": "N * N * N * N", "steps": [{"launch": "k", "global": [8], "args": ["x"]}]}])");
        kiln.press(Qt::CTRL | Qt::Key_K);
        QVERIFY(kiln.await([&] { return kiln.offers("Smaller Params…"); }));
        QVERIFY(kiln.session->runs.isBusy() && kiln.offers("Check a Part"));
        QCOMPARE(kiln.shown("Findings", "Out of bounds"), "k.cl:1");
        kiln.clickButton("Smaller Params…");
        auto* dialog = kiln.window->findChild<QDialog*>();
        QTest::keySequence(dialog->focusWidget(), QKeySequence::SelectAll);
        QTest::keyClicks(dialog->focusWidget(), "4");
        QTest::keyClick(dialog, Qt::Key_Return);
        kiln.awaitSearch();
        VERIFY_CONTAINS(kiln.labels(), "1 finding. With N = 4.");
        QCOMPARE(kiln.session->document.workspace().params[0].value, "32");
        QVERIFY(kiln.find<QTreeWidget>("Counts")->topLevelItemCount() == 1);
    }

    void showsTheFirstNan()
    {
        Bench kiln;
        kiln.openSource("kernel void k(global float *x) {\nx[get_global_id(0)] = 1 / (x[get_global_id(0)] - 9); }\n");
        kiln.press(Qt::CTRL | Qt::Key_J);
        kiln.awaitSearch();
        QCOMPARE(kiln.shown("Findings", "NaN or infinity"), "k.cl:2");
        QCOMPARE(kiln.pane().page().position()->element, 9);
        QCOMPARE(kiln.cell(1, 1), "inf");
    }

    void opensTheDifferenceBetweenDevices()
    {
        SKIP_WITHOUT_SIMULATOR();
        Bench kiln;
        kiln.openSource("kernel void k(global float *x) { x[20] = __OPENCL_VERSION__; }\n");
        kiln.press(Qt::CTRL | Qt::Key_M);
        auto* reference = kiln.find<QComboBox>("Reference");
        QTest::keyClicks(reference, "Oclgrind");
        QTest::keyClick(reference, Qt::Key_Return);
        kiln.awaitSearch();
        VERIFY_CONTAINS(kiln.labels(), "The devices first differ after k (steps[0])");
        QCOMPARE(kiln.pane().page().reference()->kind, Reference::Kind::OtherDevice);
        QCOMPARE(kiln.pane().page().position()->element, 20);
        const QTreeWidgetItem* step = kiln.find<QTreeWidget>("Compared steps")->topLevelItem(0);
        QVERIFY(step->text(3).endsWith('s') && step->text(4).endsWith('s'));

        kiln.activate();
        QCOMPARE(kiln.run(), "ok");
        QVERIFY(!kiln.pane().page().settings().reference);
    }
};

QTEST_MAIN(TestDebugging)
#include "test_debugging.moc"

#include "tests/support/property.h"
#include "tests/support/verify.h"
#include "tests/widgets/param_drag.h"
#include "widgets/editor/text_search.h"

#include <QApplication>
#include <QSignalSpy>
#include <QTimer>

using namespace kiln;
using namespace kiln::test;
using Sci = QsciScintillaBase;

namespace {

constexpr const char* source = "kernel void k(global int *out)\n{\n  int a1 = 1, A2 = 2;\n\n  out[0] = a1 + A2;\n}\n";

} // namespace

/// Editing text, and live mode.
class TestEditor : public QObject
{
    Q_OBJECT

private slots:
    void findStepsThroughMatchesAndWraps()
    {
        Workbench kiln;
        kiln.open(kiln.write("k.cl", source));
        kiln.press(Qt::CTRL | Qt::Key_F);
        kiln.type("a2");
        QCOMPARE(kiln.editor()->selectedText(), "A2");
        VERIFY_CONTAINS(kiln.labels(), "1 of 2");
        kiln.type("\n");
        VERIFY_CONTAINS(kiln.labels(), "2 of 2");
        kiln.press(Qt::Key_F3);
        VERIFY_CONTAINS(kiln.labels(), "1 of 2");
        kiln.press(Qt::SHIFT | Qt::Key_F3);
        VERIFY_CONTAINS(kiln.labels(), "2 of 2");
        kiln.clickButton("Match case");
        VERIFY_CONTAINS(kiln.labels(), "No match");
        kiln.clickButton("Regular expression");
        kiln.fill("Find", "a(");
        VERIFY_CONTAINS(kiln.labels(), "Bad expression");
        kiln.press(Qt::Key_Escape);
        QVERIFY(kiln.editor()->hasFocus());
    }

    void replaceUsesGroupsAndUndoesAtOnce()
    {
        Workbench kiln;
        kiln.open(kiln.write("k.cl", source));
        kiln.press(Qt::CTRL | Qt::Key_H);
        kiln.clickButton("Regular expression");
        kiln.fill("Find", R"(a(\d))");
        kiln.fill("Replace with", "v\\1_$1\n");
        VERIFY_CONTAINS(kiln.editor()->bytes(), "int v1_1 = 1, A2 = 2;");
        const std::string afterOne = kiln.editor()->bytes();
        kiln.clickButton("Replace All");
        VERIFY_CONTAINS(kiln.editor()->bytes(), "out[0] = v1_1 + v2_2;");
        VERIFY_CONTAINS(kiln.labels(), "3 replaced");
        kiln.press(Qt::Key_Escape);
        kiln.press(QKeySequence::Undo);
        COMPARE_TEXT(kiln.editor()->bytes(), afterOne);
    }

    void searchCountsCharactersAndAnswersInBytes()
    {
        const std::string text = "caf\xe9 CAFÉ 😀x\r\nend";
        const auto found = findAll(text, {"café"});
        QCOMPARE(found.size(), 2U);
        QVERIFY(found[0][0] == (ByteRange{0, 4}) && found[1][0] == (ByteRange{5, 10}));
        const auto last = findAll(text, {"(.)x$", false, false, true});
        COMPARE_TEXT(expandReplacement(R"(<\1>\n)", last.at(0), text, "\r\n"), "<😀>\r\n");
        QCOMPARE(findAll("in int in_ in", {"in", false, true}).size(), 2U);

        // Whatever the bytes, one match for each character tiles them exactly.
        QVERIFY(holds([] {
            std::string bytes;
            for (int i = draw(0, 30); i > 0; --i)
                bytes += pick(std::array{"a", "é", "€", "😀", "\xe9", "\xf0\x9f", "\x80", "\n"});
            std::size_t done = 0;
            for (const SearchMatch& match : findAll(bytes, {"(?s).", false, false, true}))
                RC_ASSERT(std::exchange(done, match[0].end) == match[0].start);
            RC_ASSERT(done == bytes.size());
        }));
    }

    void aCommandOnManyLinesIsAnnouncedOnlyAFewTimes()
    {
        Workbench kiln;
        const auto linesOf = [](std::string_view line) { return repeated(line, 2000); };
        const std::string path = kiln.write("k.cl", linesOf("int a;\n"));
        kiln.open(path);
        kiln.editor()->send(Sci::SCI_MARKERADD, 1000, 20);
        QSignalSpy changes(kiln.editor(), &SourceEditor::textChanged);
        const auto gives = [&](std::string_view line) {
            const bool isRight = kiln.session->document.sources().text(path) == linesOf(line) && changes.size() < 20
                              && kiln.editor()->markerFindNext(0, 1 << 20) == 1000;
            changes.clear();
            return isRight;
        };
        const auto pressGives = [&](const QKeySequence& keys, std::string_view line) {
            kiln.press(QKeySequence::SelectAll);
            kiln.press(keys);
            return gives(line);
        };
        QVERIFY(pressGives(Qt::CTRL | Qt::Key_Slash, "// int a;\n"));
        QVERIFY(pressGives(QKeySequence::Undo, "int a;\n"));
        QVERIFY(pressGives(QKeySequence::Redo, "// int a;\n"));
        QVERIFY(pressGives(Qt::CTRL | Qt::Key_Slash, "int a;\n"));
        QVERIFY(pressGives(Qt::Key_Tab, "    int a;\n"));
        QVERIFY(pressGives(Qt::SHIFT | Qt::Key_Tab, "int a;\n"));
        kiln.press(Qt::CTRL | Qt::Key_H);
        kiln.fill("Find", "int");
        kiln.fill("Replace with", "float");
        kiln.clickButton("Replace All");
        QVERIFY(gives("float a;\n"));
        kiln.press(Qt::Key_Escape);
        QVERIFY(pressGives(QKeySequence::Undo, "int a;\n"));
    }

    void commentsIndentationAndLines()
    {
        Workbench kiln;
        kiln.open(kiln.write("k.cl", source));
        QTimer::singleShot(50, [] {
            QWidget* field = QApplication::activeModalWidget()->focusWidget();
            QTest::keyClicks(field, "3");
            QTest::keyClick(field, Qt::Key_Return);
        });
        kiln.press(Qt::Key_End); // a column that the jump must forget
        kiln.press(Qt::CTRL | Qt::Key_G);
        kiln.activate();
        for (int i = 0; i < 3; ++i)
            kiln.press(Qt::SHIFT | Qt::Key_Down);
        QVERIFY(kiln.await([&] { return kiln.labels().contains("Line 6, column 1 · LF"); }, 5000));
        kiln.press(Qt::CTRL | Qt::Key_Slash);
        VERIFY_CONTAINS(kiln.editor()->bytes(), "{\n  // int a1 = 1, A2 = 2;\n\n  // out[0] = a1 + A2;\n}\n");
        kiln.press(Qt::CTRL | Qt::Key_Slash);
        COMPARE_TEXT(kiln.editor()->bytes(), source);

        kiln.press(Qt::CTRL | Qt::Key_End);
        kiln.type("void f() {\nif (1) {\n2;\n}\n}");
        VERIFY_CONTAINS(kiln.editor()->bytes(), "void f() {\n  if (1) {\n    2;\n  }\n}");
    }

    void foldingZoomAndTabs()
    {
        Workbench kiln;
        kiln.write("h.h", "#define ONE 1\n");
        kiln.open(kiln.write("k.cl", std::string(source) + "#include \"h.h\"\n"));
        SourceEditor* first = kiln.editor();
        kiln.replaceInEditor("int a1", "");
        kiln.press(Qt::CTRL | Qt::Key_BracketLeft);
        QCOMPARE(first->send(Sci::SCI_GETLINEVISIBLE, 4), 0);
        kiln.press(Qt::CTRL | Qt::Key_BracketLeft);
        QCOMPARE(first->send(Sci::SCI_GETLINEVISIBLE, 4), 1);
        kiln.press(Qt::CTRL | Qt::Key_BracketLeft);
        kiln.type("\n");
        QCOMPARE(first->send(Sci::SCI_GETLINEVISIBLE, 5), 1);
        kiln.press(QKeySequence::Save);

        kiln.clickRow("Workspace", "h.h");
        COMPARE_TEXT(kiln.editor()->bytes(), "#define ONE 1\n");
        kiln.press(Qt::CTRL | Qt::Key_Equal);
        QCOMPARE(first->send(Sci::SCI_GETZOOM), 1);
        kiln.type("x");
        kiln.press(Qt::CTRL | Qt::Key_W);
        VERIFY_CONTAINS(kiln.labels(), "h.h has unsaved changes");
        kiln.clickButton("Discard");
        QCOMPARE(kiln.editor(), first);
        kiln.press(Qt::CTRL | Qt::Key_W);
        QVERIFY(!kiln.editor());
        QCOMPARE(kiln.run(), "ok"); // from the files on disk
    }

    void undoInTheEditorTakesTheNewestEdit()
    {
        Workbench kiln;
        kiln.open(kiln.write("k.cl", source));
        Document& document = kiln.session->document;
        kiln.type(" ");
        document.edit("Edit Programs", [](Workspace& workspace) { workspace.programs[0].options = "-DZ"; });
        const auto state = [&] { return document.workspace().programs[0].options + kiln.editor()->bytes().front(); };
        kiln.press(QKeySequence::Undo);
        COMPARE_TEXT(state(), " ");
        kiln.press(Qt::CTRL | Qt::SHIFT | Qt::Key_Z);
        COMPARE_TEXT(state(), "-DZ ");
        kiln.press(QKeySequence::Undo);
        kiln.press(QKeySequence::Undo);
        COMPARE_TEXT(state(), "k");
    }

    void oldErrorsAndMissingFilesAreSaidToBeSo()
    {
        Workbench kiln;
        const auto path = kiln.write("k.cl", source);
        kiln.open(path);
        kiln.type("x");
        VERIFY_CONTAINS(kiln.run(), "The build failed");
        kiln.editor()->setFocus();
        kiln.press(Qt::Key_Backspace);
        VERIFY_CONTAINS(kiln.labels(), "Before the last edit: The build failed");
        VERIFY_CONTAINS(kiln.labels(), "Edited since this build");
        std::filesystem::remove(path);
        QVERIFY(kiln.await([&] { return kiln.labels().contains("Moved or deleted on disk: k.cl"); }, 5000));
    }

    void liveModeFollowsTypingAndKeepsTheLastGoodResult()
    {
        Workbench kiln;
        kiln.open(kiln.write("k.cl", "kernel void k(global int *out) { printf(\"hi\"); out[0] = 1; }\n"));
        QVERIFY(!kiln.session->runs.isAutoRun());
        kiln.clickButton("Live");
        QVERIFY(kiln.await([&] { return kiln.cell(0, 0) == "1"; }));
        kiln.replaceInEditor("= 1", "= 25");
        QVERIFY(kiln.await([&] { return kiln.cell(0, 0) == "25"; }));

        kiln.type(" +");
        QVERIFY(kiln.await([&] { return kiln.labels().contains("The build failed"); }));
        QCOMPARE(kiln.cell(0, 0), "25");
        COMPARE_TEXT(kiln.find<TextView>("Kernel output")->bytes(), "hi");
        VERIFY_CONTAINS(kiln.labels(), "From an earlier run");
    }

    void theDataFollowADraggedParam()
    {
        Workbench kiln;
        kiln.write("k.cl", "kernel void k(global float *out, float gain) { out[get_global_id(0)] = gain; }");
        kiln.open(
            kiln.write("k.kiln", R"({"format": 1, "params": {"GAIN": 0.25}, "programs": {"main": {"sources": ["k.cl"]}},
            "buffers": {"out": {"type": "float", "shape": [8]}},
            "steps": [{"launch": "k", "global": [8], "args": ["out", "GAIN"]}]})"));
        const auto gain = [&] { return kiln.session->document.workspace().params.front().value; };
        ParamDrag(kiln, "GAIN").moveBy(3); // an unsteady click
        QCOMPARE(gain(), "0.25");
        ParamDrag(kiln, "GAIN").moveBy(50);
        QCOMPARE(gain(), "0.50");
        QVERIFY(!kiln.session->runs.isBusy() && !kiln.session->runs.report());

        kiln.press(Qt::CTRL | Qt::Key_F5);
        {
            ParamDrag drag(kiln, "GAIN");
            for (int i = 0; i < 10; ++i)
                drag.moveBy(-25);
            QVERIFY(kiln.await([&] { return gain() == "-0.75" && !kiln.session->runs.isBusy(); }));
            QCOMPARE(kiln.cell(0, 0), "-0.75");
        }
        kiln.session->document.undoStack().undo();
        QCOMPARE(gain(), "0.50");
    }

    void liveModeEndsALongRunByItself()
    {
        Workbench kiln;
        kiln.open(kiln.write("k.cl", "kernel void k(global float *out) { float v = out[1];\n"
                                     "for (ulong i = 0; i < 1UL << 40; i++) v = v * 0.5f + 1; out[0] = v; }\n"));
        if (kiln.session->devices.current()->device.type != DeviceType::Cpu)
            QSKIP("A GPU would be held for the whole time.");
        kiln.press(Qt::CTRL | Qt::Key_F5);
        QVERIFY(kiln.await([&] { return kiln.session->runs.report() != nullptr; }));
        VERIFY_CONTAINS(kiln.awaitOutcome(), "time limit of 10 s");
    }

    void liveModeDropsAStaleRun()
    {
        Workbench kiln;
        kiln.open(kiln.write("k.cl", "kernel void k(global float *out) { float v = out[1];\n"
                                     "for (uint i = 0; i < 4000000000u; i++) v = v * 0.5f + 1; out[0] = v; }\n"));
        const QSignalSpy activity(&kiln.session->runs, &RunController::activityChanged);
        const QSignalSpy finished(&kiln.session->runs, &RunController::finished);
        kiln.press(Qt::CTRL | Qt::Key_F5);
        QVERIFY(kiln.await([&] { return !activity.isEmpty() && activity.last()[0] == "Running k"; }));
        kiln.replaceInEditor("4000000000u", "1");
        QCOMPARE(kiln.awaitOutcome(), "ok");
        QCOMPARE(kiln.cell(0, 0), "1");
        QCOMPARE(finished.size(), 1);

        kiln.press(QKeySequence::Save);
        kiln.open(kiln.write("other.cl", source));
        QVERIFY(!kiln.session->runs.isAutoRun() && !kiln.session->runs.report()); // opening never runs
    }
};

QTEST_MAIN(TestEditor)
#include "test_editor.moc"

#include "tests/support/verify.h"
#include "tests/widgets/workbench.h"
#include "widgets/editor/assist/code_assist.h"
#include "widgets/editor/assist/code_marks.h"
#include "widgets/editor/assist/code_text.h"

#include <QApplication>
#include <QComboBox>
#include <QElapsedTimer>
#include <QLabel>
#include <QListView>
#include <QSignalSpy>
#include <QTextDocumentFragment>

using namespace kiln;
using namespace kiln::test;

namespace {

constexpr const char* header = "// caf\xe9\r\n"
                               "typedef struct { char tag; float4 at; } Body;\r\n"
                               "/* \xe9 \xc3\xa9 */ real twice(real value) { return 2 * value; }\r\n";

constexpr const char* source = "#include \"common.h\"\n"
                               "#if FAST\n"
                               "#define STEP 2\n"
                               "#else\n"
                               "#define STEP 1\n"
                               "#endif\n"
                               "float helper(float x) { return twice(sqrt(x)); }\n"
                               "kernel void k(global Body *bodies, float4 shift) {\n"
                               "    int index = 0, index_step = STEP;\n"
                               "    /* \xe9 */ HERE;\n"
                               "}\n";

class Desk : public Workbench
{
public:
    Desk()
    {
        write("common.h", header);
        write("k.cl", source);
        const QSignalSpy analysed(window->findChild<CodeAssist*>(), &CodeAssist::analysed);
        open(write("k.kiln", R"({"format": 1, "programs": {"main": {"sources": ["k.cl"],
            "defines": {"FAST": "1", "HERE": "index++"}, "typedefs": {"real": "float"}}}})"));
        await([&] { return !analysed.isEmpty(); });
    }

    long offsetOf(std::string_view text) const { return static_cast<long>(editor()->bytes().find(text)); }
    bool holds(std::string_view text) const { return offsetOf(text) >= 0; }
    bool has(CodeMarks::Indicator indicator, std::string_view text) const
    {
        return holds(text) && editor()->send(SourceEditor::SCI_INDICATORVALUEAT, indicator, offsetOf(text)) != 0;
    }
    QPoint pointOf(std::string_view text) const { return cellAt(*editor(), offsetOf(text)).center() + QPoint(2, 0); }
    void click(std::string_view text, Qt::KeyboardModifiers keys = {})
    {
        QTest::mouseClick(editor()->viewport(), Qt::LeftButton, keys, pointOf(text));
    }
    void hover(std::string_view text)
    {
        QTest::mouseMove(window->windowHandle(), editor()->viewport()->mapTo(window.get(), pointOf(text)));
    }
    /// Selects the placeholder statement and types over it.
    void typeStatement(const QString& text)
    {
        click("HERE");
        press(Qt::SHIFT | Qt::Key_End);
        type(text);
    }

    /// These wait for their popup.
    QStringList completions()
    {
        const auto* list = find<QListView>("Completions");
        await([&] { return list->isVisible(); }, 10'000);
        QStringList names;
        for (int row = 0; row < list->model()->rowCount(); ++row)
            names << list->model()->index(row, 0).data().toString();
        return names;
    }
    QString tip(const QString& name, const QString& awaited)
    {
        const auto* label = find<QLabel>(name);
        const auto text = [&] {
            return label->isVisible() ? QTextDocumentFragment::fromHtml(label->text()).toPlainText() : "";
        };
        await([&] { return text().contains(awaited); }, 10'000);
        return text();
    }
};

} // namespace

#define VERIFY_TIP(name, part) VERIFY_CONTAINS(kiln.tip(name, part), part)
#define VERIFY_SOON(condition) QVERIFY(kiln.await([&] { return condition; }, 20'000))

class TestAssist : public QObject
{
    Q_OBJECT

private slots:
    void followsTheDriversMacros()
    {
        Desk kiln;
        kiln.replaceInEditor("FAST", "!__OPENCL_VERSION__");
        QVERIFY(kiln.await([&] { return kiln.has(CodeMarks::Inactive, "STEP 2"); }));
        QVERIFY(!kiln.has(CodeMarks::Inactive, "STEP 1"));
    }

    void marksAFeatureThatTheDeviceLacks()
    {
        Desk kiln;
        kiln.replaceInEditor("HERE", "queue_t lacking");
        VERIFY_CONTAINS(kiln.run(), "k.cl:10: The program uses device-side enqueue");
        QVERIFY(kiln.await([&] { return kiln.has(CodeMarks::Error, "lacking"); }));
    }

    void completesWhileTyping()
    {
        Desk kiln;
        kiln.typeStatement("index_");
        QCOMPARE(kiln.completions(), QStringList{"index_step"});
        kiln.press(Qt::Key_Tab);
        kiln.type(" = global_i");
        QCOMPARE(kiln.completions().value(0), "get_global_id");
        kiln.type("\n(0) + bodies->");
        QCOMPARE(kiln.completions(), (QStringList{"at", "tag"}));
        kiln.press(Qt::Key_Down);
        kiln.press(Qt::Key_Down);
        kiln.type("\n.");
        QCOMPARE(kiln.completions().mid(0, 5), (QStringList{"x", "y", "z", "w", "xy"}));
        const auto* list = kiln.find<QListView>("Completions");
        const QPoint row = list->visualRect(list->model()->index(2, 0)).center();
        QTest::mouseClick(kiln.window->windowHandle(), Qt::LeftButton, {},
                          list->viewport()->mapTo(kiln.window.get(), row));
        kiln.type(";");
        VERIFY_CONTAINS(kiln.editor()->bytes(), "index_step = get_global_id(0) + bodies->at.z;");
    }

    void leavesWholeWordsCommentsAndNumbersAlone()
    {
        Desk kiln;
        const auto* list = kiln.find<QListView>("Completions");
        kiln.typeStatement("index");
        QCOMPARE(kiln.completions(), (QStringList{"index", "index_step"}));
        kiln.type("\n= 1.");
        QTest::qWait(300);
        QVERIFY(list->isHidden());
        kiln.type("0; // ind");
        QTest::qWait(300);
        kiln.type("\nshi");
        QCOMPARE(kiln.completions().value(0), "shift");
        kiln.press(Qt::Key_Escape);
        kiln.type("f");
        QVERIFY(list->isHidden());
        kiln.press(Qt::CTRL | Qt::Key_Space);
        QCOMPARE(kiln.completions().value(0), "shift");
        kiln.type("\n");
        VERIFY_CONTAINS(QString::fromStdString(kiln.editor()->bytes()).simplified(), "index = 1.0; // ind shift }");
    }

    void showsSignatures()
    {
        Desk kiln;
        kiln.typeStatement("clamp(");
        VERIFY_TIP("Signature", "1–4 of");
        kiln.press(Qt::CTRL | Qt::SHIFT | Qt::Key_Space);
        VERIFY_TIP("Signature", "5–8 of");
        kiln.type("shift, helper(");
        VERIFY_TIP("Signature", "float helper(float x)");
        kiln.type("1), ");
        VERIFY_TIP("Signature", "float4 clamp(float4, float, float)");
        const auto* label = kiln.find<QLabel>("Signature");
        QVERIFY(label->text().contains("</b>)"));
        kiln.type("2)");
        VERIFY_SOON(label->isHidden());
    }

    void explainsWhatIsUnderTheMouse()
    {
        Desk kiln;
        kiln.hover("bodies");
        VERIFY_TIP("Symbol", "global Body *bodies");
        VERIFY_TIP("Symbol", "16    16  float4 at");
        kiln.click("shift");
        kiln.press(Qt::CTRL | Qt::Key_I);
        VERIFY_TIP("Symbol", "float4 shift\n16 bytes");
        kiln.press(Qt::Key_Escape);
        QVERIFY(kiln.find<QLabel>("Symbol")->isHidden());
    }

    void goesToADefinitionInAHeader()
    {
        Desk kiln;
        kiln.click("sqrt");
        kiln.press(Qt::Key_F12);
        VERIFY_TIP("Symbol", "sqrt is built into OpenCL C.");
        kiln.click("twice", Qt::ControlModifier);
        VERIFY_SOON(kiln.editor()->path() == kiln.path("common.h"));
        QCOMPARE(caretOf(*kiln.editor()), kiln.offsetOf("twice"));

        // The header knows the program's typedef, and the source sees the header's unsaved text.
        kiln.press(Qt::CTRL | Qt::Key_End);
        kiln.type("constant real added = unknown;");
        VERIFY_SOON(kiln.has(CodeMarks::Error, "unknown"));
        QVERIFY(!kiln.has(CodeMarks::Error, "real"));
        kiln.press(Qt::ALT | Qt::Key_Left);
        QCOMPARE(caretOf(*kiln.editor()), kiln.offsetOf("twice"));
        VERIFY_SOON(kiln.has(CodeMarks::Error, "common.h"));
        kiln.typeStatement("adde");
        QCOMPARE(kiln.completions(), QStringList{"added"});
    }

    void underlinesErrorsUntilTheDriverHasSpoken()
    {
        Desk kiln;
        const auto inlineMessage = [&] { return kiln.editor()->annotation(9); };
        kiln.typeStatement("index = missing;");
        VERIFY_SOON(kiln.has(CodeMarks::Error, "missing"));
        QVERIFY(!kiln.has(CodeMarks::Error, " missing"));
        QCOMPARE(inlineMessage(), "");
        kiln.hover("missing");
        VERIFY_TIP("Symbol", "use of undeclared identifier 'missing'");

        kiln.press(Qt::CTRL | Qt::Key_B);
        VERIFY_CONTAINS(kiln.awaitOutcome(), "The build failed");
        VERIFY_CONTAINS(inlineMessage(), "undeclared identifier 'missing'");
        QVERIFY(kiln.has(CodeMarks::Error, "missing") && !kiln.has(CodeMarks::Error, " missing"));
        kiln.type(" ");
        QCOMPARE(inlineMessage(), "");
    }

    void wrapsALongMessage()
    {
        Desk kiln;
        const std::string message = fmt::format("{}", fmt::join(std::vector<std::string>(100, "word"), " "));
        CodeMarks::of(*kiln.editor()).setDriverMarks(std::vector<CodeMark>{{Severity::Error, {0, 1}, message}});
        const auto breaks = [&] { return kiln.editor()->annotation(0).count('\n'); };
        const qsizetype wide = breaks();
        QVERIFY(wide > 0);
        kiln.editor()->setFixedWidth(kiln.editor()->width() / 2);
        VERIFY_SOON(breaks() > wide);
        COMPARE_TEXT(kiln.editor()->annotation(0).remove('\n').toStdString(), message);
    }

    void dropsSquigglesThatTheDriverDisowns()
    {
        Desk kiln;
        kiln.typeStatement("\n#ifndef KILN_SOURCE_HASH\nonly_libclang;\n#endif"); // only a driver's build has this
        VERIFY_SOON(kiln.has(CodeMarks::Error, "only_libclang"));
        kiln.press(Qt::CTRL | Qt::Key_B);
        QCOMPARE(kiln.awaitOutcome(), "ok");
        QTest::qWait(400);
        QVERIFY(!kiln.has(CodeMarks::Error, "only_libclang"));
    }

    void dimsInactiveBranches()
    {
        Desk kiln;
        QVERIFY(kiln.has(CodeMarks::Inactive, "STEP 1"));
        QVERIFY(!kiln.has(CodeMarks::Inactive, "STEP 2") && !kiln.has(CodeMarks::Inactive, "#else"));
        kiln.click("FAST");
        kiln.type("!");
        VERIFY_SOON(kiln.has(CodeMarks::Inactive, "STEP 2"));
        QVERIFY(!kiln.has(CodeMarks::Inactive, "STEP 1"));
    }

    void outlinesFunctions()
    {
        Desk kiln;
        auto* outline = kiln.find<QComboBox>("Outline");
        QCOMPARE(outline->count(), 2);
        kiln.click("HERE");
        VERIFY_SOON(outline->currentText() == "k");
        kiln.press(Qt::CTRL | Qt::SHIFT | Qt::Key_O);
        QTest::keyClick(outline->view(), Qt::Key_Up);
        QTest::keyClick(outline->view(), Qt::Key_Return);
        VERIFY_SOON(caretOf(*kiln.editor()) == kiln.offsetOf("helper"));
    }

    void typesOnWhileLibclangHangs()
    {
        std::string text = "#define M0 1\n";
        for (int i = 1; i < 40; ++i)
            text += fmt::format("#define M{0} M{1} + M{1}\n", i, i - 1);
        Workbench kiln;
        kiln.open(kiln.write("k.cl", text + "#if M3\n#endif\nkernel void k() { }\n"));
        const QSignalSpy analysing(kiln.window->findChild<CodeAssist*>(), &CodeAssist::analysing);
        kiln.replaceInEditor("\n#endif", "9 \n");
        VERIFY_SOON(!analysing.isEmpty());
        const auto* outline = kiln.find<QComboBox>("Outline");
        VERIFY_SOON(outline->toolTip().contains("libclang hung"));

        kiln.type("\n");
        QTest::qWait(400); // it hangs anew
        const QSignalSpy analysed(kiln.window->findChild<CodeAssist*>(), &CodeAssist::analysed);
        kiln.press(Qt::CTRL | Qt::Key_End);
        kiln.type("void later(float4 v) { sin(v.x); }");
        QApplication::processEvents();
        QVERIFY(analysed.isEmpty()); // the keys did not wait for libclang
        VERIFY_CONTAINS(kiln.editor()->bytes(), "void later(float4 v) { sin(v.x); }");
        kiln.replaceInEditor("M39 \n", "1\n");
        VERIFY_SOON(outline->count() == 2);
    }
};

QTEST_MAIN(TestAssist)
#include "test_assist.moc"

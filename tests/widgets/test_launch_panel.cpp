#include "core/formats/workspace_file.h"
#include "core/model/text.h"
#include "tests/support/verify.h"
#include "tests/widgets/workbench.h"

#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QTimer>

using namespace kiln;
using namespace kiln::test;

namespace {

constexpr const char* kernels = R"(typedef float real;
kernel void paint(global real *out, real level, int2 shift, int n) {
    int i = get_global_id(0);
    if (i < n) out[i] = level + shift.x * 10 + shift.y;
}
kernel void count(global int *out) { out[get_global_id(0)] = get_global_id(0); }
)";

/// Does something in the modal dialog that the next key or click opens.
void inNextDialog(const std::function<void(QWidget*)>& action)
{
    QTimer::singleShot(0, [action] {
        if (QWidget* dialog = QApplication::activeModalWidget())
            action(dialog);
        else
            inNextDialog(action);
    });
}

} // namespace

/// Editing and saving the workspace in the window.
class TestLaunchPanel : public QObject
{
    Q_OBJECT

private slots:
    void guessesAreMarkedAndEditable()
    {
        Workbench kiln;
        kiln.open(kiln.write("k.cl", kernels));
        const auto marks = [&] { return kiln.labels().split('\n').count("guess"); };
        QCOMPARE(marks(), 5); // four arguments and the global size
        QVERIFY(!kiln.window->isWindowModified());

        kiln.fill("level", "1 / 4");
        kiln.fill("shift", "3, min(4, 9)");
        QCOMPARE(marks(), 3);
        VERIFY_CONTAINS(kiln.labels(), "= 0.25");
        QVERIFY(kiln.window->isWindowModified());
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.cell(0, 0), "34.25");
    }

    void whatWasTypedSurvivesANewSignature()
    {
        Workbench kiln;
        kiln.open(kiln.write("k.cl", kernels));
        kiln.fill("level", "7");
        kiln.fill("shift", "0");
        kiln.replaceInEditor("int n", "int n, float extra");
        QVERIFY(kiln.await([&] { return kiln.labels().contains("extra"); }));
        QCOMPARE(kiln.find<QLineEdit>("level")->text(), "7");
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.cell(0, 0), "7");
    }

    void theFormIsWorkedByKeyboardAndFollowsARenamedKernel()
    {
        Workbench kiln;
        kiln.open(kiln.write("k.cl", kernels));
        kiln.press(Qt::ALT | Qt::Key_3);
        kiln.press(Qt::Key_Down);
        for (int i = 0; i < 3; ++i) // the buffer, its button, the global size
            kiln.press(Qt::Key_Tab);
        kiln.type("12");
        QCOMPARE(kiln.find<QLineEdit>("global")->text(), "12");
        kiln.replaceInEditor("count", "number");
        QVERIFY(kiln.await([&] { return kiln.find<QComboBox>("Kernel")->currentText() == "number"; }));
        QCOMPARE(kiln.find<QLineEdit>("global")->text(), "12");
    }

    void anotherKernelIsChosenFromTheList()
    {
        Workbench kiln;
        kiln.open(kiln.write("k.cl", kernels));
        QTest::keyClick(kiln.find<QComboBox>("Kernel"), Qt::Key_Down);
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.cell(1, 2), "10");
        QVERIFY(!kiln.window->isWindowModified());

        kiln.fill("global", "16");
        QTest::keyClick(kiln.find<QComboBox>("Kernel"), Qt::Key_Up);
        kiln.press(Qt::Key_Down); // the list keeps the focus, and each kernel its launch
        QCOMPARE(kiln.find<QLineEdit>("global")->text(), "16");
    }

    void aBadSizeIsExplainedBeforeRunningAndUndone()
    {
        Workbench kiln;
        kiln.openExample("saxpy");
        kiln.fill("global", "N");
        QVERIFY(kiln.await([&] { return kiln.labels().contains("round_up(100000, 64) = 100032"); }));
        QVERIFY(!kiln.session->runs.report());

        kiln.clickRow("Workspace", "Params");
        kiln.press(QKeySequence::Undo);
        QCOMPARE(kiln.find<QLineEdit>("global")->text(), "round_up(N, 64)");
        QVERIFY(!kiln.window->isWindowModified());
    }

    void aProblemOutsideTheLaunchHasRoomToShow()
    {
        Workbench kiln;
        kiln.openExample("blur");
        kiln.session->document.edit("Break", [](Workspace& workspace) { workspace.buffers[0].type = "flaot"; });
        const auto shows = [](const QLabel* label) {
            return label->isVisible() && label->text().contains("waves.type: There is no type")
                && label->height() >= label->heightForWidth(label->width());
        };
        QVERIFY(kiln.await([&] { return std::ranges::any_of(kiln.window->findChildren<QLabel*>(), shows); }, 10'000));
    }

    void aSavedWorkspaceIsFittedOnlyOnRequest()
    {
        Workbench kiln;
        kiln.openExample("saxpy");
        kiln.replaceInEditor("int n", "int n, int offset");
        QVERIFY(kiln.await([&] { return kiln.labels().contains("also needs a value for offset"); }));
        QVERIFY(!kiln.session->document.isWorkspaceModified());
        kiln.clickButton("Fit the Arguments to the Signature");
        QCOMPARE(kiln.run(), "ok");
    }

    void paramsAndBuffersAreEdited()
    {
        Workbench kiln;
        kiln.openExample("saxpy");
        kiln.clickRow("Workspace", "A", true);
        kiln.type("5\n");
        QVERIFY(kiln.await([&] { return kiln.labels().contains("= 5\n"); }));
        kiln.clickButton("Edit the buffer of y");
        QTest::keyClick(kiln.find<QLineEdit>("Value"), Qt::Key_End);
        QTest::keyClicks(kiln.find<QLineEdit>("Value"), "00");
        QTest::keyClick(kiln.find<QLineEdit>("Value"), Qt::Key_Return);
        kiln.activate();
        VERIFY_CONTAINS(kiln.run(), "A check failed");
        QCOMPARE(kiln.cell(0, 2), "110");
    }

    void savingChangesOnlyWhatWasEdited()
    {
        Workbench kiln;
        kiln.openExample("saxpy");
        const std::string name = std::filesystem::relative(kiln.session->document.path(), kiln.path());
        const std::string before = kiln.read(name);
        kiln.fill("local", "32");
        kiln.replaceInEditor("i < n", "n > i");
        kiln.press(QKeySequence::Save);
        QVERIFY(!kiln.window->isWindowModified());
        COMPARE_TEXT(kiln.read(name), replaced(before, "\"local\": [64]", "\"local\": [32]"));
        VERIFY_CONTAINS(kiln.read(replaced(name, ".kiln", ".cl")), "if (n > i)");
    }

    void aBareFilesLaunchIsSavedAsAWorkspace()
    {
        Workbench kiln;
        kiln.open(kiln.write("k.cl", kernels));
        kiln.fill("level", "9");
        inNextDialog([](QWidget* dialog) { QTest::keyClick(dialog->focusWidget(), Qt::Key_Return); });
        kiln.press(QKeySequence::Save);
        const Workspace saved = loadWorkspace(kiln.path("k.kiln"));
        COMPARE_TEXT(*launchesOf(saved).at(0).launch->args.field("level")->word(), "9");
        QVERIFY(kiln.window->windowTitle().startsWith("k.kiln"));
    }

    void closingAsksAboutUnsavedText()
    {
        Workbench kiln;
        kiln.open(kiln.write("k.cl", kernels));
        kiln.type("// mine\n");
        inNextDialog([](QWidget* dialog) { QTest::keyClick(dialog, Qt::Key_Escape); });
        QVERIFY(!kiln.window->close());
        inNextDialog([](QWidget* dialog) { QTest::keyClick(dialog, Qt::Key_Return); });
        QVERIFY(kiln.window->close());
        COMPARE_TEXT(kiln.read("k.cl"), std::string("// mine\n") + kernels);
    }

    void aBadFileLeavesTheOpenOneAlone()
    {
        Workbench kiln;
        kiln.openExample("saxpy");
        kiln.window->open(kiln.write("<b>.kiln", R"({"format": 1, "stpes": []})").c_str());
        VERIFY_CONTAINS(kiln.labels(), R"(<b>.kiln: The key "stpes" is unknown. Did you mean "steps"?)");
        QCOMPARE(kiln.run(), "ok");
    }
};

QTEST_MAIN(TestLaunchPanel)
#include "test_launch_panel.moc"

#include "tests/support/simulator.h"
#include "tests/support/verify.h"
#include "tests/widgets/workbench.h"
#include "widgets/common/style/theme.h"

#include <QComboBox>
#include <QDir>
#include <QMenuBar>
#include <QScopeGuard>
#include <QSignalSpy>
#include <QTreeWidget>

using namespace kiln;
using namespace kiln::test;

/// From the editor to the results, on the default device. No kernel here is endless, so that may be a GPU.
class TestRunning : public QObject
{
    Q_OBJECT

private slots:
    void noTwoCommandsOfTheWindowShareKeys()
    {
        const Workbench kiln;
        QStringList keys;
        for (const QAction* action : kiln.window->findChildren<QAction*>()) {
            if (action->shortcutContext() == Qt::WindowShortcut && !action->shortcut().isEmpty())
                keys << action->shortcut().toString();
        }
        for (const QAction* menu : kiln.window->menuBar()->actions())
            keys << QKeySequence::mnemonic(menu->text()).toString();
        QVERIFY(keys.size() > 50);
        QVERIFY(kiln.window->menuBar()->actions().size() <= 8);
        for (const QString& key : keys)
            QVERIFY2(keys.count(key) == 1, qPrintable(key));
    }

    void anEditShowsInTheTable()
    {
        Workbench kiln;
        qInfo("On %s", kiln.session->devices.current()->device.name.c_str());
        kiln.openExample("saxpy");
        QVERIFY(!kiln.session->runs.report()); // opening never runs
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.cell(0, 3), "7");
        VERIFY_CONTAINS(kiln.labels(), "1 check passed");

        kiln.replaceInEditor("a * x[i]", "a * x[i] + 100");
        VERIFY_CONTAINS(kiln.run(), "100,000 of 100,000 elements differ");
        QCOMPARE(kiln.cell(0, 3), "107");
        QCOMPARE(kiln.cell(12499, 7), "200099"); // far beyond what came with the run
    }

    void aKernelInAScriptGetsItsDefineAndIsSavedBack()
    {
        Workbench kiln;
        const auto path = kiln.write("a.py", "import sys\nSOURCE = \"\"\"\nkernel void k(global int *out)\n"
                                             "{ out[get_global_id(0)] = GAIN + 1; }\n\"\"\"\nsys.exit()\n");
        kiln.open(path);
        QVERIFY(!kiln.editor()->isPython());
        VERIFY_CONTAINS(kiln.run(), "GAIN");
        const long style = kiln.editor()->send(QsciScintillaBase::SCI_ANNOTATIONGETSTYLE, 3);
        QCOMPARE(kiln.editor()->send(QsciScintillaBase::SCI_STYLEGETFORE, style) & 0xff, colors().error.red());
        kiln.fill("GAIN", "4\n");
        QTRY_VERIFY_WITH_TIMEOUT(kiln.labels().contains("1 kernel built"), 30000);
        kiln.replaceInEditor("+ 1", "+ 2");
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.cell(0, 3), "6");
        kiln.session->document.save();
        QFile saved(path);
        QVERIFY(saved.open(QFile::ReadOnly));
        QVERIFY(saved.readAll().endsWith("GAIN + 2; }\n\"\"\"\nsys.exit()\n"));
    }

    void aGoodRunFollowsACrash()
    {
        Workbench kiln;
        kiln.open(kiln.write("k.cl", "kernel void stray(global int *out) { out[(size_t)1 << 42] = 5; }\n"));
        VERIFY_CONTAINS(kiln.run(), "The kernel stray crashed");
        VERIFY_CONTAINS(kiln.labels(), "an access outside a buffer");

        kiln.replaceInEditor("(size_t)1 << 42", "0");
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.cell(0, 0), "5");
    }

    void stopCostsOnlyItsRun()
    {
        Workbench kiln;
        kiln.open(kiln.write("k.cl", "kernel void slow(global float *out) {\n"
                                     "float v = out[0]; for (uint i = 0; i < 4000000000u; i++) v = v * 0.5f + 1;\n"
                                     "out[0] = v; }\n"));
        const QSignalSpy activity(&kiln.session->runs, &RunController::activityChanged);
        kiln.press(Qt::Key_F5);
        QVERIFY(kiln.await([&] { return !activity.isEmpty() && activity.last()[0] == "Running slow"; }));
        kiln.clickButton("Stop");
        QCOMPARE(kiln.awaitOutcome(), "Stopped while slow was running.");

        kiln.replaceInEditor("4000000000u", "2");
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.cell(0, 0), "1.5");
    }

    void aLogLineLeadsIntoAHeader()
    {
        Workbench kiln;
        const auto header =
            kiln.write("my headers/value.h", "#define VALUE 1\nint f(void) { /* é */ return missing; }\n");
        kiln.open(
            kiln.write("k.cl", "#include \"my headers/value.h\"\nkernel void k(global int *out) { out[0] = f(); }\n"));
        kiln.clickButton("Build");
        VERIFY_CONTAINS(kiln.awaitOutcome(), "value.h:2: use of undeclared identifier");
        kiln.clickRow("Build messages", "use of undeclared identifier");
        COMPARE_TEXT(kiln.editor()->path(), header);

        kiln.press(Qt::CTRL | Qt::SHIFT | Qt::Key_Right); // the caret is at the word
        QCOMPARE(kiln.editor()->selectedText(), "missing");
        kiln.type("42");
        QCOMPARE(kiln.run(), "ok"); // with the header as it is in the editor, unsaved
        QCOMPARE(kiln.cell(0, 0), "42");
    }

    void printfGoesToTheOutputPanel()
    {
        Workbench kiln;
        kiln.openExample("reduce");
        for (int run = 0; run < 2; ++run) {
            QCOMPARE(kiln.run(), "ok");
            COMPARE_TEXT(kiln.find<TextView>("Kernel output")->bytes(), "The first group's sum is 8256.\n");
        }
    }

    void aFloodOfOutputIsCutWithANotice()
    {
        Workbench kiln;
        if (kiln.session->devices.current()->device.number("CL_DEVICE_PRINTF_BUFFER_SIZE") < 16 << 20)
            QSKIP("The driver's own buffer ends before Kiln's limit.");
        kiln.open(kiln.write(
            "k.cl",
            "kernel void k() { for (int i = 0; i < 1200; i++) printf(\"%9d%9d\\n\", i, (int)get_global_id(0)); }"));
        QCOMPARE(kiln.run(), "ok");
        const std::string text = kiln.find<TextView>("Kernel output")->bytes();
        COMPARE_TEXT(text.substr(16 << 20), "\nThe printf output was cut at 16 MiB.\n");
    }

    void theTreeChoosesADevice()
    {
        SKIP_WITHOUT_SIMULATOR();
        Workbench kiln;
        kiln.open(kiln.write("k.cl", "kernel void k(global int *out) { out[get_global_id(0)] = get_global_id(0); }\n"));
        kiln.clickRow("Devices", "Oclgrind Simulator", true);
        QCOMPARE(kiln.find<QComboBox>("Device")->currentText(), "Oclgrind Simulator");
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.session->runs.lastRun()->target.device.type, DeviceType::Simulator);
        QCOMPARE(kiln.cell(1, 1), "9");
    }

    void withNoDriverItSaysWhatToInstall()
    {
        const Scratch empty;
        qputenv("OCL_ICD_VENDORS", empty.path().c_str());
        const auto restore = qScopeGuard([] { qunsetenv("OCL_ICD_VENDORS"); });
        Workbench kiln;
        VERIFY_CONTAINS(kiln.labels(), "pocl-opencl-icd");
        kiln.openExample("saxpy");
        VERIFY_CONTAINS(kiln.labels(), "= 100032"); // the launch form needs no driver
        VERIFY_CONTAINS(kiln.run(), "pocl-opencl-icd");
    }
};

QTEST_MAIN(TestRunning)
#include "test_running.moc"

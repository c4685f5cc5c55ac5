#include "core/sources/shipped.h"
#include "tests/support/verify.h"
#include "tests/widgets/workbench.h"
#include "widgets/common/panel_parts.h"
#include "widgets/welcome/welcome_page.h"

#include <QAbstractButton>
#include <QDockWidget>
#include <QFileDialog>

using namespace kiln;
using namespace kiln::test;
namespace fs = std::filesystem;

namespace {

bool showsWelcome(const Workbench& kiln)
{
    QCoreApplication::processEvents();
    return kiln.window->findChild<WelcomePage*>()->isVisible();
}

} // namespace

class TestWelcome : public QObject
{
    Q_OBJECT

private slots:
    void everyExamplePassesItsChecksAndShowsItsNote()
    {
        qputenv("KILN_PYTHON", "/usr/bin/python3");
        Workbench kiln;
        QVERIFY(std::ranges::count(shippedExamples(), Sample::Kind::Plain, &Sample::kind) >= 12);
        for (const Sample& example : shippedExamples()) {
            const QString name = QString::fromStdString(example.file.stem());
            kiln.openExample(name);
            VERIFY_CONTAINS(kiln.labels(), QString::fromStdString(kiln.session->document.workspace().note));
            if (example.kind != Sample::Kind::Plain)
                continue;
            kiln.session->document.allowPython();
            QCOMPARE(name + " " + kiln.run(), name + " ok");
            QVERIFY(!kiln.session->runs.lastRun()->result.checks.empty());
        }
    }

    void aPictureShowsBeforeItsCheckedThumbnail()
    {
        Workbench kiln;
        kiln.openExample("mandelbrot");
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.find<QComboBox>("Buffer shown")->currentText(), "picture");
    }

    void anExampleIsACopyThatKeepsItsEdits()
    {
        Workbench kiln;
        kiln.openExample("saxpy");
        kiln.type("// mine\n");
        kiln.press(QKeySequence::Save);
        kiln.openExample("blur");
        fs::remove(kiln.path("data/kiln/examples/saxpy/saxpy.kiln"));
        kiln.openExample("saxpy");
        QCOMPARE(kiln.editor()->bytes(),
                 "// mine\n" + readText(shippedFolder() / "examples/saxpy/saxpy.cl", 1000).text);
    }

    void everyTemplateRunsAsItComes()
    {
        Workbench kiln;
        QVERIFY(shippedTemplates().size() >= 3);
        for (const Sample& pattern : shippedTemplates()) {
            const fs::path file = kiln.path(pattern.file.filename().string());
            kiln.press(Qt::ALT | Qt::Key_Home);
            kiln.clickButton(QString::fromStdString(pattern.title) + "…");
            QTimer::singleShot(0, kiln.window.get(), [&] {
                auto* name = QApplication::activeModalWidget()->findChild<QLineEdit*>("fileNameEdit");
                name->setText(QString::fromStdString(fs::path(file).replace_extension()));
                QTest::keyClick(name, Qt::Key_Return);
            });
            QVERIFY(kiln.await([&] { return kiln.session->document.path() == file; }));
            kiln.activate();
            QCOMPARE(kiln.run(), "ok");
            QVERIFY(kiln.cell(0, 0).toDouble() > 0);
        }
    }

    void aNewKernelStartsAwayFromTheExamples()
    {
        Workbench kiln;
        kiln.openExample("saxpy");
        const QString note = QString::fromStdString(kiln.session->document.workspace().note);
        kiln.press(Qt::ALT | Qt::Key_Home);
        QVERIFY(showsWelcome(kiln) && !kiln.labels().contains(note));
        QString folder;
        QTimer::singleShot(0, kiln.window.get(), [&] {
            auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
            folder = dialog->directory().path();
            dialog->reject();
        });
        kiln.press(QKeySequence::New);
        QCOMPARE(folder, QDir::homePath());
    }

    void theKeyboardAloneReachesAnExample()
    {
        Workbench kiln;
        QVERIFY(showsWelcome(kiln) && kiln.dock("devices")->isVisible() && !kiln.dock("launch")->isVisible());
        kiln.press(Qt::Key_Right);
        QCOMPARE(kiln.window->focusWidget()->accessibleName(), "SAXPY");
        kiln.press(Qt::Key_Return);
        QVERIFY(!showsWelcome(kiln) && kiln.dock("launch")->isVisible() && kiln.editor()->hasFocus());
        QCOMPARE(kiln.run(), "ok");
    }

    void aVisitKeepsTheEditsAndTheLayout()
    {
        Workbench kiln;
        kiln.openExample("saxpy");
        kiln.type("// mine\n");
        kiln.dock("workspace")->close();
        kiln.window->resizeDocks({kiln.dock("launch")}, {480}, Qt::Horizontal);
        QCoreApplication::processEvents();
        kiln.press(Qt::ALT | Qt::Key_Home);
        QVERIFY(showsWelcome(kiln));
        kiln.press(Qt::Key_Escape);
        QVERIFY(!showsWelcome(kiln) && !kiln.dock("workspace")->isVisible());
        QCOMPARE(kiln.dock("launch")->width(), 480);
        QVERIFY(kiln.editor()->hasFocus() && kiln.editor()->bytes().starts_with("// mine"));

        kiln.press(QKeySequence::Save);
        kiln.press(Qt::ALT | Qt::Key_Home);
        kiln.window->close();
        Workbench next(kiln.path());
        next.clickButton("saxpy.kiln");
        QVERIFY(!showsWelcome(next) && next.dock("launch")->isVisible() && !next.dock("workspace")->isVisible());
    }

    void aFileFromTheCommandLineGetsTheSameLayout()
    {
        Workbench kiln;
        kiln.openExample("saxpy");
        Session session;
        MainWindow window(session);
        window.setWindowState(Qt::WindowNoState);
        window.resize(kiln.window->size());
        window.showWith(QString::fromStdString(kiln.session->document.path()));
        QTRY_COMPARE(window.findChild<QDockWidget*>("timeline")->height(), kiln.dock("timeline")->height());
    }

    void theNextDocumentGetsBackTheRoomThatTuningTook()
    {
        Workbench kiln;
        kiln.openExample("saxpy");
        const int usual = kiln.dock("timeline")->height();
        kiln.press(Qt::CTRL | Qt::ALT | Qt::Key_4);
        QTRY_VERIFY(kiln.dock("tune")->height() > usual + 100);
        kiln.openExample("blur");
        QVERIFY(isInView(kiln.dock("timeline")) && !isInView(kiln.dock("tune")));
        QCOMPARE(kiln.dock("timeline")->height(), usual);
    }

    void aRecentFileThatIsGoneSaysSo()
    {
        Workbench kiln;
        const fs::path file = kiln.write("<b>R&D.cl", "kernel void k() {}");
        kiln.open(file);
        fs::remove(file);
        Workbench next(kiln.path());
        next.clickButton("<b>R&D.cl");
        QVERIFY(showsWelcome(next));
        VERIFY_CONTAINS(next.labels(), QString::fromStdString(file));
    }
};

QTEST_MAIN(TestWelcome)
#include "test_welcome.moc"

#include "tests/support/verify.h"
#include "tests/widgets/workbench.h"
#include "widgets/common/labels.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/recent_files.h"
#include "widgets/common/style/looks.h"
#include "widgets/common/style/theme.h"
#include "widgets/common/text_view.h"
#include "widgets/welcome/welcome_page.h"

#include <QDockWidget>
#include <QTabBar>

using namespace kiln;
using namespace kiln::test;

namespace {

/// Replaces the window with one that is started as `kiln FILE` does it.
void restartWith(Workbench& kiln, const std::filesystem::path& file)
{
    kiln.window->close();
    kiln.window.reset();
    kiln.session.reset();
    kiln.session = std::make_unique<Session>();
    kiln.window = std::make_unique<MainWindow>(*kiln.session);
    kiln.window->showWith(QString::fromStdString(file));
}

void clickTab(const Workbench& kiln, const QString& title)
{
    for (QTabBar* bar : kiln.window->findChildren<QTabBar*>(Qt::FindDirectChildrenOnly)) {
        for (int tab = 0; tab < bar->count(); ++tab) {
            if (bar->isVisible() && bar->tabText(tab).startsWith(title))
                return QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(tab).center());
        }
    }
    QFAIL(qPrintable("There is no tab " + title));
}

constexpr const char* counting = "kernel void k(global int *out) { out[get_global_id(0)] = 7; }\n";

} // namespace

/// What the window puts off in order to start fast must be there when it is wanted.
class TestStarting : public QObject
{
    Q_OBJECT

private slots:
    void aRunWaitsForTheDrivers()
    {
        Workbench kiln;
        const auto file = kiln.write("k.cl", counting);
        restartWith(kiln, file);
        // No event has been handled yet, so no driver has answered.
        QVERIFY(!kiln.session->devices.current());
        kiln.session->runs.run();
        QCOMPARE(kiln.awaitOutcome(), "ok");
        kiln.activate();
        kiln.replaceInEditor("7", "42");
        kiln.press(Qt::Key_F5);
        QCOMPARE(kiln.awaitOutcome(), "ok");
        QCOMPARE(kiln.cell(0, 0), "42");
        QTRY_COMPARE(recentFiles(), QStringList(QString::fromStdString(file)));
        QTRY_VERIFY(!kiln.find<QTreeWidget>("Workspace")
                         ->findItems("k.cl", Qt::MatchStartsWith | Qt::MatchRecursive)
                         .isEmpty());
    }

    void aFileThatCannotBeOpenedLeadsToTheWelcomePage()
    {
        Workbench kiln;
        restartWith(kiln, kiln.write("bad.kiln", "{\"format\": "));
        QTRY_VERIFY(kiln.window->findChild<WelcomePage*>()->isVisible() && !kiln.dock("launch")->isVisible());
        VERIFY_CONTAINS(kiln.labels(), "bad.kiln");
        QVERIFY(recentFiles().isEmpty());
        kiln.activate();
        kiln.openExample("saxpy");
        QVERIFY(kiln.dock("launch")->isVisible() && kiln.dock("timeline")->isVisible());
    }

    void aPanelThatIsFirstSeenAfterARunShowsThatRun()
    {
        Workbench kiln;
        kiln.open(kiln.write("k.cl",
                             "#warning take care\n"
                             "kernel void k(global int *out) { if (!get_global_id(0)) printf(\"hello\\n\"); }"));
        QCOMPARE(kiln.run(), "ok");
        QVERIFY(!kiln.dock("runs")->widget() && !kiln.dock("buildLog")->widget());
        clickTab(kiln, "Runs");
        QTRY_VERIFY(kiln.dock("runs")->widget());
        QTRY_COMPARE(kiln.find<QTreeWidget>("Runs")->topLevelItemCount(), 1);
        clickTab(kiln, "Build log");
        QVERIFY(kiln.find<QTreeWidget>("Build messages")->topLevelItemCount() > 0);
        clickTab(kiln, "Output");
        QTRY_VERIFY(kiln.find<TextView>("Kernel output")->isVisible());
        COMPARE_TEXT(kiln.find<TextView>("Kernel output")->bytes(), "hello\n");
    }

    void theBuildLogGivesWayOnceItsErrorsAreGone()
    {
        Workbench kiln;
        kiln.open(kiln.write("k.cl", counting));
        kiln.replaceInEditor("7", "seven");
        VERIFY_CONTAINS(kiln.run(), "seven");
        QTRY_VERIFY(isInView(kiln.dock("buildLog")));
        kiln.replaceInEditor("seven", "8");
        QCOMPARE(kiln.run(), "ok");
        QTRY_VERIFY(isInView(kiln.dock("timeline")) && !isInView(kiln.dock("buildLog")));
    }

    void thePanelThatWasInFrontIsFilledAtTheNextStart()
    {
        Workbench kiln;
        const auto file = kiln.write("k.cl", counting);
        kiln.open(file);
        QCOMPARE(kiln.run(), "ok");
        clickTab(kiln, "Runs");
        restartWith(kiln, file);
        QTRY_VERIFY(kiln.find<QTreeWidget>("Runs")->isVisible());
        QVERIFY(kiln.find<QTreeWidget>("Runs")->topLevelItemCount() == 1 && !kiln.dock("tune")->widget());
    }

    void aMessageWaitsForItsParent()
    {
        Workbench kiln;
        auto* message = new Message;
        message->display("quiet", Tone::Muted);
        QVERIFY(!message->isVisible());
        QWidget dialog;
        message->setParent(&dialog);
        dialog.show();
        QVERIFY(message->isVisible());
        QCOMPARE(message->palette().windowText().color(), colors().muted);
    }

    void aLabelsToneFollowsTheTheme()
    {
        Workbench kiln;
        auto* label = new QLabel("wrong", kiln.window.get());
        setTone(label, Tone::Error);
        label->show();
        const QColor onLight = colors().error;
        QCOMPARE(label->palette().windowText().color(), onLight);
        applyTheme(true);
        QVERIFY(colors().error != onLight);
        QTRY_COMPARE(label->palette().windowText().color(), colors().error);
        setTone(label, Tone::Plain);
        QTRY_COMPARE(label->palette().windowText().color(), colors().text);
    }
};

QTEST_MAIN(TestStarting)
#include "test_starting.moc"

#include "tests/app/recording/sample.h"
#include "tests/support/verify.h"
#include "tests/widgets/workbench.h"
#include "widgets/common/labels.h"
#include "widgets/recording/record_dialog.h"
#include "widgets/recording/recording_window.h"
#include "widgets/timeline/timeline_view.h"
#include "widgets/timeline/tracks_view.h"

#include <QDialog>
#include <QTableView>
#include <QTimer>

using namespace kiln;
using namespace kiln::test;

namespace {

template<typename Widget>
Widget* named(const QWidget* parent, const QString& name)
{
    const QList<Widget*> all = parent->findChildren<Widget*>();
    return *std::ranges::find(all, name, &QWidget::accessibleName);
}

class Recorder : public Workbench
{
public:
    void record(const QString& scene, const QString& capture, const QString& program = {})
    {
        QTimer::singleShot(0, window.get(), [=, this] {
            const QWidget* dialog = QApplication::activeModalWidget();
            for (const auto& [name, text] :
                 {std::pair("Command", program.isEmpty() ? sampleCommand(*this, scene) : program),
                  std::pair("Working folder", qt(path().native())), std::pair("Capture", capture)}) {
                auto* field = named<QLineEdit>(dialog, name);
                QTest::keySequence(field, QKeySequence::SelectAll);
                QTest::keyClick(field, Qt::Key_Delete);
                QTest::keyClicks(field, text);
            }
            QTest::keyClick(named<QLineEdit>(dialog, "Command"), Qt::Key_Return);
        });
        press(Qt::ALT | Qt::SHIFT | Qt::Key_R);
    }

    static RecordingWindow& view()
    {
        const QWidgetList all = QApplication::topLevelWidgets();
        return *static_cast<RecordingWindow*>(
            *std::ranges::find_if(all, [](QWidget* widget) { return qobject_cast<RecordingWindow*>(widget); }));
    }

    static void pressInView(const QKeySequence& keys)
    {
        view().activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&view()));
        QTest::keySequence(&view(), keys);
    }

    static bool awaitStatus(const QString& part)
    {
        return await([&] {
            return std::ranges::any_of(view().findChildren<QLabel*>(),
                                       [&](const QLabel* label) { return label->text().contains(part); });
        });
    }

    /// Clicks the first launch's bar in the timeline, once that is large enough.
    void clickFirstLaunch() const
    {
        TimelineState& state = view().findChild<TimelineView*>()->state();
        await([&] { return state.isReady() && state.index(); });
        const Event* event = session->recordings.recording()->eventOf(session->recordings.recording()->launches.at(0));
        state.setView(TimeSpan::between(event->started, event->ended));
        auto* tracks = view().findChild<TracksView*>();
        for (int y = tracks->height(); y > 0 && !state.selection(); y -= 4)
            QTest::mouseClick(tracks, Qt::LeftButton, {}, {tracks->width() / 2, y});
    }

    static QString output() { return qt(named<TextView>(&view(), "Application output")->bytes()); }
};

} // namespace

class TestRecordingWindow : public QObject
{
    Q_OBJECT

private slots:
    void opensALaunchEditsItAndRunsTheApplicationWithIt()
    {
        Recorder kiln;
        kiln.record("scale", "");
        QVERIFY(kiln.awaitStatus("The application has ended. 1 launch of 1 kernel"));
        QCOMPARE(kiln.output(), "25159680\n");

        kiln.clickFirstLaunch();
        kiln.pressInView(Qt::CTRL | Qt::Key_Return); // It was not captured, so the application runs again.
        QVERIFY(kiln.await([&] { return kiln.session->document.isOpen() && kiln.editor(); }));
        QVERIFY(kiln.awaitStatus("The application has ended."));
        kiln.activate();
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.cell(0, 5), "15");

        kiln.replaceInEditor("FACTOR;", "2 * FACTOR;");
        kiln.press(Qt::ALT | Qt::SHIFT | Qt::Key_W);
        QVERIFY(kiln.await([&] { return !kiln.session->recordings.changes().empty(); }));
        QCOMPARE(kiln.output(), "50319360\n");
        const auto* comparison = named<QTreeWidget>(&kiln.view(), "Comparison");
        QVERIFY(comparison->isVisible());
        QCOMPARE(comparison->topLevelItem(0)->text(0), "scale (edited)");
        QCOMPARE(comparison->topLevelItem(0)->text(4), "differ in 1 of 1");
    }

    void followsARunningApplicationAndCapturesOnRequest()
    {
        Recorder kiln;
        kiln.record("steady", "");
        const auto* list = named<QTableView>(&kiln.view(), "Launches");
        QVERIFY(kiln.await([&] { return list->model()->rowCount() > 3; }));
        kiln.pressInView(Qt::Key_F12);
        QVERIFY(kiln.awaitStatus("; 1 captured."));
        QVERIFY(kiln.session->recordings.isRunning());
        kiln.pressInView(Qt::SHIFT | Qt::Key_F5);
        QVERIFY(kiln.awaitStatus("ended by a signal: terminated"));
    }

    void showsAllOfAnOpenedRecordingsCommandBeforeItRuns()
    {
        const std::string last(200, 'x');
        const Recording opened{.command = {"program", "--flag", last}};
        QString shown;
        int caret = -1;
        QTimer::singleShot(0, [&] {
            QWidget* dialog = QApplication::activeModalWidget();
            for (const QLabel* label : dialog->findChildren<QLabel*>())
                shown += label->isVisible() ? label->text() : QString();
            caret = named<QLineEdit>(dialog, "Command")->cursorPosition();
            QTest::keyClick(dialog, Qt::Key_Escape);
        });
        QVERIFY(!askApplication({}, &opened, nullptr));
        VERIFY_CONTAINS(shown, qt("program --flag " + last));
        QCOMPARE(caret, 0);
    }

    void saysWhyACommandDoesNotStart()
    {
        Recorder kiln;
        kiln.record("scale", "first", "absent-program");
        QVERIFY(kiln.awaitStatus("There is no program"));
    }
};

QTEST_MAIN(TestRecordingWindow)
#include "test_recording.moc"

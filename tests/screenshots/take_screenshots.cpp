// Works the window as the manual describes, and saves the manual's pictures in the folder that is named.

#include "core/model/text.h"
#include "tests/widgets/workbench.h"
#include "widgets/buffers/buffer_panel.h"
#include "widgets/common/style/theme.h"
#include "widgets/devices/device_browser.h"
#include "widgets/window/recording_actions.h"

#include <QApplication>
#include <QDir>
#include <QDockWidget>
#include <QSpinBox>
#include <QSplitter>
#include <QStatusBar>

using namespace kiln;

namespace {

class Studio : public test::Workbench
{
public:
    Studio() { window->resize(1366, 840); }

    void perform(const QKeySequence& keys)
    {
        press(keys);
        QTest::qWait(200);
        await([this] { return !session->runs.isBusy(); }, 600'000);
    }

    static void shoot(const QString& name, QWidget& subject, const std::function<QRect()>& part = {})
    {
        QTest::qWait(1500); // for the viewers' answers
        const QString path = QDir(QApplication::arguments().value(1, ".")).filePath(name + ".png");
        const QImage picture = subject.grab(part ? part() : subject.rect()).toImage();
        if (!picture.convertToFormat(QImage::Format_RGB888).save(path, nullptr, 0))
            qFatal("Cannot write %s", qPrintable(path));
    }

    void shootDock(const QString& name) const { shoot(name, *dock(name)); }

    /// Without the menus and the launch.
    void shootEditorAndDock(const QString& name) const
    {
        shoot(name, *window, [this] {
            const QRect centre = window->centralWidget()->geometry();
            return QRect(QPoint(0, centre.top()), QPoint(centre.right(), window->statusBar()->y() - 1));
        });
    }
};

void shootRunning()
{
    Studio kiln;
    Studio::shoot("welcome", *kiln.window);
    kiln.openExample("mandelbrot");
    kiln.run();
    kiln.run();
    Studio::shoot("window", *kiln.window);
    kiln.openExample("overlap");
    kiln.run();
    kiln.run();
    kiln.shootDock("timeline");
    kiln.press(Qt::Key_F4);
    Studio::shoot("devices", *kiln.window->findChild<DeviceBrowser*>());
}

void shootTiming()
{
    Studio kiln;
    kiln.openExample("blur");
    kiln.perform(Qt::Key_F6);
    QTest::qWait(500);
    kiln.clickButton("Pin");
    kiln.fill("local", "8, 8");
    kiln.perform(Qt::Key_F6);
    kiln.shootDock("runs");
    kiln.press(QKeySequence::Save);
    kiln.openExample("matmul");
    kiln.press(Qt::CTRL | Qt::ALT | Qt::Key_4);
    kiln.find<QSpinBox>("The most variants to try")->setValue(30);
    kiln.perform(Qt::CTRL | Qt::Key_T);
    kiln.shootDock("tune");
}

void shootProfiling()
{
    Studio kiln;
    const QKeySequence profile = Qt::CTRL | Qt::SHIFT | Qt::Key_F5;
    kiln.openExample("transpose");
    kiln.session->profiles.setArchitecture("nvidia");
    kiln.perform(profile);
    auto* centre = qobject_cast<QSplitter*>(kiln.window->findChild<BufferPanel*>()->parentWidget());
    centre->setSizes({1000, 0});
    kiln.shootEditorAndDock("profile-naive");

    std::string text = kiln.editor()->bytes();
    const std::size_t start = text.find("#if"), cure = text.find("#else\n") + 6;
    text = text.substr(0, start) + text.substr(cure, text.find("#endif") - cure) + "}\n";
    kiln.editor()->changeTo(replaced(text, "[33]", "[32]"));
    kiln.perform(profile);
    kiln.shootEditorAndDock("profile-tiled");

    kiln.editor()->changeTo(text);
    kiln.perform(profile);
    kiln.clickInEditor("tile[x][y]");
    kiln.shootEditorAndDock("profile-padded");
}

/// It needs ffmpeg.
void shootRecording()
{
    Studio kiln;
    kiln.window->findChild<RecordingActions*>()->open({});
    const RecordingSetup setup{
        .command = split("ffmpeg -init_hw_device opencl=o -filter_hw_device o -f lavfi -i testsrc=d=0.2 -vf "
                         "format=yuv420p,hwupload,avgblur_opencl=3,unsharp_opencl,hwdownload,format=yuv420p -f null -",
                         ' '),
        .captures = {parseCaptureChoice("first")}};
    for (int turn = 0; turn < 2; ++turn) { // The first fills the driver's cache.
        kiln.session->recordings.record({setup});
        kiln.await([&] { return !kiln.session->recordings.isRunning(); });
    }
    for (QWidget* window : QApplication::topLevelWidgets()) {
        if (qobject_cast<RecordingWindow*>(window)) {
            window->resize(1100, 640);
            Studio::shoot("recording", *window);
        }
    }
}

void shootDebugging()
{
    Studio kiln;
    applyTheme(true);
    kiln.openExample("race");
    kiln.perform(Qt::CTRL | Qt::Key_K);
    kiln.shootEditorAndDock("findings");
    kiln.openExample("reduce");
    kiln.editor()->goTo(9, 1);
    kiln.press(Qt::Key_F9);
    kiln.press(Qt::CTRL | Qt::Key_F9);
    kiln.await([&] { return kiln.session->debugger.phase() == DebugController::Phase::Stopped; });
    kiln.shootEditorAndDock("debugger");
}

} // namespace

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    shootRunning();
    shootTiming();
    shootProfiling();
    shootRecording();
    shootDebugging();
}

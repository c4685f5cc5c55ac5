// Preloaded into Kiln and its peer alike. Once the window is painted it presses a key, and once the answer to that is
// painted too it prints "usable". Then it runs the kernel, if asked to, and gets out of the way.

#include <QAction>
#include <QApplication>
#include <QKeyEvent>
#include <QTimer>
#include <QWidget>

namespace {

class Probe : public QObject
{
public:
    using QObject::QObject;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        if (event->type() == QEvent::Paint && watched->isWidgetType() && !std::exchange(m_isWaiting, true))
            QTimer::singleShot(0, this, [this, window = static_cast<QWidget*>(watched)->window()] { goOn(*window); });
        return false;
    }

private:
    void goOn(QWidget& window)
    {
        QWidget* focus = window.focusWidget();
        if (!std::exchange(m_hasPressed, true)) {
            m_isWaiting = false;
            QApplication::postEvent(focus, new QKeyEvent(QEvent::KeyPress, Qt::Key_Down, {}));
            return focus->update(); // a caret's move alone paints nothing in a window that is not active yet
        }
        std::puts("usable");
        std::fflush(stdout);
        if (qEnvironmentVariableIsSet("KILN_PROBE_RUNS")) {
            for (QAction* action : window.findChildren<QAction*>()) {
                if (action->shortcut() == Qt::Key_F5)
                    action->trigger();
            }
        }
        deleteLater();
    }

    bool m_isWaiting = false;
    bool m_hasPressed = false;
};

void installProbe()
{
    qunsetenv("LD_PRELOAD"); // Kiln's helpers do not use Qt
    QCoreApplication::instance()->installEventFilter(new Probe(QCoreApplication::instance()));
}

} // namespace

Q_COREAPP_STARTUP_FUNCTION(installProbe)

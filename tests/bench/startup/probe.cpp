// Preloaded into Kiln and its peer alike. Once the window is painted it presses a key, and once the answer to that is
// painted too it prints "usable". Once a launch form is painted it prints "launch", runs the kernel if asked to, and
// gets out of the way.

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
        if (event->type() != QEvent::Paint || !watched->isWidgetType())
            return false;
        const auto* widget = static_cast<QWidget*>(watched);
        if (!std::exchange(m_isWaiting, true))
            QTimer::singleShot(0, this, [this, window = widget->window()] { goOn(*window); });
        if (widget->accessibleName() == "global")
            QTimer::singleShot(0, this, [this, window = widget->window()] { finish(*window); });
        return false;
    }

private:
    static void say(const char* line)
    {
        std::puts(line);
        std::fflush(stdout);
    }

    void goOn(QWidget& window)
    {
        if (std::exchange(m_hasPressed, true))
            return say("usable");
        m_isWaiting = false;
        QApplication::postEvent(window.focusWidget(), new QKeyEvent(QEvent::KeyPress, Qt::Key_Down, {}));
        window.focusWidget()->update(); // a caret's move alone paints nothing in a window that is not active yet
    }

    void finish(const QWidget& window)
    {
        say("launch");
        for (QAction* action : window.findChildren<QAction*>()) {
            if (action->shortcut() == Qt::Key_F5 && qEnvironmentVariableIsSet("KILN_PROBE_RUNS"))
                action->trigger();
        }
        delete this;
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

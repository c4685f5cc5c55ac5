#pragma once

#include <QObject>

class QDockWidget;
class QMainWindow;

namespace kiln {

/// The window's docks, with their places and sizes.
class Docks : public QObject
{
    Q_OBJECT

public:
    explicit Docks(QMainWindow& window);

    /// The panel is laid out only once its dock has been in front, since Qt counts docks behind a tab as visible.
    static void fill(QDockWidget* dock, QWidget* panel);
    /// Their usual places, for the window's present size.
    void arrange();
    void setHeight(QDockWidget* dock, int height);

    QDockWidget* const devices = add("devices", tr("Devices"));
    QDockWidget* const workspace = add("workspace", tr("Workspace"));
    QDockWidget* const launch = add("launch", tr("Launch"));
    QDockWidget* const timeline = add("timeline", tr("Timeline"));
    QDockWidget* const buildLog = add("buildLog", tr("Build log"));
    QDockWidget* const output = add("output", tr("Output"));
    QDockWidget* const allDevices = add("allDevices", tr("All devices"));
    QDockWidget* const runs = add("runs", tr("Runs"));
    QDockWidget* const findings = add("findings", tr("Findings"));
    QDockWidget* const debugger = add("debugger", tr("Debugger"));
    QDockWidget* const comparison = add("comparison", tr("Comparison"));
    QDockWidget* const tune = add("tune", tr("Tune"));

    QList<QDockWidget*> all() const;

private:
    QMainWindow& window() const;
    QDockWidget* add(const QString& name, const QString& title);
    void fitTitleBars();
};

} // namespace kiln

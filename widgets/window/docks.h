#pragma once

#include <QObject>

#include <optional>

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
    /// At least that height, until it is taken back. One that the user has changed since then stays.
    void lendHeight(QDockWidget* dock, int height);
    void takeBackHeight();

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

    struct Loan
    {
        QDockWidget* dock;
        int before, after;
    };
    std::optional<Loan> m_loan;
};

} // namespace kiln

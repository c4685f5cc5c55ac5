#pragma once

#include <QObject>

#include <functional>
#include <map>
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

    /// `make` is called once the dock is in front, or its panel is asked for.
    void fillLater(QDockWidget* dock, std::function<QWidget*()> make);
    /// The same for a panel that is there already, and need not be laid out yet.
    void fillLater(QDockWidget* dock, QWidget* panel);
    QWidget& panelOf(QDockWidget* dock);

    /// Their usual places, for the window's present size, and then those of a saved state, if there is one.
    void arrange(const QByteArray& state = {});
    /// The devices alone, in their usual place.
    void arrangeForWelcome();
    /// Those that were shown before the window lie behind it.
    void raiseFloating() const;

    /// With those of the devices and the workspace, which would not get theirs back after being squeezed.
    struct Heights
    {
        int own = 0;
        QList<int> above;
    };
    Heights heightsWith(const QDockWidget* dock) const;
    void restoreHeights(QDockWidget* dock, const Heights& heights);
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
    void removeAll();
    int devicesWidth() const;
    void fillThoseInFront();
    void fitTitleBars();

    struct Loan
    {
        QDockWidget* dock;
        Heights before;
        int after;
    };
    std::optional<Loan> m_loan;
    std::map<QDockWidget*, std::function<QWidget*()>> m_makers;
};

} // namespace kiln

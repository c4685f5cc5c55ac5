#pragma once

#include "widgets/window/panels.h"

#include <QHash>
#include <QObject>

#include <optional>

class QMainWindow;

namespace kiln {

/// The window's docks, with their places and sizes.
class Docks : public QObject
{
    Q_OBJECT

public:
    /// Makes a dock for each row of panelTable().
    Docks(QMainWindow& window, const AllControllers& context);

    const QList<QDockWidget*>& all() const { return m_docks; }
    QDockWidget* byId(const char* id) const;
    const PanelSpec& specOf(const QDockWidget* dock) const { return m_specs.at(m_docks.indexOf(dock)); }
    /// Makes the panel if need be.
    QWidget& panelOf(QDockWidget* dock);
    template<typename Panel>
    Panel& panel(const char* id)
    {
        QDockWidget* dock = byId(id);
        return dynamic_cast<Panel&>(m_unplaced.contains(dock) ? *m_unplaced.value(dock) : panelOf(dock));
    }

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

private:
    QMainWindow& window() const;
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
    AllControllers m_context;
    std::vector<PanelSpec> m_specs = panelTable();
    QList<QDockWidget*> m_docks; ///< in the order of the specs
    QHash<QDockWidget*, QWidget*> m_unplaced; ///< panels that are made, and not yet laid out
};

} // namespace kiln

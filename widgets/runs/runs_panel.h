#pragma once

#include <QWidget>

class QMenu;
class QTabWidget;
class QToolBar;

namespace kiln {

class Banner;
class ChangesView;
class DistributionView;
class HintStack;
class Message;
class RooflineView;
class RunActions;
class RunHistory;
class RunList;
class Session;
class TimingsView;
struct Benchmark;

/// The document's runs, and beside them the selected one's timings, distribution and changes.
class RunsPanel : public QWidget
{
    Q_OBJECT

public:
    explicit RunsPanel(Session& session, QWidget* parent = nullptr);

    RunHistory& history() const { return *m_history; }
    /// Benchmarking goes in both, and the actions for the selected run in the menu.
    void addActionsTo(QMenu& menu, QToolBar& toolBar) const;

signals:
    /// It has something that must be seen now.
    void wanted();
    void succeeded(const QString& message);

protected:
    bool event(QEvent* event) override;

private:
    QWidget* makeButtons(QMenu* menu);
    void takeNewRun(const std::string& id);
    void showState();
    void showChosen();
    void showRoofline(const Benchmark& timings);

    Session& m_session;
    RunHistory* m_history;
    Banner* m_banner;
    Message* m_problem;
    RunList* m_list;
    RunActions* m_actions;
    TimingsView* m_timings;
    DistributionView* m_distribution;
    ChangesView* m_changes;
    RooflineView* m_roofline;
    HintStack* m_rooflinePage;
    QTabWidget* m_tabs;
    HintStack *m_details, *m_stack;
};

} // namespace kiln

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
    void makeViews();
    QWidget* makeButtons(QMenu* menu);
    void takeNewRun(const std::string& id);
    void showState();
    void showChosen();
    void showRoofline(const Benchmark& timings);

    Session& m_session;
    RunHistory* m_history;
    Banner* m_banner;
    Message* m_problem;
    RunActions* m_actions;
    HintStack* m_stack;

    // These are null until there is a run.
    RunList* m_list = nullptr;
    TimingsView* m_timings = nullptr;
    DistributionView* m_distribution = nullptr;
    ChangesView* m_changes = nullptr;
    RooflineView* m_roofline = nullptr;
    QTabWidget* m_tabs = nullptr;
    HintStack *m_rooflinePage = nullptr, *m_details = nullptr;
};

} // namespace kiln

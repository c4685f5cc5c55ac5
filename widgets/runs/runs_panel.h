#pragma once

#include "widgets/common/controllers.h"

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
class RunList;
class TimingsView;
struct Benchmark;

/// The document's runs, and beside them the selected one's timings, distribution and changes.
class RunsPanel : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, DeviceList, RunController, HistoryController, Navigation>;

    explicit RunsPanel(const Context& context);

    /// Benchmarking goes in both, and the actions for the selected run in the menu.
    void addActionsTo(QMenu& menu, QToolBar& toolBar) const;

protected:
    bool event(QEvent* event) override;

private:
    void makeViews();
    QWidget* makeButtons(QMenu* menu);
    void takeNewRun(const std::string& id);
    void showState();
    void showChosen();
    void showRoofline(const Benchmark& timings);

    Context m_context;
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

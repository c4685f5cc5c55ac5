#pragma once

#include "widgets/common/controllers.h"

#include <QWidget>

class QProgressBar;
class QPushButton;
class QStackedWidget;
class QTabBar;
class QTreeWidget;

namespace kiln {

class FindingList;
class HintStack;
class Message;
struct Finding;

/// What guards, Check and the search for a NaN found, and Check's counts.
class FindingsPanel : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, RunController, CheckController, DebugController, Navigation>;

    explicit FindingsPanel(const Context& context);

private:
    /// Starts the debugger in the current finding's work-item, if it has one.
    void debugFinding();
    QPushButton* addButton(QLayout& row, const QString& text, const std::function<void()>& action);
    void refresh();
    void showSummary();
    void offerActions();
    void jump();
    void showElement(const Finding& finding);

    Context m_context;
    FindingList* m_list;
    QTreeWidget* m_counts;
    QStackedWidget* m_pages;
    QTabBar* m_tabs;
    Message* m_summary;
    QProgressBar* m_progress;
    QPushButton *m_check, *m_partial, *m_smaller, *m_element, *m_debug;
    HintStack* m_stack = nullptr;
};

} // namespace kiln

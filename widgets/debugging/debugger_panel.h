#pragma once

#include <QWidget>

class QComboBox;
class QLineEdit;
class QSpinBox;
class QTreeWidget;

namespace kiln {

class DebugSession;
class HintStack;
class MemoryView;
class Message;
class Session;
class ValueTree;

/// Where to debug, and a stopped work-item's call stack, variables, watches and memory.
class DebuggerPanel : public QWidget
{
    Q_OBJECT

public:
    /// `actions` get buttons at the start of the top row.
    DebuggerPanel(Session& session, const QList<QAction*>& actions);

    /// Starts debugging at the launch, the iteration and the work-item that the fields name.
    void start();

private:
    QWidget* makeWatches();
    void listLaunches();
    bool takeItem();
    void refresh();
    void showStop();
    void showPlace();

    Session& m_session;
    DebugSession& m_debugger;
    QLineEdit* m_item;
    QComboBox* m_launch;
    QSpinBox* m_turn;
    Message* m_status;
    QTreeWidget* m_frames;
    ValueTree *m_variables, *m_watches;
    MemoryView* m_memory;
    HintStack* m_stack = nullptr;
};

} // namespace kiln

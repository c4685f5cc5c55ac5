#pragma once

#include "core/model/debugging.h"
#include "widgets/common/controllers.h"

#include <QWidget>

class QComboBox;
class QLineEdit;
class QSpinBox;
class QTreeWidget;

namespace kiln {

class HintStack;
class MemoryView;
class Message;
class ValueTree;

/// Where to debug, and a stopped work-item's call stack, variables, watches and memory.
class DebuggerPanel : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, InspectionController, DebugController, Navigation>;

    /// `actions` get buttons at the start of the top row.
    DebuggerPanel(const Context& context, const QList<QAction*>& actions);

    /// Starts debugging at the launch, the iteration and the work-item that the fields name. With `sought`,
    /// it takes the first work-item that stops there.
    void start(const std::optional<Breakpoint>& sought);

private:
    QWidget* makeWatches();
    void listLaunches();
    bool takeItem();
    void refresh();
    void showStop();
    void showPlace();

    Context m_context;
    DebugController& m_debugger;
    QLineEdit* m_item;
    QComboBox* m_launch;
    QSpinBox* m_turn;
    Message *m_status, *m_note;
    QTreeWidget* m_frames;
    ValueTree *m_variables, *m_watches;
    MemoryView* m_memory;
    HintStack* m_stack = nullptr;
};

} // namespace kiln

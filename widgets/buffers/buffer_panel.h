#pragma once

#include "widgets/common/controllers.h"

#include <QWidget>

class QMenu;
class QSplitter;

namespace kiln {

class BufferMenu;
class BufferPane;
class BufferSaver;
class HintStack;
class TaskBar;

/// The last run's buffers, in panes side by side.
class BufferPanel : public QWidget
{
    Q_OBJECT

public:
    using Context =
        Controllers<Document, InspectionController, RunController, ReplayController, DataController, Navigation>;

    explicit BufferPanel(const Context& context);

    QMenu* menu() const;
    /// This action is checked while the panel should take the other panels' room. The window does the rearranging.
    QAction* enlargeAction() const;

    /// The pane that the menu acts on. It is null while there is nothing to show.
    BufferPane* activePane() const;
    int paneCount() const;
    BufferSaver& saver() const { return *m_saver; }

    /// Before the first run, it remembers the name.
    void showBuffer(const std::string& name);
    void split();
    void closePane();
    void focusNextPane();

private:
    BufferPane* addPane(int position);
    BufferPane* paneAt(int position) const;
    void activate(BufferPane* pane);
    void takeRun();
    void forget();

    Context m_context;
    QSplitter* m_panes;
    HintStack* m_stack;
    TaskBar* m_tasks;
    BufferSaver* m_saver;
    BufferPane* m_active = nullptr; ///< null until the first run with buffers
    bool m_hasBuffers = false;
    std::string m_requested; ///< before there was a run
    BufferMenu* m_menu = nullptr;
};

} // namespace kiln

#pragma once

#include <QWidget>

class QMenu;
class QSplitter;

namespace kiln {

class BufferMenu;
class BufferPane;
class BufferSaver;
class HintStack;
class Session;
class TaskBar;

/// The last run's buffers, in panes side by side.
class BufferPanel : public QWidget
{
    Q_OBJECT

public:
    explicit BufferPanel(Session& session, QWidget* parent = nullptr);

    QMenu* menu() const;
    /// This action is checked while the panel should take the other panels' room. The window does the rearranging.
    QAction* enlargeAction() const;

    /// The pane that the menu acts on. It is null while there is nothing to show.
    BufferPane* activePane() const;
    int paneCount() const;
    BufferSaver& saver() const { return *m_saver; }

    void split();
    void closePane();
    void focusNextPane();

private:
    BufferPane* addPane(int position);
    BufferPane* paneAt(int position) const;
    void activate(BufferPane* pane);
    void takeRun();
    void forget();

    Session& m_session;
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

#pragma once

#include "widgets/window/docks.h"

#include <QObject>

class QDockWidget;
class QMainWindow;
class QMenu;
class QSplitter;

namespace kiln {

class AllDevicesPanel;
class BufferPanel;
class DebuggerPanel;
class EditorPanel;
class RunsPanel;
class Session;
class TimelinePanel;
class TranslationPanel;
class TunePanel;
class WelcomePage;
class WorkspacePanel;

/// Makes the panels, places them in the window, and brings the right one forward.
class PanelLayout : public QObject
{
    Q_OBJECT

public:
    /// `notices` go above the editor.
    PanelLayout(Session& session, QMainWindow& window, const QList<QWidget*>& notices);

    EditorPanel& editor() const { return *m_editor; }
    WorkspacePanel& workspace() const { return *m_workspace; }
    AllDevicesPanel& allDevices() const;
    BufferPanel& buffers() const { return *m_buffers; }
    DebuggerPanel& debugger() const;
    RunsPanel& runs() const { return *m_runs; }
    TimelinePanel& timeline() const { return *m_timeline; }
    TranslationPanel& translation() const { return *m_translation; }
    TunePanel& tune() const { return *m_tune; }
    WelcomePage& welcome() const { return *m_welcome; }

    void setDebuggerActions(const QList<QAction*>& actions) { m_debuggerActions = actions; }
    /// Once the window has its size.
    void start();
    /// Once the window is shown.
    void raiseFloating() const { m_docks.raiseFloating(); }
    /// In the place of all panels but the devices, until a document is opened or a panel is wanted.
    void showWelcome();
    void showPanels();

    /// An action for each panel, which shows it and gives it the focus.
    void addActions(QMenu& menu);
    void remember() const;

signals:
    void welcomeToggled(bool isShown);
    void definesRequested();

private:
    void fillDocks();
    QWidget& compiler();
    void reset(const QByteArray& docks = {});
    void restore();
    void bringForward(QDockWidget* dock);
    void showTall(QDockWidget* dock);
    void followFaultSearches();
    void enlargeBuffers(bool isEnlarged);
    void shrinkBuffers() const;
    void enlargeTimeline(bool isEnlarged);
    void followReport(bool wasBuild);

    Session& m_session;
    QMainWindow& m_window;
    Docks& m_docks;
    EditorPanel* m_editor;
    WorkspacePanel* m_workspace;
    QWidget* m_compiler = nullptr; ///< until it is wanted or has figures to keep
    TranslationPanel* m_translation;
    BufferPanel* m_buffers;
    RunsPanel* m_runs;
    TimelinePanel* m_timeline;
    TunePanel* m_tune;
    WelcomePage* m_welcome;
    QSplitter* m_centre;
    QList<QAction*> m_debuggerActions;
    QByteArray m_usualDocks; ///< while the buffers are enlarged
    Docks::Heights m_usualHeights; ///< while the timeline is enlarged
};

} // namespace kiln

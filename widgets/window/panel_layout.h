#pragma once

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
    AllDevicesPanel& allDevices() const { return *m_allDevices; }
    BufferPanel& buffers() const { return *m_buffers; }
    DebuggerPanel& debugger() const { return *m_debugger; }
    RunsPanel& runs() const { return *m_runs; }
    TimelinePanel& timeline() const { return *m_timeline; }
    TranslationPanel& translation() const { return *m_translation; }
    TunePanel& tune() const { return *m_tune; }

    /// An action for each panel, which shows it and gives it the focus.
    void addActions(QMenu& menu);
    void reset();
    void restore();
    void remember() const;

private:
    QDockWidget* addDock(const QString& name, const QString& title, QWidget* panel);
    void bringForward(QDockWidget* dock);
    void showTall(QDockWidget* dock);
    void followInquiries();
    void enlargeBuffers(bool isEnlarged);
    void shrinkBuffers() const;
    void enlargeTimeline(bool isEnlarged);
    void setHeight(QDockWidget* dock, int height);
    void fitTitleBars();
    void followReport(bool wasBuild);

    Session& m_session;
    QMainWindow& m_window;
    EditorPanel* m_editor;
    WorkspacePanel* m_workspace;
    AllDevicesPanel* m_allDevices;
    QWidget* m_compiler;
    TranslationPanel* m_translation;
    BufferPanel* m_buffers;
    DebuggerPanel* m_debugger;
    RunsPanel* m_runs;
    TimelinePanel* m_timeline;
    TunePanel* m_tune;
    QSplitter* m_centre;
    QByteArray m_usualDocks; ///< while the buffers are enlarged
    int m_usualTimelineHeight = 0; ///< while it is enlarged
    struct
    {
        QDockWidget *devices, *workspace, *launch, *timeline, *buildLog, *output, *allDevices, *runs, *findings,
            *debugger, *comparison, *tune;
    } m_docks{};
};

} // namespace kiln

#pragma once

#include <QObject>

class QDockWidget;
class QMainWindow;
class QMenu;
class QSplitter;

namespace kiln {

class AllDevicesPanel;
class EditorPanel;
class Session;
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

    /// An action for each panel, which shows it and gives it the focus.
    void addActions(QMenu& menu);
    void reset();
    void restore();
    void remember() const;

private:
    QDockWidget* addDock(const QString& name, const QString& title, QWidget* panel);
    void fitTitleBars();
    void followReport(bool wasBuild);

    Session& m_session;
    QMainWindow& m_window;
    EditorPanel* m_editor;
    WorkspacePanel* m_workspace;
    AllDevicesPanel* m_allDevices;
    QWidget* m_compiler;
    QSplitter* m_centre;
    struct
    {
        QDockWidget *devices, *workspace, *launch, *timeline, *buildLog, *output, *allDevices;
    } m_docks{};
};

} // namespace kiln

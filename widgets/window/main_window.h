#pragma once

#include <QMainWindow>

class QSplitter;

namespace kiln {

class AllDevicesPanel;
class CompilerPanel;
class EditorPanel;
class FileActions;
class Session;
class WorkspacePanel;

/// Arranges the panels and holds the menus. The session must outlive it.
class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    explicit MainWindow(Session& session, QWidget* parent = nullptr);

    void open(const QString& path);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QDockWidget* addDock(const QString& name, const QString& title, QWidget* panel);
    void createPanels();
    void arrangePanels();
    void addFileMenu(QToolBar* toolBar);
    void addEditMenu();
    void addViewMenu();
    void addRunMenu(QToolBar* toolBar);
    void addHelpMenu();
    /// Keeps an action enabled for as long as `condition` holds.
    QAction* enableWhen(QAction* action, const std::function<bool()>& condition);
    void updateTitle();

    Session& m_session;
    FileActions* m_files;
    EditorPanel* m_editor;
    WorkspacePanel* m_workspace;
    CompilerPanel* m_compiler;
    AllDevicesPanel* m_allDevices;
    QSplitter* m_centre;
    struct
    {
        QDockWidget *devices, *workspace, *launch, *timeline, *buildLog, *output, *allDevices;
    } m_docks{};
};

} // namespace kiln

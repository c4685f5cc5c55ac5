#pragma once

#include "widgets/window/panels.h"

#include <QMainWindow>

namespace kiln {

class FileActions;
class PanelLayout;
struct Session;

/// The menus and the toolbar, around the panels. The session must outlive it.
class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    explicit MainWindow(Session& session);

    const AllControllers& context() const { return m_context; }
    void open(const QString& path);
    /// Faster than open() and then show(), since it reads the file while the window manager places the window.
    void showWith(const QString& path);
    void setVisible(bool isVisible) override;

protected:
    void closeEvent(QCloseEvent* event) override;
    bool focusNextPrevChild(bool isForward) override;

private:
    void addFileMenu(QToolBar* toolBar);
    QMenu& addEditMenu();
    void addViewMenu(QMenu& edit);
    void addRunMenu(QToolBar* toolBar);
    void followWelcome();
    /// Keeps an action enabled for as long as `condition` holds.
    QAction* enableWhen(QAction* action, const std::function<bool()>& condition);
    void announce(const QString& message);
    void updateTitle();

    AllControllers m_context;
    FileActions* m_files;
    PanelLayout* m_panels;
};

} // namespace kiln

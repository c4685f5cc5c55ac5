#pragma once

#include "widgets/common/controllers.h"

#include <QMainWindow>

namespace kiln {

class Banner;
class ElidedLabel;
class RecordingPages;
class TimelineView;

/// A window of its own for a recording, so that it can stay beside the kernel that is being edited.
class RecordingWindow : public QMainWindow
{
    Q_OBJECT

public:
    using Context = Controllers<Document, DeviceList, RecordingController>;

    RecordingWindow(const Context& context, QWidget& mainWindow);

    /// These three bring the window up, unless the user cancels.
    void askToRecord();
    void askToOpen();
    void recordEdited();
    void present();

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void addCommands();
    void linkSelections();
    void refresh();
    void updateCommands();
    void openSelection();
    /// Whether the application may run again. For a recording that was only opened, it shows the command first.
    bool confirmApplication();
    QWidget* dialogParent() { return isVisible() ? this : &m_mainWindow; }

    Context m_context;
    QWidget& m_mainWindow;
    Banner* m_banner;
    TimelineView* m_timeline;
    RecordingPages* m_pages;
    ElidedLabel* m_status;
    QAction *m_again = nullptr, *m_stop = nullptr, *m_capture = nullptr, *m_open = nullptr, *m_edited = nullptr;
};

} // namespace kiln

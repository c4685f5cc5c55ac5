#pragma once

#include "widgets/recording/recording_window.h"

#include <memory>

class QMenu;

namespace kiln {

class FileActions;

/// The main window's ways to the recording window, which is made when it is first needed, and the way back.
class RecordingActions : public QObject
{
    Q_OBJECT

public:
    using Context = Controllers<Document, DeviceList, InspectionController, RecordingController, Navigation>;

    RecordingActions(const Context& context, FileActions& files, QMenu& menu, QWidget* window);

    void record() { recordingWindow().askToRecord(); }
    void open(const QString& folder);

private:
    RecordingWindow& recordingWindow();
    void showLaunchedKernel();

    Context m_context;
    QWidget* m_window;
    std::unique_ptr<RecordingWindow> m_recordingWindow;
};

} // namespace kiln

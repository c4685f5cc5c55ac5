#pragma once

#include "widgets/common/controllers.h"

#include <QKeySequence>

#include <vector>

class QDockWidget;
class QWidget;

namespace kiln {

using AllControllers =
    Controllers<Document, DeviceList, InspectionController, RunController, ReplayController, DataController,
                CheckController, ProfileController, DebugController, TuningController, VariantController,
                HistoryController, RecordingController, Navigation>;

/// A docked panel.
struct PanelSpec
{
    enum class Start {
        Lazy, ///< It is made when it is first shown, so it must read the controllers' state then.
        Made, ///< It is made at the start, for its actions or signals, and laid out when it is first shown.
        Shown,
        Closed, ///< It is lazy, and has no tab until it is asked for.
    };

    const char* id; ///< Saved layouts know the dock by this name.
    QString title;
    QKeySequence key; ///< A panel with a key is listed in the View menu.
    Qt::DockWidgetArea place; ///< Those at the bottom are tabs.
    Start start;
    int leastHeight; ///< The dock grows to this when it is brought forward.
    QWidget* (*make)(const AllControllers&, QDockWidget&);
    /// Makes the connections that must work before the panel exists.
    void (*follow)(const AllControllers&, QDockWidget&) = nullptr;
};

/// In the order of their places and tabs.
std::vector<PanelSpec> panelTable();

} // namespace kiln

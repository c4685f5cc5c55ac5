#pragma once

#include "core/session/data_controller.h"
#include "core/session/debug_controller.h"
#include "core/session/history_controller.h"
#include "core/session/profile_controller.h"
#include "core/session/recording_controller.h"
#include "core/session/replay_controller.h"
#include "core/session/tuning_controller.h"
#include "core/session/variant_controller.h"

namespace kiln {

/// Owns the document and the controllers of one window. They live on the UI thread, and none of their calls waits for
/// a helper process. Each member may use those above it, which outlive it.
struct Session
{
    Session() { devices.scan(); }

    Document document;
    DeviceList devices;
    InspectionController inspection{document, devices};
    RunController runs{document, devices, inspection};
    ReplayController replay{document, runs};
    DataController data{runs};
    CheckController checks{document, runs};
    ProfileController profiles{document, devices, runs};
    DebugController debugger{document, devices, runs};
    TuningController tuning{document, runs};
    VariantController variants{document, runs};
    HistoryController history{document, devices, inspection, runs};
    RecordingController recordings{document};
};

} // namespace kiln

#pragma once

#include "core/session/recording_controller.h"

class QWidget;

namespace kiln {

/// Asks what to record, starting from the last answer. A recording that was opened gives the command and the folder.
std::optional<RecordingController::Application> askApplication(const std::vector<Host>& hosts, const Recording* opened,
                                                               QWidget* parent);

} // namespace kiln

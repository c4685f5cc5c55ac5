#pragma once

#include "core/data/content_store.h"
#include "core/engine/device_state.h"
#include "core/engine/recorder.h"

namespace kiln {

/// The buffers in the order of their names, once `holders` have those names.
std::vector<ResidentBuffer> renamed(std::span<const ResidentBuffer> declared, std::span<const std::uint32_t> holders);

/// `buffers` are in the order of their names.
CheckResult makeCheck(const DeviceState& device, std::span<const ResidentBuffer> buffers, ContentStore& contents,
                      Recorder& recorder, const CheckPlan& check);

/// Makes the checks, and adds them, the device's buffers and what was recorded to a result.
void collect(const DeviceState& device, std::span<const CheckPlan> checks, ContentStore& contents, Recorder& recorder,
             RunResult& result);

} // namespace kiln

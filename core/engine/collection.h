#pragma once

#include "core/data/content_store.h"
#include "core/engine/device_state.h"
#include "core/engine/recorder.h"

namespace kiln {

/// Reorders the buffers by name. `holders` gives the position of the buffer that now has each name.
std::vector<ResidentBuffer> renamed(std::span<const ResidentBuffer> declared, std::span<const std::uint32_t> holders);

/// Gives a check's actual and expected elements, a chunk at a time. `buffers` are in the order of their names.
void forEachCheckedChunk(const DeviceState& device, std::span<const ResidentBuffer> buffers, ContentStore& contents,
                         Recorder& recorder, const CheckPlan& check,
                         const std::function<void(std::span<std::byte>, std::span<const std::byte>)>& use);

CheckResult makeCheck(const DeviceState& device, std::span<const ResidentBuffer> buffers, ContentStore& contents,
                      Recorder& recorder, const CheckPlan& check);

/// Runs the checks, and adds their results, the device's buffers and the recorded events to a result.
void collect(const DeviceState& device, std::span<const CheckPlan> checks, ContentStore& contents, Recorder& recorder,
             RunResult& result);

} // namespace kiln

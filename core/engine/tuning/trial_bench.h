#pragma once

#include "core/engine/dispatcher.h"
#include "core/engine/restorer.h"
#include "core/engine/tuning/reference.h"
#include "core/model/trial.h"

namespace kiln {

/// Verifies and times one variant after another. While their buffers are the same, inputs are written once and
/// outputs are put back on the device.
class TrialBench
{
public:
    /// Nothing else may change the device's buffers while this lives.
    TrialBench(DeviceState& device, ContentStore& contents);

    bool isOn(const DeviceState& device) const { return &device == &m_device; }
    TrialResult perform(const Trial& trial, const ProgressCallback& onProgress);

private:
    void stage(const Plan& plan);
    /// Absent if it must be tried again on buffers that are staged anew.
    std::optional<TrialResult> tryStaged(const Trial& trial, ProgressReporter& progress);
    void verify(const Trial& trial, std::span<const std::uint32_t> holders, TrialResult& result);

    DeviceState& m_device;
    ContentStore& m_contents;
    std::optional<Restorer> m_restorer; ///< while buffers are staged
    bool m_isReusable = false; ///< a right variant has run on them, and left the inputs alone
    std::optional<ReferenceOutputs> m_reference;
};

} // namespace kiln

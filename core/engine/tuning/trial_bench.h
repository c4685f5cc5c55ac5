#pragma once

#include "core/engine/dispatcher.h"
#include "core/engine/restorer.h"
#include "core/engine/tuning/reference.h"
#include "core/model/trial.h"

namespace kiln {

/// Verifies and times one variant after another. As long as the variants use the same buffers, inputs are written only
/// once and outputs are restored on the device.
class TrialBench
{
public:
    /// Nothing else may change the device's buffers while this lives.
    TrialBench(DeviceState& device, ContentStore& contents);

    bool isOn(const DeviceState& device) const { return &device == &m_device; }
    TrialResult perform(const Trial& trial, const ProgressCallback& onProgress);

private:
    void stage(const Plan& plan);
    /// Returns nothing if the trial must be repeated on freshly staged buffers.
    std::optional<TrialResult> tryStaged(const Trial& trial, ProgressReporter& progress);
    void verify(const Trial& trial, std::span<const std::uint32_t> holders, TrialResult& result);

    DeviceState& m_device;
    ContentStore& m_contents;
    std::optional<Restorer> m_restorer; ///< while buffers are staged
    bool m_isReusable = false; ///< a correct variant has run on the buffers without changing the inputs
    std::optional<ReferenceOutputs> m_reference;
};

} // namespace kiln

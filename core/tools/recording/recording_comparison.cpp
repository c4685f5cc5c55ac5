#include "core/tools/recording/recording_comparison.h"

#include "core/model/error.h"
#include "core/model/text.h"
#include "core/tools/recording/captured_launch.h"

namespace kiln {

RecordingDigest digestOf(const Recording& recording)
{
    RecordingDigest digest{recording.kernels, recording.replaced};
    std::erase_if(digest.edited, [&](const std::string& kernel) { return !recording.hasReplaced(kernel); });
    for (const RecordedLaunch& launch : recording.launches) {
        CapturedLaunch captured;
        if (launch.capture == 0 || !attempt([&] { captured = readCapturedLaunch(recording, launch); }).ok())
            continue;
        RecordingDigest::Data data;
        for (const CapturedLaunch::Memory& memory : captured.memory) {
            data.inputs.push_back(memory.before.filename());
            data.outputs.push_back(memory.after.filename());
        }
        if (!contains(data.outputs, ""))
            digest.captures.try_emplace({captured.kernel, launch.ordinal}, std::move(data));
    }
    return digest;
}

std::string KernelChange::timeChange() const
{
    return before.median > 0 && after.median > 0
             ? replaced(fmt::format("{:+.0f}%", 100 * (after.median / before.median - 1)), "-", "−")
             : "";
}

std::string KernelChange::outputs() const
{
    return otherOutputs > 0 ? fmt::format("differ in {} of {}", otherOutputs, otherOutputs + sameOutputs)
         : sameOutputs > 0  ? "same"
                            : "not compared";
}

std::vector<KernelChange> compareRecordings(const RecordingDigest& before, const RecordingDigest& after)
{
    std::vector<KernelChange> changes;
    for (const RecordedKernel& kernel : after.kernels) {
        const RecordedKernel* old = findNamed(before.kernels, kernel.name);
        KernelChange& change = changes.emplace_back(KernelChange{old ? *old : RecordedKernel(), kernel});
        for (auto entry = after.captures.lower_bound({kernel.name, 0});
             entry != after.captures.end() && entry->first.first == kernel.name; ++entry) {
            const auto other = before.captures.find(entry->first);
            if (other != before.captures.end() && other->second.outputs == entry->second.outputs)
                ++change.sameOutputs;
            else if (other != before.captures.end() && other->second.inputs == entry->second.inputs)
                ++change.otherOutputs;
        }
    }
    for (const RecordedKernel& kernel : before.kernels) {
        if (!findNamed(after.kernels, kernel.name))
            changes.push_back({kernel, {}});
    }
    return changes;
}

} // namespace kiln

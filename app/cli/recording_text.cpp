#include "app/cli/recording_text.h"

#include "core/model/opencl_errors.h"

namespace kiln::cli {

std::string describeRecording(const Recording& recording)
{
    Table table{{"KERNEL", "LAUNCHES", "TOTAL", "MEDIAN", "CAPTURED"}};
    for (const RecordedKernel& kernel : recording.kernels)
        table.push_back({kernel.name, formatCount(kernel.launches), formatDuration(static_cast<double>(kernel.total)),
                         formatDuration(kernel.median), kernel.captured > 0 ? formatCount(kernel.captured) : ""});
    std::string text = formatTable(table, "lrrrr");
    for (const RecordingHint& hint : recording.hints)
        text += fmt::format("Hint: {}\n", hint.message);
    for (const FailedCall& failure : recording.failures)
        text += failure.text() + "\n";
    for (const std::string& note : recording.notes)
        text += fmt::format("Note: {}\n", note);
    return text;
}

std::string describeChanges(const Recording& recording, const std::vector<KernelChange>& changes)
{
    const auto median = [](const RecordedKernel& kernel) {
        return kernel.launches > 0 ? formatDuration(kernel.median) : "absent";
    };
    Table table{{"KERNEL", "MEDIAN BEFORE", "NOW", "CHANGE", "OUTPUTS"}};
    for (const KernelChange& change : changes)
        table.push_back({change.name() + (recording.hasReplaced(change.name()) ? " (edited)" : ""),
                         median(change.before), median(change.after), change.timeChange(), change.outputs()});
    return formatTable(table, "lrrrl");
}

Json recordingJson(const Recording& recording, const std::vector<KernelChange>& changes)
{
    const auto kernelJson = [](const RecordedKernel& kernel) {
        return Json{{"name", kernel.name},
                    {"launches", kernel.launches},
                    {"total_ns", kernel.total},
                    {"median_ns", kernel.median},
                    {"captured", kernel.captured}};
    };
    const auto hintJson = [](const RecordingHint& hint) {
        return Json{{"kind", hint.kind}, {"message", hint.message}, {"cost_ns", hint.cost}};
    };
    const auto failureJson = [](const FailedCall& failure) {
        return Json{{"function", failure.function},
                    {"subject", orNull(failure.subject)},
                    {"code", failure.error},
                    {"error", openClErrorName(failure.error)},
                    {"meaning", openClErrorMeaning(failure.error)},
                    {"count", failure.count},
                    {"first_ns", failure.firstTime}};
    };
    const auto changeJson = [](const KernelChange& change) {
        return Json{{"name", change.name()},
                    {"before_ns", ifPositive(change.before.median)},
                    {"after_ns", ifPositive(change.after.median)},
                    {"same_outputs", change.sameOutputs},
                    {"other_outputs", change.otherOutputs}};
    };
    return {{"command", recording.command},
            {"exit_status", orNull(recording.exitStatus)},
            {"devices", recording.devices},
            {"kernels", listOf(recording.kernels, kernelJson)},
            {"hints", listOf(recording.hints, hintJson)},
            {"failures", listOf(recording.failures, failureJson)},
            {"notes", recording.notes},
            {"comparison", listOf(changes, changeJson)}};
}

} // namespace kiln::cli

#include "core/engine/unwritten.h"

#include "core/data/compare.h"
#include "core/data/markers.h"
#include "core/engine/collection.h"
#include "core/engine/initial_contents.h"
#include "core/os/streams.h"

namespace kiln {
namespace {

/// Integers that a kernel reads may be counters or indices, and a marker would send it out of bounds.
bool canMark(const Plan& plan, std::uint32_t index)
{
    const BufferPlan& buffer = plan.buffers[index];
    const auto holdsFloats = [](const Component& component) { return isFloating(component.scalar); };
    return buffer.isUnset && !buffer.parent
        && (!buffer.isRead || std::ranges::all_of(buffer.layout.type.components, holdsFloats));
}

} // namespace

void rejectUnwritten(const ReadyRun& run, std::span<const ResidentBuffer> declared, std::vector<CheckResult>& checks)
{
    if (!std::ranges::all_of(checks, &CheckResult::passed))
        return;
    const std::vector<std::uint32_t> holders = run.dispatcher.holders();
    const std::vector<ResidentBuffer> named = renamed(declared, holders);
    const auto runFrom = [&](const Plan& start) {
        const os::MutedOutput muted; // Its text must not show twice.
        run.progress.announce({RunProgress::Phase::Launching, std::nullopt, 0, 1}); // which restarts the time limit
        Recorder recorder(run.plan.labels, &run.device.clock);
        writeInitialContents(run.device.queue, start, declared, run.contents, recorder);
        Dispatcher(run.device, run.plan, declared, recorder, run.progress, false).run();
    };
    bool needsRestoring = false;
    for (std::size_t i = 0; i < checks.size(); ++i) {
        const CheckPlan& check = run.plan.checks[i];
        if (!checks[i].hasZeros || !canMark(run.plan, holders[check.buffer]))
            continue;
        Plan marked{run.plan.buffers};
        marked.buffers[holders[check.buffer]].init = {Generator::Pattern{markerOf(check.type)}};
        runFrom(marked);
        CheckResult unwritten{.buffer = checks[i].buffer, .isUnwritten = true}, rest;
        Recorder unused({});
        bool hasEvidence = false;
        forEachCheckedChunk(run.device, named, run.contents, unused, check, [&](auto actual, auto expected) {
            hasEvidence |= unmark(check, actual, expected, unwritten);
            compare(check.type, actual, expected, check.tolerance, rest);
        });
        // If other elements changed too, the kernels count on the zeros, as a sum does.
        if (hasEvidence && rest.passed() && !unwritten.passed()) {
            checks[i] = unwritten;
            return;
        }
        needsRestoring = !rest.passed() || run.plan.buffers[holders[check.buffer]].isRead;
    }
    if (needsRestoring)
        runFrom(run.plan);
}

} // namespace kiln

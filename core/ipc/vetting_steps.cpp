#include "core/ipc/vetting_steps.h"

#include "core/ipc/requirements.h"
#include "core/model/limits.h"

namespace kiln::ipc {
namespace {

void vetInstance(const Plan& plan, const StepInstance& instance)
{
    require(instance.label < plan.labels.size() && instance.turn < limits::commands, "a step");
}

bool hasInstance(const Finding& finding)
{
    return finding.instance.has_value();
}

void vetGrid(const Grid& grid)
{
    require(grid.values.size() == std::uint64_t{grid.columns} * grid.rows && std::ranges::all_of(grid.values, isFigure),
            "a picture");
}

void vetAccess(ObservedAccess& access)
{
    const auto isOffset = [](std::int64_t offset) { return offset >= idleLane && offset < std::int64_t{1} << 48; };
    const CountedAccess& source = access.source;
    const WarpAccess& example = access.example;
    require(isFigure(access.bytes) && isFigure(access.cost) && isFigure(access.fewest) && source.site.line >= 0
                && source.kind <= AccessKind::Atomic && source.space <= AddressSpace::Constant
                && source.bytes <= limits::MiB * 64 && example.memory.elementBytes > 0 && example.offsets.size() <= 256
                && std::ranges::all_of(example.offsets, isOffset) && (example.offsets.empty() || source.pieceBytes > 0),
            "an access");
    clean(access.source.site.file, access.source.site.action, access.example.memory.name);
}

void vetObservations(Observations& observations)
{
    for (ObservedKernel& kernel : observations.kernels) {
        clean(kernel.name);
        require(kernel.launches > 0 && elementCount(kernel.largestGroup) > 0, "a kernel's counts");
        for (ObservedBlock& block : kernel.blocks) {
            require((!block.parent || *block.parent < &block - kernel.blocks.data()) && isFigure(block.warpExecutions),
                    "a count");
            std::ranges::for_each(block.accesses, vetAccess);
            for (CountedLine& line : block.lines)
                clean(line.file);
            if (block.branch)
                clean(block.branch->file);
        }
    }
    if (observations.touches) {
        clean(observations.touches->buffer.name);
        vetGrid(observations.touches->grid);
    }
    for (GroupTimeline& timeline : observations.timelines) {
        clean(timeline.kernel);
        vetGrid(timeline.grid);
    }
}

} // namespace

void vetFindings(const Plan& plan, std::vector<Finding>& findings)
{
    for (Finding& finding : findings) {
        const auto isNamed = [&](const BufferPlan& buffer) { return buffer.layout.name == finding.buffer; };
        require(!finding.isBuffer || (finding.index && std::ranges::any_of(plan.buffers, isNamed)),
                "a finding's buffer");
        if (finding.instance) {
            vetInstance(plan, *finding.instance);
            require(finding.instance->label < plan.launches.size(), "a finding's launch");
        }
        clean(finding.message, finding.advice);
        if (!finding.isBuffer)
            clean(finding.buffer);
        for (Site& site : finding.sites) {
            require(site.item.size() <= 3 && site.line >= 0, "a finding's place");
            clean(site.file, site.role);
        }
    }
}

void vetProgress(const Plan& plan, StepProgress& progress)
{
    require(progress.fraction >= 0 && progress.fraction <= 1, "the progress");
    require(std::ranges::all_of(progress.findings, hasInstance), "a finding");
    vetFindings(plan, progress.findings);
}

void vetStopReport(const Plan& plan, StopReport& stopReport)
{
    require(stopReport.last.has_value() == (stopReport.done > 0), "a stride");
    if (stopReport.last)
        vetInstance(plan, *stopReport.last);
    for (const Digest& digest : stopReport.digests)
        require(digest.buffer < plan.buffers.size(), "a digest");
    require(std::ranges::all_of(stopReport.findings, hasInstance), "a finding");
    vetFindings(plan, stopReport.findings);
    clean(stopReport.notes, stopReport.gaps);
    vetObservations(stopReport.observations);
}

// The log is checked where it is read.
void vetRecord(const TraceRequest& request, TraceRecord& record)
{
    require(record.mirror.size() == request.mirrorBytes && record.log.size() <= TraceRequest::mostLogBytes
                && record.peeked.size() == std::size_t{request.peek.bytes} * TraceRequest::Peek::steps
                && !contains(record.local, 0U) && (!record.foundItem || *record.foundItem >= request.item),
            "a work-item's record");
    clean(record.faults);
}

void vetProbe(const ProbeRequest& request, ProbeResult& result)
{
    const std::size_t size = scalarSize(request.type.components.front().scalar);
    require(result.buffers.size() == (request.name.empty() ? 0 : 2) && result.min.size() == result.max.size()
                && (result.min.empty() || result.min.size() == size),
            "a probe");
    for (BufferLayout& layout : result.buffers) {
        const std::optional<Type> type = builtinType(layout.type.name);
        require((layout.type == request.type || layout.type == type) && !layout.image && !layout.shape.empty()
                    && layout.shape.size() <= 3 && layout.count() == result.items
                    && layout.name.starts_with(request.name),
                "a probe's buffer");
    }
    clean(result.kernelFault);
}

void vetLocalSizes(const std::vector<Shape>& globalSizes, const std::vector<Shape>& localSizes)
{
    const auto fits = [](const Shape& global, const Shape& local) {
        return global.size() == local.size() && !contains(local, 0U);
    };
    require(std::ranges::equal(globalSizes, localSizes, fits), "a local size");
}

} // namespace kiln::ipc

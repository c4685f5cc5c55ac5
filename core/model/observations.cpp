#include "core/model/observations.h"

namespace kiln {

KernelCounts countsOf(const ObservedKernel& kernel)
{
    KernelCounts counts{kernel.name, kernel.launches, kernel.items, kernel.countedItems};
    const double scale = static_cast<double>(kernel.items) / std::max(static_cast<double>(kernel.countedItems), 1.0);
    for (const ObservedBlock& block : kernel.blocks) {
        const double executions = static_cast<double>(block.executions) * scale;
        counts.barriers += executions * block.barriers;
        for (const CountedLine& line : block.lines)
            counts.flops += executions * line.flops;
        for (const ObservedAccess& access : block.accesses) {
            const bool isLoad = access.source.kind == AccessKind::Load;
            if (access.source.kind == AccessKind::Atomic)
                counts.atomics += executions;
            else if (access.source.space == AddressSpace::Global)
                (isLoad ? counts.globalLoadBytes : counts.globalStoreBytes) += access.bytes * scale;
            else if (access.source.space == AddressSpace::Local)
                (isLoad ? counts.localLoadBytes : counts.localStoreBytes) += access.bytes * scale;
            else if (access.source.space == AddressSpace::Constant)
                counts.constantLoadBytes += access.bytes * scale;
        }
    }
    return counts;
}

} // namespace kiln

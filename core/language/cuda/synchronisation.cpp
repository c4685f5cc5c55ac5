#include "core/language/cuda/synchronisation.h"

namespace kiln::cuda {

void Synchronisation::append(const Synchronisation& later)
{
    for (const auto& [place, cursor] : later.openingLoads) {
        if (!lockStepLoad && closingStores.size() > closingStores.count(place))
            lockStepLoad = cursor;
    }
    if (!lockStepLoad)
        lockStepLoad = later.lockStepLoad;
    if (!hasBarrier)
        openingLoads.insert(later.openingLoads.begin(), later.openingLoads.end());
    if (later.hasBarrier)
        closingStores.clear();
    closingStores.insert(later.closingStores.begin(), later.closingStores.end());
    hasBarrierAfterExit = hasBarrierAfterExit || later.hasBarrierAfterExit || (hasExit && later.hasBarrier);
    hasBarrier = hasBarrier || later.hasBarrier;
    hasExit = hasExit || later.hasExit;
}

void Synchronisation::leaveBlock()
{
    if (!closingStores.empty())
        closingStores = {""};
}

} // namespace kiln::cuda

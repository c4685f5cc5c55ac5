#pragma once

#include "core/language/cuda/syntax.h"

#include <map>
#include <set>

namespace kiln::cuda {

/// What a stretch of code does between its barriers, as far as that works only on NVIDIA's hardware. Places in volatile
/// shared memory go by their translated text.
struct Synchronisation
{
    bool hasBarrier = false;
    bool hasExit = false; ///< some threads of a block may return while others go on
    bool hasBarrierAfterExit = false;
    std::map<std::string, CXCursor> openingLoads{}; ///< before the first barrier
    std::set<std::string> closingStores{}; ///< after the last
    /// A load of what another thread may have stored with no barrier in between.
    std::optional<CXCursor> lockStepLoad{};

    void append(const Synchronisation& later);
    /// At the end of a branch, whose stores not every thread has made.
    void leaveBlock();
};

} // namespace kiln::cuda

#pragma once

#include "core/engine/checking/checked_launch.h"

namespace kiln {

/// The arguments whose meaning depends on the hooks that a program has.
struct HookArguments
{
    const cl::Memory *shadow = nullptr, *records = nullptr; ///< null if the hooks use none
    std::uint64_t words = 0;
    std::array<std::uint32_t, 4> tool{};
    std::function<std::uint64_t(const BoundRegion&)> cellOf = [](const BoundRegion&) { return uncoveredWord; };
};

/// The host's side of one tool's hooks.
class LaunchObserver
{
public:
    LaunchObserver() = default;
    LaunchObserver(const LaunchObserver&) = delete;
    LaunchObserver& operator=(const LaunchObserver&) = delete;
    virtual ~LaunchObserver() = default;

    virtual HookArguments before(const CheckedLaunch& launch) = 0;
    virtual void after(const CheckedLaunch&, const Event&) {}
    /// At the end of the run. The kernels already have their counts, if the hooks count.
    virtual void report(Observations&) {}
};

} // namespace kiln

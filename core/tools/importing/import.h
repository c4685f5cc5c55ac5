#pragma once

#include "core/building/report.h"
#include "core/sources/exchange.h"

namespace kiln {

/// The launches to take from a folder that has several, counted from 0.
struct ChosenLaunches
{
    std::uint64_t first = 0, last = 0;
    std::string kernel{}; ///< if there is one, the numbers count its launches alone

    bool isAnyOfKernel() const { return !kernel.empty() && first == 0 && last == UINT64_MAX; }
};
using LaunchRange = std::optional<ChosenLaunches>;

/// "N", "N-M", "KERNEL", "KERNEL:N" or "KERNEL:N-M"; anything else is an Error.
ChosenLaunches parseChosenLaunches(std::string_view text);

/// Makes a workspace of a recording, or of another tool's file or folder, with the sources and data that it needs
/// beside it. Unless it `replaces`, no file that exists is changed. After an Error, none has been.
ExchangeResult importWorkspace(const std::filesystem::path& from, const std::filesystem::path& workspace, bool replaces,
                               const Consent& allowsOutside, const Control& control, const LaunchRange& launches = {});

} // namespace kiln

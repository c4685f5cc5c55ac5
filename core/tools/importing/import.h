#pragma once

#include "core/building/report.h"
#include "core/sources/exchange.h"

namespace kiln {

/// The first and the last launch to take from a folder that has several.
using LaunchRange = std::optional<std::pair<std::uint64_t, std::uint64_t>>;

/// Makes a workspace of a recording, or of another tool's file or folder, with the sources and data that it needs
/// beside it. Unless it `replaces`, no file that exists is changed. After an Error, none has been.
ExchangeResult importWorkspace(const std::filesystem::path& from, const std::filesystem::path& workspace, bool replaces,
                               const Consent& allowsOutside, const Control& control, const LaunchRange& launches = {});

} // namespace kiln

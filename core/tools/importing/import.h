#pragma once

#include "core/building/report.h"
#include "core/sources/exchange.h"

namespace kiln {

/// Makes a workspace of another tool's file or folder, with the sources and data that it needs beside it. Unless it
/// `replaces`, no file that exists is changed. After an Error, none has been.
ExchangeResult importWorkspace(const std::filesystem::path& from, const std::filesystem::path& workspace, bool replaces,
                               const Consent& allowsOutside, const Control& control);

} // namespace kiln

#pragma once

#include "core/pipeline/pipeline.h"
#include "core/sources/exchange.h"

namespace kiln {

enum class ExportKind { Cpp, Python, Bundle };

constexpr std::array<std::string_view, 3> exportKindNames{"cpp", "python", "bundle"};

struct ExportRequest
{
    ExportKind kind = ExportKind::Cpp;
    std::string name; ///< of the document, without its extension
    std::filesystem::path folder; ///< made if it is missing
    bool replaces = false; ///< existing files may be replaced
    Consent allowsOutside{};
};

/// Writes a host program, or the workspace with the files that it uses. A bare file's launch is guessed first. `target`
/// may be null for a bundle. After an Error, no file has changed.
ExchangeResult exportWorkspace(const ExportRequest& request, Pipeline& pipeline, const Job& job, const Target* target,
                               const Control& control);

} // namespace kiln

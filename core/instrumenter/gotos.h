#pragma once

#include "core/instrumenter/facts.h"

#include <clang/AST/Stmt.h>

#include <span>

namespace kiln::instrument {

/// The statements of a block within which a label's gotos act as a break, or as a continue if they go backwards.
struct GotoRange
{
    const ::clang::LabelStmt* label = nullptr;
    bool isBackward = false;
    std::span<::clang::Stmt* const> statements;

    Scope scope() const { return {label, isBackward}; }
};

/// The ranges nest, and an outer one comes first. Nothing if a goto enters a block or a loop of gotos.
std::optional<std::vector<GotoRange>> gotoRangesIn(const ::clang::Stmt* body);

} // namespace kiln::instrument

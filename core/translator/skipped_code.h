#pragma once

#include "core/translator/outline.h"

namespace kiln::cuda {

/// A stretch of the user's code that is part of no declaration, because Clang passed over it after an error.
struct SkippedCode
{
    SourceLocation end;
    std::set<std::string> names{}; ///< those that it may declare
    bool mayHoldKernel = false;
};

std::vector<SkippedCode> findSkippedCode(const Outline& outline);

} // namespace kiln::cuda

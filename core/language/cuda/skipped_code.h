#pragma once

#include "core/language/cuda/source_errors.h"

namespace kiln::cuda {

/// A stretch of the user's code that is part of no declaration, because clang passed over it after an error.
struct SkippedCode
{
    FileSpan span;
    std::set<std::string> names{}; ///< those that it may declare
    bool mayHoldKernel = false;
};

std::vector<SkippedCode> findSkippedCode(CXTranslationUnit unit, const Outline& outline);

} // namespace kiln::cuda

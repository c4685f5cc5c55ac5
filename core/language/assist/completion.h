#pragma once

#include "core/language/assist/resident_unit.h"

namespace kiln::clang {

struct Candidates
{
    std::vector<Completion> items;
    bool takesAnyName = false; ///< built-ins are offered too; false after a dot or for a new name
};

Candidates candidatesAt(ResidentUnit& unit, const CodeContext& context, std::size_t offset);

/// The functions that the arguments so far could be meant for, or else the macro of that name.
std::vector<Overload> overloadsAt(ResidentUnit& unit, const CodeContext& context, TextSpan callee,
                                  std::size_t argument);

} // namespace kiln::clang

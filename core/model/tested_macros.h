#pragma once

#include "core/model/device.h"
#include "core/model/program.h"

#include <set>

namespace kiln {

/// Whether one compiler may define the name while another does not.
bool mayBeDriversMacro(std::string_view name);

/// The names in a program that a compiler may have defined as macros, and that could change how the program reads:
/// those that a condition tests, also through other macros, and those that stand for a value or a type in the code.
///
/// Compilers keep to reserved names and a few known prefixes. So the set is empty for a program that tests only its own
/// defines and include guards, and then no driver needs to be asked.
///
/// A query with a plain operand, such as "__has_builtin(__builtin_trap)", counts as a name.
std::set<std::string> testedDriverMacros(const ProgramSource& program, const Dialect& dialect);

/// Whether the driver may evaluate a condition differently even when those names are known. That is so if the condition
/// has a query that cannot be passed on, such as __has_include, or pastes a name together.
bool hasUnmirroredCondition(const ProgramSource& program);

} // namespace kiln

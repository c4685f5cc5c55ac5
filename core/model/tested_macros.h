#pragma once

#include "core/model/device.h"
#include "core/model/program.h"

#include <set>

namespace kiln {

/// The names in a program that a compiler may have defined as macros, and that could change how the program reads:
/// those that a condition tests, also through other macros, and those that stand for a value or a type in the code.
///
/// Compilers keep to reserved names and a few known prefixes. So the set is empty for a program that tests only its own
/// defines and include guards, and then no driver needs to be asked.
std::set<std::string> testedDriverMacros(const ProgramSource& program, const Dialect& dialect);

} // namespace kiln

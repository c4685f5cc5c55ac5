#pragma once

#include "core/formats/importing/python_values.h"

#include <map>

namespace kiln {

using PythonNames = std::map<std::string, PythonValue, std::less<>>;

/// Translates an expression over `names`, and writes out its lists. No Python runs: what docs/importing.md does not
/// list is refused by name.
PythonValue translatePython(std::string_view text, const PythonNames& names = {});

} // namespace kiln

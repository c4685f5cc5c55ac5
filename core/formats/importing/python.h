#pragma once

#include "core/formats/importing/python_values.h"

#include <map>

namespace kiln {

using PythonNames = std::map<std::string, PythonValue, std::less<>>;

/// Translates a Python expression over `names`, and expands its lists. No Python runs, and any construct that
/// docs/importing.md does not list is refused by name.
PythonValue translatePython(std::string_view text, const PythonNames& names = {});

} // namespace kiln

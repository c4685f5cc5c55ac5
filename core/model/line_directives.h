#pragma once

#include "core/model/program.h"

#include <optional>

namespace kiln {

/// The program with blanks in place of each `#line 12` and `# 12 "file"`, so that a compiler names places in the files
/// that the user has. Every other byte stays where it is. The result is absent if there is no such directive, and for a
/// CUDA translation, whose directives are Kiln's own.
std::optional<ProgramSource> withoutLineDirectives(const ProgramSource& program);

/// Whether the program uses __LINE__ or __FILE__, through which #line directives can change what it computes.
bool readsItsOwnPlace(const ProgramSource& program);

} // namespace kiln

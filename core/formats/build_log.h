#pragma once

#include "core/model/program.h"

namespace kiln {

/// Parses the messages in a driver's build log, dropping carets, quoted source and known noise. `program` supplies the
/// text that is needed to convert the drivers' byte columns to character columns.
std::vector<Diagnostic> parseBuildLog(std::string_view log, const ProgramSource& program);

/// Converts the column from bytes to characters, and names any pasted character there, since it may be invisible.
void locate(Diagnostic& diagnostic, std::string_view text);

/// Whether the error is a linker's, whose place is only the first mention of the name.
bool isUnresolvedSymbol(const Diagnostic& error);

/// For a one-line message: "blur.cl:3: expected an expression".
std::string describeError(const Diagnostic& error);

/// Returns the log without known noise, and without the lines that only show how Kiln joins sources.
std::string tidyBuildLog(std::string_view log);

} // namespace kiln

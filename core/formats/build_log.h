#pragma once

#include "core/model/program.h"

namespace kiln {

/// The messages in a driver's build log, without carets, quoted source and known noise. `program` gives the text by
/// which the drivers' byte columns become characters.
std::vector<Diagnostic> parseBuildLog(std::string_view log, const ProgramSource& program);

/// Turns the column from bytes into characters, and names a pasted character there, which may be invisible.
void locate(Diagnostic& diagnostic, std::string_view text);

/// Whether the error is a linker's, whose place is only the first mention of the name.
bool isUnresolvedSymbol(const Diagnostic& error);

/// For a one-line message: "blur.cl:3: expected an expression".
std::string describeError(const Diagnostic& error);

/// The log as it is worth reading: without known noise, and without the lines that only show how Kiln joins sources.
std::string tidyBuildLog(std::string_view log);

} // namespace kiln

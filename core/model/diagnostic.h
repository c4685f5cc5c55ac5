#pragma once

#include <string>
#include <string_view>

namespace kiln {

enum class Severity { Note, Warning, Error };

constexpr std::string_view severityName(Severity severity)
{
    return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

/// A message from a compiler, or from Kiln about a launch.
struct Diagnostic
{
    Severity severity = Severity::Error;
    std::string file; ///< empty when the message has no place in a file
    int line = 0; ///< from 1; 0 when unknown
    int column = 0; ///< in characters, from 1; 0 when unknown
    std::string message;

    bool operator==(const Diagnostic&) const = default;
};

} // namespace kiln

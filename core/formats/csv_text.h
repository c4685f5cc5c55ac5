#pragma once

#include "core/model/text.h"

#include <fmt/format.h>

namespace kiln {

/// A cell with the user's text. An apostrophe keeps a spreadsheet from taking the text for a formula, and quotes
/// keep a reader from taking it for a comment.
inline std::string csvText(std::string_view text)
{
    const bool isFormula = text.find_first_of("\t\r\n") == 0 || trimmed(text).find_first_of("=+-@") == 0;
    if (!isFormula && text.find_first_of(",;\"\t\r\n") == std::string_view::npos && !trimmed(text).starts_with('#'))
        return std::string(text);
    return fmt::format("\"{}{}\"", isFormula ? "'" : "", replaced(text, "\"", "\"\""));
}

} // namespace kiln

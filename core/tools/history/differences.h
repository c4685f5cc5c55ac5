#pragma once

#include "core/tools/history/run_record.h"

namespace kiln {

/// One line of the difference between two runs, as it is shown.
struct DifferenceLine
{
    enum class Kind : std::uint8_t { Same, Removed, Added, Title, Remark };

    Kind kind = Kind::Same;
    std::size_t number = 0; ///< in its file; 0 for a title or a remark
    std::string text; ///< without a line end
};

using Differences = std::vector<DifferenceLine>;

/// Each file that differs, and then the workspace: a title, and the changes with three lines around them. It is empty
/// if nothing differs, and is cut at 5,000 lines.
Differences differencesOf(const RunSources& before, const RunSources& after);

/// "+3 −1", in lines.
std::string countChanges(std::string_view before, std::string_view after);

} // namespace kiln

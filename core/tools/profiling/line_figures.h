#pragma once

#include "core/tools/profiling/profile.h"

namespace kiln {

/// A figure that sums up a line, for a table's column or the editor's margin.
struct LineFigure
{
    enum class Form { Count, Bytes, Share, Ratio };

    std::string_view label; ///< as MetricInfo's
    std::string_view meaning;
    Basis basis = Basis::Counted;
    Form form = Form::Count;
    /// Absent where the line does nothing of the kind.
    std::optional<double> (*of)(const Metrics& line) = nullptr;
    /// How much the line deserves attention, in any unit.
    double (*heat)(const Metrics& line) = nullptr;

    std::string title(const Architecture& architecture) const;
    /// At most eight characters.
    std::string text(const Metrics& line) const;
};

std::span<const LineFigure> lineFigures();

/// One entry for each line of a file, with the sums over the kernels that run it.
std::vector<LineProfile> linesOfFile(const Profile& profile, const std::string& file);

} // namespace kiln

#pragma once

#include "core/tools/profiling/profile.h"

namespace kiln::cli {

/// `baseline` may be null.
void printProfile(const Profile& profile, const Profile* baseline, bool showsAllLines);

/// Prints a picture of at most 64 columns and 16 rows, in shades from none to the grid's largest value.
void printGrid(const Grid& grid);

} // namespace kiln::cli

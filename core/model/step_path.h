#pragma once

#include <string>
#include <vector>

// A step's position among the loops. Its text form, a place, is only for messages, JSON and flags.

namespace kiln {

/// The path {1, 0} is the first step inside the second, and the empty path is no step. A path that stands for a gap
/// tells where a step must be put to get that path.
struct StepPath : std::vector<std::size_t>
{
    using vector::vector;
};

/// Gives the path of the loop around a step, which is empty for a step outside all loops.
StepPath outerOf(StepPath path);
StepPath inside(StepPath loop, std::size_t index);
/// Tells whether `path` is `outer` or lies inside that loop.
bool isWithin(const StepPath& path, const StepPath& outer);

/// Writes {1, 0} as "steps[1].steps[0]".
std::string placeOfStep(const StepPath& path);
/// With this, at() takes a path, and writes its place only if there is an error.
std::string joinPlace(const StepPath& path, std::string_view key);
/// Gives the step that a place such as "steps[1].steps[0].after" lies in, or the empty path if it lies in none.
StepPath pathOfStep(std::string_view place);

} // namespace kiln

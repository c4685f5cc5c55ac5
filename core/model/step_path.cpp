#include "core/model/step_path.h"

#include "core/model/error.h"
#include "core/model/text.h"

#include <charconv>

namespace kiln {

StepPath outerOf(StepPath path)
{
    path.pop_back();
    return path;
}

StepPath inside(StepPath loop, std::size_t index)
{
    loop.push_back(index);
    return loop;
}

bool isWithin(const StepPath& path, const StepPath& outer)
{
    return std::ranges::mismatch(path, outer).in2 == outer.end();
}

std::string placeOfStep(const StepPath& path)
{
    std::string place;
    for (const std::size_t index : path)
        place = joinPlace(place, "steps") + indexPlace(index);
    return place;
}

std::string joinPlace(const StepPath& path, std::string_view key)
{
    return joinPlace(placeOfStep(path), key);
}

StepPath pathOfStep(std::string_view place)
{
    constexpr std::string_view start = "steps[";
    StepPath path;
    for (const std::string& part : split(place, '.')) {
        std::size_t index = 0;
        if (!part.starts_with(start)
            || std::from_chars(part.data() + start.size(), part.data() + part.size(), index).ec != std::errc())
            break;
        path.push_back(index);
    }
    return path;
}

} // namespace kiln

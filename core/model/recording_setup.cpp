#include "core/model/recording_setup.h"

#include "core/model/error.h"
#include "core/model/text.h"

#include <charconv>

namespace kiln {

std::pair<std::uint64_t, std::uint64_t> parseLaunchRange(std::string_view text)
{
    const auto numberIn = [&](std::string_view digits) {
        std::uint64_t number = 0;
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
        if (error != std::errc() || end != digits.end())
            refuse("{} is no launch. Write N or N-M, counting from 0.", inQuotes(text));
        return number;
    };
    const std::size_t dash = text.find('-');
    const std::uint64_t first = numberIn(text.substr(0, dash));
    const std::uint64_t last = dash == std::string_view::npos ? first : numberIn(text.substr(dash + 1));
    if (last < first)
        refuse("The range {} ends before it begins.", text);
    return {first, last};
}

CaptureChoice parseCaptureChoice(std::string_view text)
{
    if (text == "first")
        return {.isOfEachKernel = true, .last = 0};
    if (text == "all")
        return {};
    const std::size_t colon = text.find(':');
    const bool isRange = !text.empty() && std::isdigit(static_cast<unsigned char>(text.front()));
    CaptureChoice choice{std::string(isRange ? "" : text.substr(0, colon))};
    if (!isRange && !isIdentifier(choice.kernel))
        refuse("{} chooses no launches. Write first, all, KERNEL, KERNEL:N, KERNEL:N-M, N or N-M.", inQuotes(text));
    if (isRange || colon != std::string_view::npos)
        std::tie(choice.first, choice.last) = parseLaunchRange(isRange ? text : text.substr(colon + 1));
    return choice;
}

} // namespace kiln

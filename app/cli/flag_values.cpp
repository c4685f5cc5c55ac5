#include "app/cli/flag_values.h"

#include "core/model/error.h"
#include "core/model/text.h"

namespace kiln::cli {

std::pair<std::string, std::string> splitSetting(std::string_view flag, const std::string& text, std::string_view form)
{
    const auto equals = text.find('=');
    if (equals == 0 || equals == std::string::npos)
        refuse("{} takes {}, not {}.", flag, form, inQuotes(text));
    return {std::string(trimmed(text.substr(0, equals))), text.substr(equals + 1)};
}

std::uint32_t launchNamed(const std::string& name, const Workspace& workspace)
{
    std::vector<std::string> known;
    const std::vector<LaunchEntry> launches = launchesOf(workspace);
    for (std::uint32_t number = 0; number < launches.size(); ++number) {
        const LaunchEntry& entry = launches[number];
        const std::string& id = findStep(workspace, entry.path)->id;
        if (entry.isDisabled)
            continue;
        if (name.empty() || name == id || name == placeOfStep(entry.path) || name == entry.launch->kernel)
            return number;
        known.push_back(entry.launch->kernel);
    }
    if (known.empty())
        refuse("The workspace launches no kernel.");
    refuse("--step: There is no launch {}. {}", inQuotes(name), suggestion(name, known));
}

} // namespace kiln::cli

#include "core/model/variants.h"

#include "core/model/error.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/model/workspace_text.h"

#include <utility>

namespace kiln {

void applyChosenVariant(Workspace& workspace)
{
    if (workspace.variants.empty() && workspace.chosen.empty())
        return;
    if (workspace.chosen.empty())
        workspace.chosen = workspace.variants.front().name;
    auto& variant = const_cast<VariantSpec&>(variantNamed(workspace, workspace.chosen));
    if (variant.steps)
        workspace.displaced.steps = std::exchange(workspace.steps, std::exchange(*variant.steps, {}));
    for (Param& entry : variant.params) {
        Param own = std::exchange(entry, {entry.name});
        if (Param* shared = findNamed(workspace.params, own.name))
            workspace.displaced.params.push_back(std::exchange(*shared, std::move(own)));
        else
            workspace.params.push_back(std::move(own));
    }
}

void retractChosenVariant(Workspace& workspace)
{
    VariantSpec* variant = findNamed(workspace.variants, workspace.chosen);
    if (!variant)
        return;
    VariantSpec displaced = std::exchange(workspace.displaced, {});
    if (displaced.steps)
        variant->steps = std::exchange(workspace.steps, std::move(*displaced.steps));
    std::erase_if(variant->params, [&](const Param& entry) { return !findNamed(workspace.params, entry.name); });
    for (Param& entry : variant->params) {
        const auto own = std::ranges::find(workspace.params, entry.name, &Param::name);
        entry = *own;
        if (const Param* shared = findNamed(displaced.params, entry.name))
            *own = *shared;
        else
            workspace.params.erase(own);
    }
}

const VariantSpec& variantNamed(const Workspace& workspace, std::string_view name)
{
    const VariantSpec* variant = findNamed(workspace.variants, name);
    if (!variant)
        refuse("There is no variant {}. {}", inQuotes(name),
               workspace.variants.empty() ? "The workspace has none." : suggestion(name, namesOf(workspace.variants)));
    return *variant;
}

Workspace withVariant(Workspace workspace, const std::string& name)
{
    if (name.empty() || name == workspace.chosen)
        return workspace;
    retractChosenVariant(workspace);
    workspace.chosen = name;
    applyChosenVariant(workspace);
    return workspace;
}

void checkVariantName(const std::string& name)
{
    if (trimmed(name).empty())
        refuse("A variant needs a name.");
    if (name.find_first_of("=\t\n") != std::string::npos || printable(name) != name)
        refuse("A variant's name is one line of text without =, which --variant reads as a param's value.");
}

std::string placeInFile(const std::string& place, const Workspace& workspace)
{
    return workspace.displaced.steps && place.starts_with("steps")
             ? fmt::format("variants.{}.{}", workspace.chosen, place)
             : place;
}

std::vector<std::vector<Step>*> stepListsOf(Workspace& workspace)
{
    std::vector lists{&workspace.steps};
    for (VariantSpec& variant : workspace.variants) {
        if (variant.steps)
            lists.push_back(&*variant.steps);
    }
    if (workspace.displaced.steps)
        lists.push_back(&*workspace.displaced.steps);
    return lists;
}

std::vector<std::vector<Param>*> paramListsOf(Workspace& workspace)
{
    std::vector lists{&workspace.params, &workspace.displaced.params};
    for (VariantSpec& variant : workspace.variants)
        lists.push_back(&variant.params);
    return lists;
}

void setParamInAll(Workspace& workspace, std::string_view name, const std::string& value)
{
    bool isKnown = false;
    for (std::vector<Param>* params : paramListsOf(workspace)) {
        if (Param* param = findNamed(*params, name)) {
            param->value = value;
            param->guessed = false;
            isKnown = true;
        }
    }
    if (!isKnown)
        setParam(workspace, name, value); // which refuses it
    if (VariantSpec* chosen = findNamed(workspace.variants, workspace.chosen)) {
        for (Param& entry : chosen->params)
            entry = {entry.name};
    }
}

Workspace atSize(Workspace workspace, const SizeSpec& size)
{
    for (const Definition& setting : size)
        setParamInAll(workspace, setting.name, setting.value);
    return workspace;
}

std::string describe(const SizeSpec& size)
{
    std::vector<std::string> parts;
    for (const Definition& setting : size)
        parts.push_back(setting.name + " = " + setting.value);
    return fmt::format("{}", fmt::join(parts, ", "));
}

SizeSpec parseSettings(std::string_view text)
{
    SizeSpec settings;
    for (const std::string& part : splitFormulas(text)) {
        const std::size_t equals = std::min(part.find('='), part.size() - 1);
        Definition setting{std::string(trimmed(part.substr(0, equals))), std::string(trimmed(part.substr(equals + 1)))};
        if (!isIdentifier(setting.name) || setting.value.empty())
            refuse("Write NAME = VALUE, not {}.", inQuotes(part));
        if (findNamed(settings, setting.name))
            refuse("{} is given twice.", setting.name);
        settings.push_back(std::move(setting));
    }
    return settings;
}

std::vector<std::string> expansionsOf(const std::string& path, const Workspace& workspace)
{
    if (path.find("${") == std::string::npos)
        return {path};
    std::vector<std::string> paths, variants = namesOf(workspace.variants);
    variants.insert(variants.begin(), "");
    std::vector<SizeSpec> sizes = workspace.sizes;
    sizes.insert(sizes.begin(), SizeSpec());
    for (const std::string& name : variants) {
        const Workspace variant = withVariant(workspace, name);
        for (const SizeSpec& size : sizes) {
            attempt([&] { // A run reports a faulty param.
                if (std::string one = substitute(path, resolveParams(atSize(variant, size).params));
                    !contains(paths, one))
                    paths.push_back(std::move(one));
            });
        }
    }
    return paths;
}

} // namespace kiln

#include "widgets/buffers/charts/work_groups.h"

#include "core/edits/launch_edits.h"
#include "core/model/error.h"
#include "core/model/params.h"
#include "core/model/text.h"

namespace kiln {
namespace {

/// The buffer, and all that swaps exchange with it.
std::vector<std::string> partnersOf(const Workspace& workspace, const std::string& buffer)
{
    std::vector<std::string> names{buffer};
    for (const ListedStep& listed : listSteps(workspace)) {
        const auto* swap = std::get_if<SwapSpec>(&listed.step->action);
        if (swap && !listed.isDisabled && contains(names, swap->first) != contains(names, swap->second))
            names.push_back(contains(names, swap->first) ? swap->second : swap->first);
    }
    return names;
}

bool writesAny(const LaunchSpec& launch, const KernelInfo* kernel, const std::vector<std::string>& buffers)
{
    for (std::size_t i = 0; kernel && i < kernel->parameters.size(); ++i) {
        const Parameter& parameter = kernel->parameters[i];
        const Value::List* list = launch.args.list();
        const Value* value = !list ? launch.args.field(parameter.name) : i < list->size() ? &(*list)[i] : nullptr;
        const bool isMemory = parameter.isBuffer() || parameter.kind == Parameter::Kind::Image;
        if (isMemory && !parameter.readOnly && value && value->word() && contains(buffers, *value->word()))
            return true;
    }
    return false;
}

} // namespace

WorkGroups workGroupsOf(const Workspace& workspace, const std::vector<ProgramInfo>& programs, const std::string& buffer,
                        std::size_t currentLaunch)
{
    const std::vector<LaunchEntry> launches = launchesOf(workspace);
    if (launches.empty())
        return {};
    const std::vector<std::string> swapped = partnersOf(workspace, buffer);
    const auto writer = std::find_if(launches.rbegin(), launches.rend(), [&](const LaunchEntry& entry) {
        return !entry.isDisabled && writesAny(*entry.launch, kernelOf(*entry.launch, programs), swapped);
    });
    const bool hasWriter = writer != launches.rend();
    const LaunchEntry& entry = hasWriter ? *writer : launches[std::min(currentLaunch, launches.size() - 1)];

    WorkGroups groups{.kernel = entry.launch->kernel, .wroteBuffer = hasWriter};
    const auto sizes = [&](const std::vector<Formula>& formulas, Shape& values) {
        return attempt([&] {
                   const Scope scope = resolveParams(workspace.params).with(entry.counters);
                   for (const Formula& formula : formulas) {
                       const Expression size = Expression::parse(formula, scope);
                       if (!size.isConstant())
                           refuse("It depends on a loop's counter.");
                       values.push_back(size.evaluate().toSize());
                   }
               })
            .ok();
    };
    sizes(entry.launch->global, groups.global);
    groups.isKnown = sizes(entry.launch->local, groups.local) && sizes(entry.launch->offset, groups.offset)
                  && !contains(groups.local, 0U);
    if (const KernelInfo* kernel = kernelOf(*entry.launch, programs); kernel && entry.launch->local.empty()) {
        groups.local = kernel->requiredGroup;
        groups.local.resize(std::min(groups.local.size(), entry.launch->global.size()));
    }
    return groups;
}

} // namespace kiln

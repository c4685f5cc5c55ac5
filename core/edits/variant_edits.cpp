#include "core/edits/variant_edits.h"

#include "core/edits/guess.h"
#include "core/edits/launch_edits.h"
#include "core/edits/new_steps.h"
#include "core/model/limits.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/model/variants.h"
#include "core/planning/launches.h"

#include <set>

namespace kiln {
namespace {

bool takesSame(const Parameter& a, const Parameter& b)
{
    return a.kind == b.kind && a.isLocal() == b.isLocal() && a.type.name == b.type.name;
}

/// How many of the first's elements one of the second's holds, if both are buffers of the same numbers; otherwise 0.
std::size_t wideningOf(const Parameter& narrow, const Parameter& wide)
{
    const Type &a = narrow.type, &b = wide.type;
    const bool isAlike = narrow.isBuffer() && wide.isBuffer() && !a.isOpaque() && !b.isOpaque() && !a.isAggregate()
                      && !b.isAggregate() && a.components[0].scalar == b.components[0].scalar;
    return isAlike && b.size % a.size == 0 ? b.size / a.size : 0;
}

/// Scratch memory does not count, since a faster kernel often adds some.
std::vector<std::size_t> sharedPositionsOf(const KernelInfo& kernel)
{
    std::vector<std::size_t> positions;
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
        if (!kernel.parameters[i].isLocal())
            positions.push_back(i);
    }
    return positions;
}

bool haveOneSignature(const KernelInfo& a, const KernelInfo& b)
{
    return std::ranges::equal(sharedPositionsOf(a), sharedPositionsOf(b), [&](std::size_t i, std::size_t j) {
        return takesSame(a.parameters[i], b.parameters[j]);
    });
}

std::vector<Workspace> eachVariantOf(const Workspace& workspace)
{
    std::vector<Workspace> all;
    all.reserve(workspace.variants.size());
    for (const VariantSpec& variant : workspace.variants)
        all.push_back(withVariant(workspace, variant.name));
    return all.empty() ? std::vector{workspace} : all;
}

std::string freeVariantName(const Workspace& workspace, const std::string& wish)
{
    std::string name = wish;
    for (int number = 2; findNamed(workspace.variants, name); ++number)
        name = fmt::format("{}_{}", wish, number);
    return name;
}

void addVariant(Workspace& workspace, VariantSpec variant)
{
    if (workspace.variants.size() >= limits::variants)
        refuse("A workspace has at most {} variants.", limits::variants);
    const std::vector<LaunchEntry> launches = launchesOf(workspace);
    if (workspace.variants.empty() && !launches.empty())
        workspace.variants.push_back(
            {.name = launches.front().launch->kernel, .steps = std::exchange(workspace.steps, {})});
    retractChosenVariant(workspace);
    workspace.chosen = variant.name = freeVariantName(workspace, variant.name);
    workspace.variants.push_back(std::move(variant));
    applyChosenVariant(workspace);
}

/// Takes the arguments by name where all names agree or the signatures differ, and otherwise by position. Sizes that
/// the user gave are kept only if both kernels divide their work alike.
LaunchSpec wiredLike(const LaunchSpec& model, const KernelInfo& old, LaunchSpec launch, const KernelInfo& kernel)
{
    const std::vector<std::size_t> before = sharedPositionsOf(old), now = sharedPositionsOf(kernel);
    const auto hasNamesake = [&](std::size_t i) { return findNamed(old.parameters, kernel.parameters[i].name); };
    const bool isByPosition = haveOneSignature(old, kernel) && !std::ranges::all_of(now, hasNamesake);
    std::size_t widening = 1;
    for (std::size_t i = 0; i < now.size(); ++i) {
        const Parameter* source = isByPosition ? &old.parameters[before[i]] : hasNamesake(now[i]);
        const std::size_t own = source ? wideningOf(*source, kernel.parameters[now[i]]) : 0;
        widening = std::max(widening, own);
        if (const Value* value = source && (own > 0 || takesSame(*source, kernel.parameters[now[i]]))
                                   ? argumentFor(model, old, source - old.parameters.data())
                                   : nullptr)
            setArgument(launch, kernel, now[i], *value);
    }
    if (!contains(model.guessed, "global") && old.usage.dimensions == kernel.usage.dimensions
        && old.usage.usesGroups == kernel.usage.usesGroups && old.requiredGroup == kernel.requiredGroup) {
        launch.global = model.global;
        launch.local = model.local;
        launch.offset = model.offset;
    }
    if (widening > 1 && old.usage.dimensions == kernel.usage.dimensions && !model.global.empty()) {
        launch.global = model.global;
        launch.global[0] =
            fmt::format(fmt::runtime(isIdentifier(model.global[0]) ? "ceil({} / {})" : "ceil(({}) / {})"),
                        model.global[0], widening);
    }
    launch.bytes = model.bytes;
    launch.flops = model.flops;
    return launch;
}

std::uint64_t primeFrom(std::uint64_t number)
{
    for (std::uint64_t divisor = 2; divisor * divisor <= number; ++divisor) {
        if (number % divisor == 0)
            return primeFrom(number + 1);
    }
    return number;
}

/// The extents of work-groups in any variant, or a usual one if the driver chooses them all.
std::set<std::uint64_t> groupExtentsOf(const std::vector<Workspace>& variants, const Programs& programs,
                                       std::set<std::string>& theirParams)
{
    std::set<std::uint64_t> extents;
    for (const Workspace& variant : variants) {
        for (const LaunchEntry& entry : launchesOf(variant)) {
            if (const KernelInfo* kernel = kernelOf(*entry.launch, programs))
                extents.insert(kernel->requiredGroup.begin(), kernel->requiredGroup.end());
            for (const Formula& extent : entry.launch->local) {
                attempt([&] { extents.insert(evaluate(extent, resolveParams(variant.params)).toSize()); });
                theirParams.insert(extent);
            }
        }
    }
    std::erase_if(extents, [](std::uint64_t extent) { return extent < 2 || extent > 4096; });
    return extents.empty() ? std::set<std::uint64_t>{64} : extents;
}

} // namespace

std::vector<LaunchSpec> alternativeKernels(const Workspace& workspace, const Programs& programs)
{
    const std::vector<LaunchEntry> launches = launchesOf(workspace);
    const KernelInfo* model = launches.size() == 1 ? kernelOf(*launches.front().launch, programs) : nullptr;
    if (!model || model->parameters.empty())
        return {};
    std::set<const KernelInfo*> launched;
    for (const Workspace& variant : eachVariantOf(workspace)) {
        for (const LaunchEntry& entry : launchesOf(variant))
            launched.insert(kernelOf(*entry.launch, programs));
    }
    std::vector<LaunchSpec> choices = kernelChoices(programs);
    std::erase_if(choices, [&](const LaunchSpec& choice) {
        const KernelInfo* kernel = kernelOf(choice, programs);
        return !kernel || launched.contains(kernel) || !haveOneSignature(*model, *kernel);
    });
    return choices;
}

void addKernelAsVariant(Workspace& workspace, const Programs& programs, const LaunchSpec& kernel)
{
    const KernelInfo& info = *findKernel(kernel, programs).kernel;
    // In a pipeline, the kernel takes the place of the launches with its signature, and the other steps stay.
    std::vector<std::size_t> replaced;
    Workspace steps{.steps = workspace.steps};
    const std::vector<LaunchEntry> launches = launchesOf(workspace);
    const KernelInfo* model = nullptr;
    for (std::size_t number = 0; number < launches.size(); ++number) {
        const KernelInfo* old = kernelOf(*launches[number].launch, programs);
        if (old && (model ? old == model : launches.size() == 1 || haveOneSignature(*old, info))) {
            model = old;
            launchAt(steps, number) = wiredLike(*launches[number].launch, *old, kernel, info);
            replaced.push_back(number);
        }
    }
    if (replaced.empty()) {
        steps.steps = {{kernel}};
        replaced = {0};
    }
    VariantSpec variant{.name = kernel.kernel, .steps = std::move(steps.steps)};
    if (const VariantSpec* chosen = findNamed(workspace.variants, workspace.chosen)) {
        for (const Param& param : chosen->params) // The copied formulas may use them.
            variant.params.push_back(*findNamed(workspace.params, param.name));
    }
    addVariant(workspace, std::move(variant));
    for (const std::size_t number : replaced)
        guessAddedLaunch(workspace, number, info);
}

void duplicateVariant(Workspace& workspace)
{
    if (launchesOf(workspace).empty())
        refuse("There is nothing to copy: no step launches a kernel.");
    Workspace stored = workspace;
    retractChosenVariant(stored);
    const VariantSpec* chosen = findNamed(stored.variants, stored.chosen);
    addVariant(workspace,
               chosen ? *chosen
                      : VariantSpec{.name = launchesOf(workspace).front().launch->kernel, .steps = workspace.steps});
}

void changeVariant(Workspace& workspace, const std::string& name, const std::string& newName, const SizeSpec& params)
{
    at("name", [&] {
        checkVariantName(newName);
        if (newName != name && findNamed(workspace.variants, newName))
            refuse("There is a variant {} already. Choose another name.", inQuotes(newName));
    });
    variantNamed(workspace, name);
    retractChosenVariant(workspace);
    VariantSpec& variant = *findNamed(workspace.variants, name);
    const std::vector<Param> old = std::exchange(variant.params, {});
    for (const Definition& setting : params) {
        const Param* own = findNamed(old, setting.name);
        const Param* shared = findNamed(workspace.params, setting.name);
        Param& param =
            variant.params.emplace_back(own ? *own : Param{.name = setting.name, .isText = shared && shared->isText});
        param.value = setting.value;
    }
    for (Init* init : initsOf(workspace)) {
        if (auto* expected = std::get_if<Init::Variant>(&init->form); expected && expected->name == name)
            expected->name = newName;
    }
    workspace.chosen = workspace.chosen == name ? newName : workspace.chosen;
    variant.name = newName;
    applyChosenVariant(workspace);
}

void removeVariant(Workspace& workspace, const std::string& name)
{
    std::erase_if(workspace.checks,
                  [&](const CheckSpec& check) { return check.expect.form == Init{Init::Variant{name}}.form; });
    if (workspace.variants.size() > 1)
        retractChosenVariant(workspace);
    std::erase_if(workspace.variants, [&](const VariantSpec& variant) { return variant.name == name; });
    workspace.displaced = {};
    workspace.chosen = workspace.chosen == name ? "" : workspace.chosen;
    applyChosenVariant(workspace);
}

SizeSpec ownParamsOf(Workspace workspace, const std::string& name)
{
    retractChosenVariant(workspace);
    SizeSpec params;
    for (const Param& param : variantNamed(workspace, name).params)
        params.push_back({param.name, param.value});
    return params;
}

std::vector<SizeSpec> awkwardSizes(const Workspace& workspace, const Programs& programs)
{
    std::set<std::string> excluded;
    const std::set<std::uint64_t> extents = groupExtentsOf(eachVariantOf(workspace), programs, excluded);
    std::set<std::uint64_t> values{1, 7, primeFrom(3 * *extents.rbegin() + 2)};
    for (const std::uint64_t extent : extents)
        values.insert({extent - 1, extent + 1});

    // The sizes are the plain numbers that the buffers' shapes come from.
    std::vector<std::string> axes;
    const std::function<void(const Formula&)> follow = [&](const Formula& formula) {
        for (const std::string& name : namesIn(formula)) {
            const Param* param = findNamed(workspace.params, name);
            if (!param || param->isText || !excluded.insert(name).second)
                continue;
            attempt([&] { evaluate(param->value, {}); }).ok() ? axes.push_back(name) : follow(param->value);
        }
    };
    for (const BufferSpec& buffer : workspace.buffers)
        std::ranges::for_each(buffer.shape, follow);
    if (axes.empty())
        refuse("No buffer's shape uses a param, so there is no size to vary. Give one a shape such as N.");

    std::vector<SizeSpec> sizes;
    SizeSpec ones;
    for (const std::string& axis : axes) {
        ones.push_back({axis, "1"});
        for (const std::uint64_t value : values)
            sizes.push_back({{axis, std::to_string(value)}});
    }
    if (axes.size() > 1)
        sizes.push_back(ones);
    std::erase_if(sizes, [&](const SizeSpec& size) { return contains(workspace.sizes, size); });
    return sizes;
}

} // namespace kiln

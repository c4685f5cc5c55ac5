#include "core/tools/tuning/local_sizes.h"

#include "core/model/params.h"
#include "core/model/text.h"
#include "core/model/workspace_text.h"

#include <bit>
#include <numeric>

namespace kiln {
namespace {

/// The params, with the counters of the loops around a launch in their first iteration.
Scope firstTurnOf(const Workspace& workspace, const LaunchEntry& entry)
{
    Scope scope = resolveParams(workspace.params);
    for (const std::string& counter : entry.counters)
        scope.numbers[counter] = 0;
    return scope;
}

/// Returns 0 where the driver chooses the local size.
std::uint64_t groupOf(const LaunchSpec& launch, const Scope& scope)
{
    Shape extents;
    for (const Formula& formula : launch.local)
        extents.push_back(evaluate(formula, scope).toSize());
    return extents.empty() ? 0 : elementCount(extents);
}

bool usesAny(const Formula& formula, const std::set<std::string>& names)
{
    return std::ranges::any_of(namesIn(formula), [&](const std::string& name) { return names.contains(name); });
}

/// The X of a global size that is round_up(X, the local size).
std::optional<Formula> unrounded(const LaunchSpec& launch, std::size_t dimension)
{
    constexpr std::string_view start = "round_up(";
    const std::string_view global = trimmed(launch.global[dimension]);
    if (dimension >= launch.local.size() || !global.starts_with(start) || !global.ends_with(')'))
        return {};
    const auto parts = splitFormulas(global.substr(start.size(), global.size() - start.size() - 1));
    return parts.size() == 2 && parts[1] == trimmed(launch.local[dimension]) ? std::optional(parts[0]) : std::nullopt;
}

/// The formulas of the sizes of a launch's __local arguments.
std::vector<Formula*> localCountsOf(LaunchSpec& launch)
{
    std::vector<Formula*> counts;
    const auto take = [&](Value& argument) {
        auto* fields = std::get_if<Value::Fields>(&argument.content);
        for (const char* key : {"local", "local_bytes"}) {
            Field* field = fields ? findNamed(*fields, key) : nullptr;
            if (field && field->value.word() && fields->size() == (argument.field("note") ? 2U : 1U))
                counts.push_back(&std::get<Formula>(field->value.content));
        }
    };
    if (auto* list = std::get_if<Value::List>(&launch.args.content))
        std::ranges::for_each(*list, take);
    else
        std::ranges::for_each(std::get<Value::Fields>(launch.args.content), take, &Field::value);
    return counts;
}

/// Powers of two, the present size, and other divisors where few powers divide a global size that stays as it is.
std::set<std::uint64_t> candidatesFor(std::uint64_t global, bool isFixed, std::uint64_t most, std::uint64_t present)
{
    most = std::min(most, std::bit_ceil(std::max<std::uint64_t>(global, 1)));
    std::set<std::uint64_t> sizes{std::max<std::uint64_t>(present, 1)};
    for (std::uint64_t size = 1; size <= most && (!isFixed || global % size == 0); size *= 2)
        sizes.insert(size);
    const bool hasEnough = !isFixed || global % std::min<std::uint64_t>(std::bit_floor(most), 256) == 0;
    for (std::uint64_t size = most, last = 2 * most; !hasEnough && size > 4; --size) {
        if (global % size == 0 && 5 * size <= 4 * last)
            sizes.insert(last = size);
    }
    return sizes;
}

/// Whether a param sets how much work there is, as W does in a launch of one group for each row of a W × H grid.
bool sizesTheWork(Workspace workspace, const LaunchEntry& entry, const std::string& name)
{
    const auto sizes = [&] {
        const Scope scope = firstTurnOf(workspace, entry);
        const auto productOf = [&](const std::vector<Formula>& formulas) {
            double product = 1;
            for (const Formula& formula : formulas)
                product *= evaluate(formula, scope).real();
            return product;
        };
        std::vector<double> all{productOf(entry.launch->global)};
        for (const BufferSpec& buffer : workspace.buffers)
            all.push_back(productOf(buffer.shape));
        return all;
    };
    const std::vector<double> before = sizes();
    setParam(workspace, name, fmt::format("2 * ({})", findNamed(workspace.params, name)->value));
    const std::vector<double> after = sizes();
    const auto staysSmall = [](double old, double now) { return now < 1.5 * old; };
    return !staysSmall(before[0], after[0])
        && !std::equal(before.begin() + 1, before.end(), after.begin() + 1, staysSmall);
}

/// A larger group would overrun __local memory whose size Kiln cannot change, and on a CPU nothing would show it.
std::uint64_t largestGroupFor(LaunchSpec launch, const KernelInfo& kernel, const Scope& scope, bool followsParams)
{
    const std::uint64_t group = groupOf(launch, scope);
    std::uint64_t largest = UINT64_MAX;
    if (!kernel.usage.localArray.empty() && !followsParams)
        largest = group > 0 ? group : elementCount(kernel.usage.localArray);
    for (const Formula* count : group == 0 ? localCountsOf(launch) : std::vector<Formula*>())
        largest = std::min(largest, evaluate(*count, scope).toSize());
    return std::max<std::uint64_t>(largest, 1);
}

} // namespace

Space localSpaceOf(const Workspace& workspace, std::size_t number, const KernelInfo& kernel, const DeviceInfo& device)
{
    const LaunchEntry entry = launchesOf(workspace).at(number);
    const LaunchSpec& launch = *entry.launch;
    const Scope scope = firstTurnOf(workspace, entry);
    const std::set<std::string> counters(entry.counters.begin(), entry.counters.end());
    const auto isParam = [&](const Formula& size) {
        return findNamed(workspace.params, size) && !counters.contains(size) && !sizesTheWork(workspace, entry, size);
    };
    const bool followsParams = std::ranges::any_of(launch.local, isParam);
    if (!kernel.requiredGroup.empty() && !followsParams)
        refuse(
            "{} has reqd_work_group_size({}), so no other local size can run. Make that a define, and tune its param.",
            kernel.name, fmt::join(kernel.requiredGroup, ", "));
    const std::uint64_t largest =
        std::min(device.limits.groupSize, largestGroupFor(launch, kernel, scope, followsParams));

    std::vector<TuneAxis> axes;
    std::vector<Formula> factors, where;
    std::uint64_t reach = 1;
    for (std::uint32_t d = 0; d < std::min<std::size_t>(launch.global.size(), 3); ++d) {
        const Formula local = d < launch.local.size() ? launch.local[d] : "1";
        std::string name = isParam(local) ? local : fmt::format("local_{}", "xyz"[d]);
        while (!isParam(local) && findNamed(workspace.params, name))
            name += '_';
        const bool follows =
            unrounded(launch, d) || usesAny(launch.global[d], withDependents({name}, workspace.params));
        const auto sizes =
            candidatesFor(evaluate(launch.global[d], scope).toSize(), !follows,
                          std::min(largest, device.limits.groupExtent.at(d)), evaluate(local, scope).toSize());
        factors.push_back(name);
        reach *= *sizes.rbegin();
        if (!unrounded(launch, d) && !usesAny(launch.global[d], counters))
            where.push_back(fmt::format("({}) % {} == 0", launch.global[d], name));
        if (findNamed(axes, name))
            continue;
        TuneAxis& axis = axes.emplace_back(name);
        axis.dimension = isParam(local) ? std::nullopt : std::optional(d);
        std::ranges::transform(sizes, std::back_inserter(axis.values), [](auto size) { return std::to_string(size); });
    }
    where.push_back(fmt::format("{} <= {}", fmt::join(factors, " * "), largest));
    if (factors.size() > 1 && std::min(reach, largest) >= 64) // groups under 8 are never fastest, and are many
        where.push_back(fmt::format("{} >= 8", fmt::join(factors, " * ")));
    return {std::move(axes), where, workspace.params};
}

std::string localValueOf(const Workspace& workspace, std::size_t launch, std::uint32_t dimension)
{
    const LaunchEntry entry = launchesOf(workspace).at(launch);
    const std::vector<Formula>& local = entry.launch->local;
    return dimension < local.size() ? evaluate(local[dimension], firstTurnOf(workspace, entry)).text() : "auto";
}

void resizeGroups(Workspace& workspace, std::size_t number, const std::vector<TuneAxis>& axes,
                  const std::vector<std::string>& values)
{
    Scope scope = firstTurnOf(workspace, launchesOf(workspace).at(number));
    LaunchSpec& launch = launchAt(workspace, number);
    const std::uint64_t before = groupOf(launch, scope);
    const LaunchSpec old = launch;
    std::set<std::string> tuned;
    launch.local.resize(launch.global.size(), "1");
    for (std::size_t i = 0; i < axes.size(); ++i) {
        if (const auto d = axes[i].dimension) {
            launch.local.at(*d) = values[i];
            if (const auto size = unrounded(old, *d)) {
                launch.global[*d] = fmt::format("round_up({}, {})", *size, values[i]);
                std::erase(launch.guessed, "global");
            }
        } else {
            scope.numbers[axes[i].name] = evaluate(values[i], {});
            tuned.insert(axes[i].name);
        }
    }
    std::erase(launch.guessed, "local");
    // __local arguments never shrink: 256 counters for 256 work-items need not be one for each.
    const std::uint64_t after = groupOf(launch, scope);
    for (Formula* count : before > 0 && after > before ? localCountsOf(launch) : std::vector<Formula*>()) {
        if (usesAny(*count, withDependents(tuned, workspace.params)))
            continue;
        const std::uint64_t common = std::gcd(before, after);
        *count = after % before == 0 ? fmt::format("{} * ({})", after / before, *count)
                                     : fmt::format("ceil_div({} * ({}), {})", after / common, *count, before / common);
        attempt([&] { *count = evaluate(*count, {}).text(); }); // unless it has names
    }
}

} // namespace kiln

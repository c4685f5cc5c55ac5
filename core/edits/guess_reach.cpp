#include "core/edits/guess_reach.h"

#include "core/edits/guess_values.h"
#include "core/model/error.h"
#include "core/model/params.h"
#include "core/model/text.h"

namespace kiln {
namespace {

// A reach beyond this comes from an index that was misread, such as a hash.
constexpr std::uint64_t farthestReach = std::uint64_t{1} << 28;
// No known driver chooses a larger group by itself.
constexpr std::uint64_t widestChosenGroup = 4096;
// OpenCL promises this much local memory, so a guess within it can move to any device, the simulator included.
constexpr std::uint64_t promisedLocalBytes = 32768;
// Guessed integers stay below this, and so do the bytes of a file that takes their place.
constexpr std::uint64_t dataRange = 256;

struct Extent
{
    std::uint64_t elements = 0;
    bool isProven = true; ///< every index that was seen has a bound
};

Extent extentOf(const LaunchReach& reach, const Parameter& parameter, const std::vector<Formula>& global,
                const std::vector<Formula>& local)
{
    Scope scope;
    const auto define = [&](const std::string& name, const Formula& formula) {
        attempt([&] { scope.numbers[name] = evaluate(formula, resolveParams(reach.workspace.params)); });
    };
    for (std::size_t d = 0; d < 3; ++d) {
        define(fmt::format("g{}", d), d < global.size() ? global[d] : "1");
        define(fmt::format("l{}", d), d < local.size() ? local[d] : "1");
    }
    for (std::size_t i = 0; const Field& argument : *reach.launch.args.fields()) {
        if (reach.kernel.parameters[i++].kind == Parameter::Kind::Value && argument.value.word())
            define(fmt::format("a{}", i - 1), *argument.value.word());
    }
    Extent extent;
    for (const std::string& bound : parameter.reach) {
        std::uint64_t count = farthestReach + 1;
        attempt([&] { count = evaluate(fmt::format("floor({}) + 1", bound), scope).toSize(); });
        if (count <= farthestReach)
            extent.elements = std::max(extent.elements, count);
        else
            extent.isProven = false;
    }
    return extent;
}

/// Enough for an index that is one of the data or below an integer argument, as far as local memory allows.
std::uint64_t generousCount(const LaunchReach& reach, std::uint64_t elementBytes)
{
    const KernelInfo& kernel = reach.kernel;
    std::uint64_t count = dataRange;
    for (std::size_t i = 0; const Field& argument : *reach.launch.args.fields()) {
        const Parameter& parameter = kernel.parameters[i++];
        if (parameter.kind == Parameter::Kind::Value && isInteger(parameter.type) && argument.value.word())
            count = std::max(count, reach.sizeOf(*argument.value.word()));
    }
    const std::uint64_t declared = std::min(kernel.resources ? kernel.resources->localBytes : 0, promisedLocalBytes);
    const auto sharers = static_cast<std::uint64_t>(std::ranges::count_if(kernel.parameters, &Parameter::isLocal));
    return std::min(count, (promisedLocalBytes - declared) / sharers / elementBytes);
}

} // namespace

std::uint64_t LaunchReach::sizeOf(const Formula& formula) const
{
    std::uint64_t size = 1;
    attempt([&] { size = std::max<std::uint64_t>(evaluate(formula, resolveParams(workspace.params)).toSize(), 1); });
    return size;
}

std::uint64_t LaunchReach::of(const Parameter& parameter, const std::vector<Formula>& global,
                              const std::vector<Formula>& local) const
{
    return extentOf(*this, parameter, global, local).elements;
}

Value LaunchReach::localArgument(const Parameter& parameter, std::vector<Formula> local) const
{
    if (local.empty()) { // the driver chooses, so the argument must do for the largest group
        std::uint64_t room = widestChosenGroup;
        for (const Formula& extent : launch.global) {
            const std::uint64_t size = std::min(sizeOf(extent), room);
            local.push_back(std::to_string(size));
            room = (room + size - 1) / size;
        }
    }
    const std::uint64_t group = sizeOf(fmt::format("({})", fmt::join(local, ") * (")));
    const auto [reach, isProven] = extentOf(*this, parameter, launch.global, local);
    const bool isSized = parameter.type.size != 0;
    const std::uint64_t elementBytes = isSized ? parameter.type.size : 16;
    // A reach below the group's size means that indices were missed. Four times the group holds a halo or a scan.
    std::uint64_t count = reach < group ? 4 * group : reach;
    if (!isProven)
        count = std::max(count, generousCount(*this, elementBytes));
    return {
        Value::Fields{{isSized ? "local" : "local_bytes", {std::to_string(isSized ? count : elementBytes * count)}}}};
}

} // namespace kiln

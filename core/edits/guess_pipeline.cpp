#include "core/edits/guess_pipeline.h"

#include "core/edits/buffer_edits.h"
#include "core/edits/roles.h"
#include "core/model/error.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/model/variants.h"
#include "core/planning/launches.h"

#include <set>

namespace kiln {
namespace {

std::vector<std::string> buffersOf(const LaunchSpec& launch, const Workspace& workspace)
{
    std::vector<std::string> names;
    const auto take = [&](const Value& value) {
        if (value.word() && findNamed(workspace.buffers, *value.word()))
            names.push_back(*value.word());
    };
    if (const auto* list = launch.args.list())
        std::ranges::for_each(*list, take);
    else
        std::ranges::for_each(*launch.args.fields(), take, &Field::value);
    return names;
}

/// Nothing if only its file can tell.
std::optional<std::uint64_t> countOf(const BufferSpec& buffer, const Scope& scope)
{
    std::optional<std::uint64_t> count;
    attempt([&] { count = evaluate(fmt::format("({})", fmt::join(buffer.shape, ") * (")), scope).toSize(); });
    return count;
}

bool holdsSame(const BufferSpec& buffer, const BufferSpec& fresh, const Parameter& parameter, const Scope& scope)
{
    if (buffer.image && fresh.image) {
        const auto reader = [](const ImageFormat& format) {
            return std::pair(format.channel.starts_with("signed"), format.channel.starts_with("unsigned"));
        };
        return reader(*buffer.image) == reader(*fresh.image) && buffer.isArray == fresh.isArray
            && (buffer.shape.empty() || buffer.shape.size() == fresh.shape.size());
    }
    std::string type;
    attempt([&] { type = substitute(buffer.type, scope); });
    return !buffer.image && !fresh.image && (type == fresh.type || type + "*" == parameter.spelling);
}

bool takesMemory(const Parameter& parameter)
{
    return parameter.isBuffer() || parameter.kind == Parameter::Kind::Image;
}

/// Where a kernel marks what it only reads, the rest is for its results.
bool isInput(const Parameter& parameter, const KernelInfo& kernel)
{
    const auto isMarked = [](const Parameter& other) { return takesMemory(other) && other.readOnly; };
    return takesMemory(parameter)
        && (parameter.readOnly || (!isResult(parameter) && std::ranges::none_of(kernel.parameters, isMarked)));
}

/// The names to try for a parameter, best first.
std::vector<std::string> candidatesFor(const Workspace& workspace, const StepPath& path, const KernelInfo& kernel,
                                       std::size_t position)
{
    const std::string own = parameterName(kernel, position);
    std::vector<std::string> names = buffersByRecency(workspace, path);
    const auto reads = [&](const Parameter& parameter) { return isInput(parameter, kernel); };
    if (!reads(kernel.parameters[position])) {
        // It must not write over the data of other steps, unless it bears their name.
        std::erase_if(names, [&](const std::string& name) {
            return findNamed(workspace.buffers, name)->init != Init() || !usesOfBuffer(workspace, {}, name).empty();
        });
    }
    std::erase_if(names, [&](const std::string& name) {
        const Parameter* namesake = findNamed(kernel.parameters, name);
        return name != own && namesake && reads(*namesake);
    });
    // A kernel with one input most likely goes on with the last result, whatever it calls it.
    const bool goesOn = kernel.parameters[position].readOnly && std::ranges::count_if(kernel.parameters, reads) == 1
                     && path != pathOfLaunch(workspace, 0) && !names.empty();
    names.insert(names.begin() + (goesOn ? 1 : 0), own);
    return names;
}

} // namespace

bool isLoneLaunch(const Workspace& workspace)
{
    return workspace.steps.size() == 1 && std::holds_alternative<LaunchSpec>(workspace.steps.front().action);
}

std::vector<std::string> buffersByRecency(const Workspace& workspace, const StepPath& gap)
{
    std::vector<std::string> oldestFirst = namesOf(workspace.buffers);
    std::ranges::reverse(oldestFirst);
    for (const LaunchEntry& entry : launchesOf(workspace)) {
        if (entry.path >= gap)
            break;
        // Outputs start as zeros, and tend to be the last arguments.
        std::vector<std::string> names = buffersOf(*entry.launch, workspace);
        std::ranges::stable_partition(
            names, [&](const std::string& name) { return findNamed(workspace.buffers, name)->init != Init(); });
        oldestFirst.insert(oldestFirst.end(), names.begin(), names.end());
    }
    std::vector<std::string> names;
    std::set<std::string> seen;
    std::copy_if(oldestFirst.rbegin(), oldestFirst.rend(), std::back_inserter(names),
                 [&](const std::string& name) { return seen.insert(name).second; });
    return names;
}

std::string shareBuffer(Workspace& workspace, std::size_t launchNumber, const KernelInfo& kernel, std::size_t position,
                        BufferSpec fresh, std::uint64_t reach)
{
    const LaunchSpec& launch = launchAt(workspace, launchNumber);
    const Parameter& parameter = kernel.parameters[position];
    Scope scope;
    attempt([&] { scope = resolveParams(workspace.params); });

    const std::string* given = argumentFor(launch, kernel, position)->word();
    if (BufferSpec* kept = given ? findNamed(workspace.buffers, *given) : nullptr) {
        const bool isItsOwn = kept->name == fresh.name || kept->name.starts_with(fresh.name + "_");
        fresh.name = kept->name;
        if (kept->guessed && isItsOwn && !holdsSame(*kept, fresh, parameter, scope))
            *kept = std::move(fresh);
        else if (kept->guessed && reach > countOf(*kept, scope).value_or(reach))
            kept->shape = fresh.shape;
        return kept->name;
    }

    const std::vector<std::string> taken = buffersOf(launch, workspace);
    const std::uint64_t needed = reach > 0 ? reach : countOf(fresh, scope).value_or(0);
    for (const std::string& name : candidatesFor(workspace, pathOfLaunch(workspace, launchNumber), kernel, position)) {
        const BufferSpec* buffer = findNamed(workspace.buffers, name);
        if (!buffer || contains(taken, name))
            continue;
        // What only a file can tell is taken on trust, but only from a buffer of the parameter's name.
        const bool isNamesake = name == fresh.name;
        const bool isUntyped = buffer->type.empty() && !buffer->image && !fresh.image;
        if ((holdsSame(*buffer, fresh, parameter, scope) || (isNamesake && isUntyped))
            && countOf(*buffer, scope).value_or(isNamesake ? needed : 0) >= needed)
            return name;
    }
    fresh.name = freeBufferName(workspace, fresh.name);
    return workspace.buffers.emplace_back(std::move(fresh)).name;
}

void followRenamedKernels(Workspace& workspace, const ProgramInfo& program)
{
    std::set<std::string> launched;
    for (std::vector<Step>* steps : stepListsOf(workspace)) {
        forEachStep(*steps, [&](const Step& step) {
            if (const auto* launch = std::get_if<LaunchSpec>(&step.action))
                launched.insert(launch->kernel);
        });
    }
    forEachStep(workspace.steps, [&](Step& step) {
        auto* launch = std::get_if<LaunchSpec>(&step.action);
        if (!launch || !launch->args.fields() || findNamed(program.kernels, launch->kernel))
            return;
        const auto couldBeIt = [&](const KernelInfo& kernel) {
            return !launched.contains(kernel.name) && namesOf(*launch->args.fields()) == namesOf(kernel.parameters);
        };
        if (std::ranges::count_if(program.kernels, couldBeIt) == 1)
            launch->kernel = std::ranges::find_if(program.kernels, couldBeIt)->name;
    });
}

} // namespace kiln

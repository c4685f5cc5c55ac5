#include "core/edits/guess.h"

#include "core/edits/guess_pipeline.h"
#include "core/edits/guess_reach.h"
#include "core/edits/guess_values.h"
#include "core/edits/launch_edits.h"
#include "core/edits/roles.h"
#include "core/model/error.h"
#include "core/model/mentions.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/planning/launches.h"

#include <bit>
#include <filesystem>
#include <numeric>

namespace kiln {
namespace {

// Devices offer 64 KiB for all of a kernel's __constant arguments.
constexpr std::uint64_t constantBytes = 8192;
// Every device takes groups of this size.
constexpr std::uint64_t widestGroup = 256;

bool canGuess(const Parameter& parameter)
{
    return parameter.kind != Parameter::Kind::Unknown
        && (parameter.kind != Parameter::Kind::Value || !parameter.type.isOpaque());
}

class Guesser
{
public:
    Guesser(Workspace& workspace, std::size_t number, const KernelInfo& kernel, bool isAlone)
        : m_workspace(workspace)
        , m_number(number)
        , m_launch(launchAt(workspace, number))
        , m_old(m_launch)
        , m_kernel(kernel)
        , m_isAlone(isAlone)
    {
        m_launch.guessed.clear();
    }

    void guess()
    {
        chooseGroup();
        chooseAxes();
        if (m_old.global.empty() || wasGuessed("global")) {
            m_launch.global = m_kernel.usage.dimensions == 0 && m_kernel.line > 0 ? groupFormulas() : m_sizes.axes;
            m_launch.guessed.emplace_back("global");
        }
        const bool choosesLocal = wasGuessed("local") || m_old.global.empty();
        if (choosesLocal) {
            m_launch.local.clear();
            m_launch.guessed.emplace_back("local");
        }
        chooseArguments();
        if (m_sizes.axes.size() > m_sizes.group.size() && contains(m_launch.guessed, "global")
            && m_kernel.usage.dimensions > 0) {
            if (choosesLocal && takesRowPerGroup())
                giveEachGroupARow();
            else
                flattenGlobal();
        }
        if (choosesLocal && needsLocalSize() && m_launch.global.size() == m_sizes.group.size())
            m_launch.local = groupFormulas();
        if (contains(m_launch.guessed, "global") && (hasRole(Role::Count) || hasRole(Role::Width)))
            roundUpGlobal();
        for (std::size_t i = 0; i < m_kernel.parameters.size(); ++i)
            sizeMemory(i);
    }

private:
    bool wasGuessed(const std::string& place) const { return contains(m_old.guessed, place); }

    bool hasRole(Role role) const
    {
        return std::ranges::any_of(m_kernel.parameters, [&](const Parameter& parameter) {
            return parameter.kind == Parameter::Kind::Value && isInteger(parameter.type)
                && roleOf(parameter.name) == role;
        });
    }

    bool needsLocalSize() const
    {
        return m_kernel.requiredGroup.empty()
            && (m_kernel.usage.usesGroups || std::ranges::any_of(m_kernel.parameters, &Parameter::isLocal));
    }

    std::vector<Formula> groupFormulas() const
    {
        std::vector<Formula> formulas(m_sizes.group.size());
        const bool single = m_kernel.usage.dimensions == 0 && m_kernel.requiredGroup.empty();
        std::ranges::transform(m_sizes.group, formulas.begin(),
                               [&](std::uint64_t n) { return std::to_string(single ? 1 : n); });
        return formulas;
    }

    /// The required group or CUDA's block, else one that fits the kernel's own __local array, else 64 work-items.
    void chooseGroup()
    {
        std::size_t dimensions = std::max<std::size_t>(m_kernel.usage.dimensions, 1);
        if (m_sizes.group = m_kernel.requiredGroup.empty() ? m_kernel.usage.block : m_kernel.requiredGroup;
            !m_sizes.group.empty()) {
            while (m_sizes.group.size() > dimensions && m_sizes.group.back() == 1)
                m_sizes.group.pop_back();
            return;
        }
        const Shape& array = m_kernel.usage.localArray;
        const std::uint64_t most = std::array{256, 16, 4}[dimensions - 1];
        m_sizes.group.assign(dimensions, std::array{64, 8, 4}[dimensions - 1]);
        for (std::size_t d = 0; array.size() == dimensions && d < dimensions; ++d)
            m_sizes.group[d] = std::clamp<std::uint64_t>(std::bit_floor(array.rbegin()[d]), 1, most);
    }

    /// The data's axes, fastest first, as params. A one-dimensional kernel with a width and a height has two.
    void chooseAxes()
    {
        const bool isGrid = hasRole(Role::Width) && hasRole(Role::Height);
        const std::size_t count = std::max<std::size_t>(m_sizes.group.size(), isGrid ? 2 : 1);
        const bool isSquare = count == 1 || (hasRole(Role::Count) && !hasRole(Role::Width) && !hasRole(Role::Height));
        const std::uint64_t multiple = std::accumulate(m_sizes.group.begin(), m_sizes.group.end(), std::uint64_t{1},
                                                       std::lcm<std::uint64_t, std::uint64_t>);
        const std::uint64_t extent = (std::array{1024, 256, 32}[count - 1] + multiple - 1) / multiple * multiple;
        const auto has = [&](std::string_view name) { return findNamed(m_workspace.params, name) != nullptr; };
        if (!m_isAlone && count == 1 && !has("N") && has("W") && has("H")) {
            m_sizes.axes = {"W * H"}; // the other steps' grid
            return;
        }
        for (std::size_t d = 0; d < count; ++d) {
            m_sizes.axes.emplace_back(isSquare ? "N" : std::array{"W", "H", "D"}[d]);
            put(m_workspace.params,
                Param{.name = m_sizes.axes.back(), .value = std::to_string(extent), .guessed = true});
        }
    }

    /// Adds a guess, or renews one that no other step can depend on. Never touches what the user gave.
    template<typename Entry>
    void put(std::vector<Entry>& entries, Entry entry)
    {
        if (Entry* old = findNamed(entries, entry.name); !old)
            entries.push_back(std::move(entry));
        else if (old->guessed && m_isAlone)
            *old = std::move(entry);
    }

    /// The parameter's name, or the one in its position that is gone.
    std::string formerName(std::size_t position) const
    {
        std::string name = parameterName(m_kernel, position);
        const auto* fields = m_old.args.fields();
        if (fields && !m_old.args.field(name) && fields->size() == m_kernel.parameters.size()
            && !findNamed(m_kernel.parameters, (*fields)[position].name))
            return (*fields)[position].name;
        return name;
    }

    /// What the user gave this parameter.
    const Value* given(std::size_t position) const
    {
        const std::string name = formerName(position);
        const Value* value = m_old.args.fields() ? m_old.args.field(name) : argumentFor(m_old, m_kernel, position);
        if (!value || wasGuessed("args." + name))
            return nullptr;
        const Parameter& parameter = m_kernel.parameters[position];
        const bool isBuffer = value->isNull() || (value->word() && findNamed(m_workspace.buffers, *value->word()));
        const bool isLocal = (value->field("local") || value->field("local_bytes"))
                          && !(parameter.kind == Parameter::Kind::Value && parameter.type.isAggregate());
        const bool takesBuffer = parameter.isBuffer() || parameter.kind == Parameter::Kind::Image;
        const bool isTyped = value->field("type") || value->field("raw_bytes");
        const bool isObject = value->fields() && !isLocal && !isTyped; // a struct or a sampler
        const bool takesObject = parameter.kind == Parameter::Kind::Sampler || parameter.type.isAggregate();
        const bool fits = takesBuffer == isBuffer && parameter.isLocal() == isLocal && (takesObject || !isObject);
        return fits || !canGuess(parameter) ? value : nullptr;
    }

    /// The number that the user gave the latest earlier launch under this name, if it fits here.
    const Value* givenEarlier(const std::string& name, const Parameter& parameter) const
    {
        if (parameter.kind != Parameter::Kind::Value || parameter.type.isAggregate()
            || parameter.type.components.size() != 1)
            return nullptr;
        const std::vector<LaunchEntry> launches = launchesOf(m_workspace);
        for (std::size_t number = m_number; number-- > 0;) {
            const LaunchSpec& launch = *launches[number].launch;
            const Value* value = launch.args.field(name);
            const auto compute = [&] {
                const Number result = evaluate(*value->word(), resolveParams(m_workspace.params));
                if (isInteger(parameter.type))
                    result.toSize();
            };
            if (value && value->word() && !contains(launch.guessed, "args." + name) && attempt(compute).ok())
                return value;
        }
        return nullptr;
    }

    Value valueFor(std::size_t position, const std::string& name) const
    {
        const Parameter& parameter = m_kernel.parameters[position];
        if (!canGuess(parameter))
            return {};
        if (const bool isImage = parameter.kind == Parameter::Kind::Image;
            !m_isAlone && (isImage || parameter.isBuffer())) {
            // Even a guessed buffer ties the steps together, so it stays.
            const Value* old = m_old.args.field(formerName(position));
            const BufferSpec* buffer = old && old->word() ? findNamed(m_workspace.buffers, *old->word()) : nullptr;
            return buffer && buffer->image.has_value() == isImage ? *old : Value();
        }
        if (parameter.startsAtZero && parameter.kind == Parameter::Kind::Value && parameter.type.components.size() == 1
            && !parameter.type.isAggregate())
            return {"0"};
        if (const Value* earlier = givenEarlier(name, parameter))
            return *earlier;
        return parameter.kind == Parameter::Kind::Value   ? guessValue(name, parameter.type, m_sizes)
             : parameter.kind == Parameter::Kind::Sampler ? guessSampler()
                                                          : Value{name};
    }

    void chooseArguments()
    {
        std::erase_if(m_launch.guessed, [](const std::string& place) { return place.starts_with("args."); });
        Value::Fields arguments;
        for (std::size_t i = 0; i < m_kernel.parameters.size(); ++i) {
            const std::string name = parameterName(m_kernel, i);
            if (const Value* value = given(i)) {
                arguments.push_back({name, *value});
                continue;
            }
            m_launch.guessed.push_back("args." + name);
            arguments.push_back({name, valueFor(i, name)});
        }
        m_launch.args = {std::move(arguments)};
        fitStructs(m_launch, m_kernel);
    }

    /// The number of elements that the kernel was seen to reach through a pointer, with the launch as it stands.
    std::uint64_t reachOf(const Parameter& parameter) const
    {
        return m_reach.of(parameter, m_launch.global, m_launch.local.empty() ? groupFormulas() : m_launch.local);
    }

    std::uint64_t sizeOf(const Formula& formula) const { return m_reach.sizeOf(formula); }

    /// Whether an index moves on by a row with each work-group, and by less with each work-item.
    bool takesRowPerGroup() const
    {
        const std::uint64_t width = sizeOf(m_sizes.axes.front());
        return m_kernel.usage.usesGroups && std::ranges::any_of(m_kernel.parameters, [&](const Parameter& parameter) {
                   const auto advance = [&](int group) {
                       const std::vector<Formula> local{std::to_string(group)};
                       return m_reach.of(parameter, {std::to_string(3 * group)}, local)
                            - m_reach.of(parameter, {std::to_string(2 * group)}, local);
                   };
                   return parameter.isBuffer() && advance(1) == width && advance(2) == width;
               });
    }

    /// The group is no wider than the row, or its work-items would run into the next group's.
    void giveEachGroupARow()
    {
        std::uint64_t& group = m_sizes.group.front();
        if (m_kernel.requiredGroup.empty() && m_kernel.usage.block.empty())
            group = std::min(std::bit_floor(sizeOf(m_sizes.axes.front())),
                             m_kernel.usage.localArray.empty() ? widestGroup : group);
        m_launch.global = {fmt::format("{} * {}", m_sizes.axes.back(), group)};
        chooseArguments(); // one of them may be the group's size
    }

    /// One work-item an element, unless the indices show that each takes a whole row.
    void flattenGlobal()
    {
        m_launch.global = {m_sizes.all()};
        // A whole multiple of the grid is channels, and a little more is a halo. Anything else was not meant this way.
        const auto overshoots = [&, elements = sizeOf(m_sizes.all())](const Parameter& parameter) {
            const std::uint64_t reach = reachOf(parameter);
            const std::uint64_t over = reach % elements;
            return reach > 16 * elements || (reach > elements && over > elements / 8 && over < elements - 16);
        };
        if (std::ranges::any_of(m_kernel.parameters, overshoots))
            m_launch.global = {m_sizes.axes.back()};
    }

    /// For sizes that are no guesses, such as a picture's. A kernel that is told the size can skip the extra
    /// work-items.
    void roundUpGlobal()
    {
        const auto local = m_kernel.requiredGroup.empty() ? m_launch.local : groupFormulas();
        const bool isTestedAtSizes = !m_workspace.variants.empty() || !m_workspace.sizes.empty();
        for (std::size_t d = 0; d < std::min(local.size(), m_launch.global.size()); ++d) {
            if (sizeOf(m_launch.global[d]) % sizeOf(local[d]) != 0
                || (isTestedAtSizes && isIdentifier(m_launch.global[d]) && m_launch.global[d] != local[d]))
                m_launch.global[d] = fmt::format("round_up({}, {})", m_launch.global[d], local[d]);
        }
    }

    /// The data's shape, with its slowest axis grown to cover the kernel's reach.
    std::vector<Formula> shapeFor(const Parameter& parameter, std::uint64_t reach) const
    {
        const std::uint64_t elements = sizeOf(m_sizes.all());
        const std::uint64_t size = std::max<std::uint64_t>(parameter.type.size, 1);
        if (parameter.space == AddressSpace::Constant && elements * size > constantBytes)
            return {std::to_string(std::max(constantBytes / size, reach))};
        std::vector<Formula> shape(m_sizes.axes.rbegin(), m_sizes.axes.rend());
        const std::uint64_t slowest = sizeOf(shape.front());
        const std::uint64_t needed = (reach * slowest + elements - 1) / elements;
        if (needed >= 2 * slowest)
            shape.front() = fmt::format("{} * {}", (needed + slowest - 1) / slowest, shape.front());
        else if (needed > slowest)
            shape.front() = fmt::format("{} + {}", shape.front(), needed - slowest);
        return shape;
    }

    Value& argument(std::size_t position) { return std::get<Value::Fields>(m_launch.args.content)[position].value; }

    void give(std::size_t position, BufferSpec buffer, std::uint64_t reach)
    {
        if (m_isAlone)
            put(m_workspace.buffers, std::move(buffer));
        else
            argument(position) = {shareBuffer(m_workspace, m_number, m_kernel, position, std::move(buffer), reach)};
    }

    void sizeMemory(std::size_t position)
    {
        const Parameter& parameter = m_kernel.parameters[position];
        const std::string name = parameterName(m_kernel, position);
        if (!contains(m_launch.guessed, "args." + name))
            return;
        if (parameter.kind == Parameter::Kind::Image) {
            BufferSpec image = guessImage(parameter, m_sizes, position + 1);
            image.name = name;
            give(position, std::move(image), 0);
        }
        if (parameter.kind != Parameter::Kind::Pointer)
            return;
        if (parameter.isLocal()) {
            argument(position) =
                m_reach.localArgument(parameter, m_kernel.requiredGroup.empty() ? m_launch.local : groupFormulas());
            return;
        }
        const std::uint64_t reach = reachOf(parameter);
        BufferSpec buffer{
            .name = name, .type = parameter.type.name, .shape = shapeFor(parameter, reach), .guessed = true};
        if (parameter.type.isOpaque()) {
            // Zeroed bytes are a valid struct of any layout.
            buffer.type = "uchar";
            buffer.shape.push_back(std::to_string(parameter.type.size != 0 ? parameter.type.size : 16));
        } else if (!parameter.startsAtZero && (parameter.readOnly || !isResult(parameter))) {
            // Integers are often indices, so they stay inside every guessed buffer. In a struct they stay 0.
            const bool floating = parameter.type.isAggregate() || isFloating(parameter.type.components.front().scalar);
            buffer.init.form = Init::Random{"0", floating ? "1" : "100", std::to_string(position + 1)};
        }
        give(position, std::move(buffer), reach);
    }

    Workspace& m_workspace;
    std::size_t m_number;
    LaunchSpec& m_launch;
    const LaunchSpec m_old;
    const KernelInfo& m_kernel;
    bool m_isAlone;
    GuessedSizes m_sizes;
    LaunchReach m_reach{m_workspace, m_kernel, m_launch};
};

/// Drops the guessed buffers and params that nothing mentions any more.
void dropUnusedGuesses(Workspace& workspace)
{
    const auto drop = [&](auto& entries) {
        const std::set<std::string> mentioned = namesMentionedIn(workspace);
        std::erase_if(entries, [&](const auto& entry) { return entry.guessed && !mentioned.contains(entry.name); });
    };
    drop(workspace.buffers);
    drop(workspace.params);
}

void renewPipeline(Workspace& workspace, const ProgramInfo& program)
{
    followRenamedKernels(workspace, program);
    for (std::size_t number = 0; const LaunchEntry& entry : launchesOf(workspace)) {
        if (const KernelInfo* kernel = findNamed(program.kernels, entry.launch->kernel))
            Guesser(workspace, number, *kernel, false).guess();
        ++number;
    }
    dropUnusedGuesses(workspace);
}

} // namespace

void guessLaunch(Workspace& workspace, std::size_t launchNumber, const KernelInfo& kernel)
{
    Guesser(workspace, launchNumber, kernel, isLoneLaunch(workspace) && workspace.variants.empty()).guess();
    dropUnusedGuesses(workspace);
}

void guessAddedLaunch(Workspace& workspace, std::size_t launchNumber, const KernelInfo& kernel)
{
    Guesser(workspace, launchNumber, kernel, false).guess();
    dropUnusedGuesses(workspace);
}

void guessWorkspace(Workspace& workspace, const ProgramInfo& program, const std::string& kernel)
{
    if (program.kernels.empty())
        refuse("There is no kernel to launch. Write one, such as: kernel void fill(global float *out) {{ … }}");
    const KernelInfo* chosen = findNamed(program.kernels, kernel);
    if (!chosen && !kernel.empty())
        refuse("There is no kernel {}. {}", inQuotes(kernel), suggestion(kernel, namesOf(program.kernels)));
    if (workspace.steps.empty())
        workspace.steps.push_back({LaunchSpec()});
    if (!isLoneLaunch(workspace) || !workspace.variants.empty())
        return renewPipeline(workspace, program);
    LaunchSpec& launch = launchAt(workspace, 0);
    if (!chosen)
        chosen = findNamed(program.kernels, launch.kernel);
    if (!chosen) {
        // One with just the launch's parameters is most likely the same kernel, renamed.
        const auto rank = [&](const KernelInfo& candidate) {
            const auto* given = launch.args.fields();
            const auto isItsFile = [&](const std::filesystem::path& source) {
                return source.filename() == std::filesystem::path(candidate.file).filename();
            };
            return std::tuple(!launch.kernel.empty() && given && namesOf(*given) == namesOf(candidate.parameters),
                              std::ranges::any_of(workspace.programs.front().sources, isItsFile), // not a header's
                              std::ranges::all_of(candidate.parameters, canGuess));
        };
        chosen = &*std::ranges::max_element(program.kernels, {}, rank);
    }
    launch.kernel = chosen->name;
    guessLaunch(workspace, 0, *chosen);
}

} // namespace kiln

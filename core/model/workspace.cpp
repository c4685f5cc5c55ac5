#include "core/model/workspace.h"

#include "core/model/error.h"
#include "core/model/text.h"

#include <charconv>

namespace kiln {
namespace {

void collect(const std::vector<Step>& steps, const LaunchEntry& outer, std::vector<LaunchEntry>& launches)
{
    for (std::size_t i = 0; i < steps.size(); ++i) {
        LaunchEntry entry{std::get_if<LaunchSpec>(&steps[i].action), joinPlace(outer.place, "steps") + indexPlace(i),
                          outer.counters, outer.isDisabled || steps[i].isDisabled};
        if (entry.launch) {
            launches.push_back(std::move(entry));
        } else if (const auto* repeat = std::get_if<RepeatSpec>(&steps[i].action)) {
            entry.counters.push_back(repeat->counter);
            collect(repeat->steps, entry, launches);
        }
    }
}

} // namespace

// Written out, since clang 16 crashes on defaulting these recursive comparisons.
bool Value::operator==(const Value& other) const
{
    return content == other.content;
}

bool RepeatSpec::operator==(const RepeatSpec& other) const
{
    return count == other.count && counter == other.counter && steps == other.steps;
}

const Value* Value::field(std::string_view name) const
{
    const Field* found = fields() ? findNamed(*fields(), name) : nullptr;
    return found ? &found->value : nullptr;
}

std::vector<LaunchEntry> launchesOf(const Workspace& workspace)
{
    std::vector<LaunchEntry> launches;
    collect(workspace.steps, {}, launches);
    return launches;
}

LaunchSpec& launchAt(Workspace& workspace, std::size_t number)
{
    return const_cast<LaunchSpec&>(*launchesOf(workspace).at(number).launch);
}

void forEachStep(std::vector<Step>& steps, const std::function<void(Step&, const std::string&)>& visit,
                 const std::string& outer)
{
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const std::string place = joinPlace(outer, "steps") + indexPlace(i);
        visit(steps[i], place);
        if (auto* repeat = std::get_if<RepeatSpec>(&steps[i].action))
            forEachStep(repeat->steps, visit, place);
    }
}

const Step* stepAt(const Workspace& workspace, std::string_view place)
{
    constexpr std::string_view lead = "steps[";
    for (const std::vector<Step>* steps = &workspace.steps; place.starts_with(lead);) {
        std::size_t index = steps->size();
        std::from_chars(place.data() + lead.size(), place.data() + place.size(), index);
        const std::string own = "steps" + indexPlace(index);
        if (index >= steps->size() || !place.starts_with(own))
            break;
        const Step& step = (*steps)[index];
        if (place == own)
            return &step;
        const auto* repeat = std::get_if<RepeatSpec>(&step.action);
        if (!repeat || place[own.size()] != '.')
            break;
        steps = &repeat->steps;
        place.remove_prefix(own.size() + 1);
    }
    return nullptr;
}

Workspace upTo(Workspace workspace, std::string_view place)
{
    if (!stepAt(workspace, place))
        refuse("There is no step {}.", inQuotes(place));
    bool isPast = false;
    forEachStep(workspace.steps, [&](Step& step, const std::string& own) {
        if (auto* repeat = std::get_if<RepeatSpec>(&step.action); repeat && own != place && place.starts_with(own))
            repeat->count = fmt::format("min({}, 1)", repeat->count);
        step.isDisabled = step.isDisabled || (isPast && !own.starts_with(place));
        isPast = isPast || own == place;
    });
    workspace.checks.clear();
    return workspace;
}

void forEachPath(Workspace& workspace, const std::function<void(std::string&)>& change)
{
    const auto inInit = [&](Init& init) {
        if (auto* file = std::get_if<Init::File>(&init.form))
            change(file->path);
    };
    for (ProgramSpec& program : workspace.programs) {
        std::ranges::for_each(program.sources, change);
        std::ranges::for_each(program.include, change);
        if (program.isCompiled())
            change(program.spirv.empty() ? program.binary : program.spirv);
    }
    for (BufferSpec& buffer : workspace.buffers)
        inInit(buffer.init);
    for (CheckSpec& check : workspace.checks)
        inInit(check.expect);
}

} // namespace kiln

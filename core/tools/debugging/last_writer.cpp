#include "core/tools/debugging/last_writer.h"

#include "core/model/plan_walker.h"
#include "core/model/text.h"

namespace kiln {
namespace {

/// The position of the buffer that has a name once so many commands have run.
std::uint32_t holderAt(const Plan& plan, std::uint32_t name, std::uint64_t position)
{
    CommandOrder order(plan);
    std::optional<Command> next = order.next();
    for (; next && position > 0; --position)
        next = order.next();
    return (next ? next->holders : order.holders())[name];
}

/// The commands that may write an element, from the last one that is known to.
struct Candidates
{
    std::vector<std::uint64_t> launches;
    std::optional<std::uint64_t> transfer; ///< a copy or a reset, before all of those
    std::optional<WatchedElement> source; ///< of the copy
};

Candidates candidatesFor(const Plan& plan, const WatchedElement& element, std::uint64_t end)
{
    const BufferPlan& own = plan.buffers[element.position];
    const std::uint64_t byte = own.offset + element.index * own.layout.type.size;
    Candidates found;
    CommandOrder order(plan);
    for (std::uint64_t position = 0; position < end; ++position) {
        const Command command = order.next().value();
        const auto holds = [&](std::uint32_t name) {
            const BufferPlan& buffer = plan.buffers[command.holders[name]];
            return buffer.parent.value_or(command.holders[name]) == own.parent.value_or(element.position)
                && byte - buffer.offset < buffer.layout.bytes();
        };
        const bool isWritten = std::ranges::any_of(buffersWrittenBy(plan, *command.step), holds);
        if (command.step->is<PlanStep::Launch>()) {
            if (isWritten || own.memory != MemoryKind::Buffer)
                found.launches.push_back(position);
        } else if (isWritten) {
            found = {{}, position, {}};
            if (const auto* copy = std::get_if<PlanStep::Copy>(&command.step->action)) {
                const std::uint32_t from = command.holders[copy->from];
                found.source = {{},
                                from,
                                (byte - plan.buffers[command.holders[copy->to]].offset)
                                    / plan.buffers[from].layout.type.size};
            }
        }
    }
    return found;
}

/// Going back is dear and going on is cheap, so it searches forwards through ever longer stretches from the end.
LastWriter searchLaunches(Replay& replay, std::span<const std::uint64_t> launches, const WatchedElement& element,
                          const std::function<const Replay::Copy&(std::uint64_t)>& copyFor)
{
    LastWriter writer{.element = element};
    for (std::size_t count = 1; !launches.empty() && !writer.position; count *= 4) {
        count = std::min(count, launches.size());
        for (const std::uint64_t position : launches.last(count)) {
            if (!replay.launchAt(position))
                continue;
            const TraceRecord record =
                replay.trace(copyFor(position), position, count == 1, {.isSearch = true, .watched = element});
            if (record.foundItem)
                writer = {position, *record.foundItem, element,
                          record.hasOtherWriters
                              ? "Other work-items of this launch write the element too, in an order that may change."
                              : ""};
            else if (record.isCut)
                refuse("{} has too long a loop to follow.", describe(replay.instanceAt(position)));
        }
        launches = launches.first(launches.size() - count);
    }
    return writer;
}

} // namespace

LastWriter findLastWriter(Replay& replay, const ShownElement& shown,
                          const std::function<const Replay::Copy&(std::uint64_t)>& copyFor)
{
    const Plan& plan = replay.plan();
    const auto named = std::ranges::find_if(
        plan.buffers, [&](const BufferPlan& buffer) { return buffer.layout.name == shown.buffer; });
    if (named == plan.buffers.end())
        refuse("There is no buffer {}.", inQuotes(shown.buffer));
    std::uint64_t end = std::min(shown.position, replay.length());
    WatchedElement element{{}, holderAt(plan, named - plan.buffers.begin(), end), shown.index};
    const BufferLayout& layout = plan.buffers[element.position].layout;
    const std::string name = shown.buffer + indexPlace(shown.index);
    if (shown.index >= layout.count())
        refuse("{} is outside the buffer's {}.", name, plural(layout.count(), "element"));
    std::string doubt;
    if (shown.value.size() == layout.type.size) {
        replay.seek(end);
        const std::string then = formatElement(layout.type, shown.value.data());
        if (const std::string now = formatElement(layout.type, replay.data().read(shown.buffer, shown.index, 1).data());
            now != then)
            doubt = fmt::format(
                "This run gave {} the value {}, and the one shown gave it {}. Look for a race or an atomic. ", name,
                now, then);
    }
    for (bool isCopied = false;; isCopied = true) {
        const Candidates candidates = candidatesFor(plan, element, end);
        LastWriter writer = searchLaunches(replay, candidates.launches, element, copyFor);
        if (!writer.position && candidates.source) {
            element = *candidates.source;
            end = candidates.transfer.value();
            continue;
        }
        if (!writer.position)
            writer.note =
                fmt::format("No work-item wrote {}{}. It holds {}initial value.", name,
                            candidates.transfer ? " after " + describe(replay.instanceAt(*candidates.transfer)) : "",
                            isCopied ? "a copy of an " : "its ");
        writer.note = std::string(trimmed(doubt + writer.note));
        return writer;
    }
}

} // namespace kiln

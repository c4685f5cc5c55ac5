#include "core/planning/transfers.h"

#include "core/model/error.h"
#include "core/model/overloaded.h"
#include "core/model/text.h"

#include <utility>

namespace kiln {
namespace {

std::string sizeOf(const BufferLayout& layout)
{
    return fmt::format("{} {}", formatShape(layout.shape), layout.type.name);
}

void checkCopy(const PlanStep::Copy& copy, const Command& command, PreparedRun& run)
{
    const BufferPlan& from = run.plan.buffers[command.holders[copy.from]];
    const BufferPlan& to = run.plan.buffers[command.holders[copy.to]];
    const auto nameOf = [&](std::uint32_t name) { return inQuotes(run.plan.buffers[name].layout.name); };
    const std::uint64_t bytes = from.layout.bytes();
    if (bytes != to.layout.bytes())
        refuse("A copy needs buffers of one size, and {} has {} bytes ({}) but {} has {} ({}). To copy a part, name a "
               "sub-buffer.",
               nameOf(copy.from), formatCount(bytes), sizeOf(from.layout), nameOf(copy.to),
               formatCount(to.layout.bytes()), sizeOf(to.layout));
    if (copy.from == copy.to)
        refuse("A buffer cannot be copied to itself.");
    if (from.parent.value_or(command.holders[copy.from]) == to.parent.value_or(command.holders[copy.to])
        && from.offset < to.offset + bytes && to.offset < from.offset + bytes)
        refuse("{} and {} overlap, and OpenCL copies only between separate memory.", nameOf(copy.from),
               nameOf(copy.to));
    if (from.layout.image && to.layout.image
        && (from.layout.image->format != to.layout.image->format || from.layout.shape != to.layout.shape))
        refuse("An image is copied only to a buffer, or to an image of the same format and shape.");
    if (!from.layout.image && !to.layout.image && !sameLayout(from.layout.type, to.layout.type))
        run.warn(joinPlace(run.plan.labels[command.step->label].path, "to"),
                 fmt::format("{} holds {} and {} holds {}; the bytes are copied as they are.", nameOf(copy.from),
                             from.layout.type.name, nameOf(copy.to), to.layout.type.name));
}

} // namespace

void bindTransfers(Plan& plan)
{
    std::vector<PlanStep::Swap> swaps;
    forEachStep(plan.steps, [&](const PlanStep& step) {
        for (const BufferAccess& access : accessesOf(plan, step)) {
            if (step.is<PlanStep::Launch>() || access.isHostTransfer) // planLaunch() has marked the arguments.
                continue;
            plan.buffers[access.name].isRead |= access.isRead;
            plan.buffers[access.name].isOutput |= access.isWritten;
        }
        const auto* swap = std::get_if<PlanStep::Swap>(&step.action);
        if (!swap)
            return;
        swaps.push_back(*swap);
        plan.buffers[swap->first].isRead = plan.buffers[swap->second].isRead = true;
        // A launch is bound once for all its turns, so what takes a name's place must be of its kind.
        const BufferLayout& first = plan.buffers[swap->first].layout;
        const BufferLayout& second = plan.buffers[swap->second].layout;
        if (first.image != second.image)
            at(joinPlace(plan.labels[step.label].path, "swap"), [&] {
                refuse("{} and {} cannot swap: an image swaps only with one of the same kind and format.",
                       inQuotes(first.name), inQuotes(second.name));
            });
    });
    for (bool spreads = true; std::exchange(spreads, false);) {
        for (const auto& [first, second] : swaps) {
            if (plan.buffers[first].isOutput != plan.buffers[second].isOutput)
                spreads = plan.buffers[first].isOutput = plan.buffers[second].isOutput = true;
        }
    }
}

void checkTransfer(const Command& command, PreparedRun& run)
{
    EventLabel& label = run.plan.labels[command.step->label];
    const auto layoutOf = [&](std::uint32_t name) -> const BufferLayout& {
        return run.plan.buffers[command.holders[name]].layout;
    };
    const auto moves = [&](std::uint32_t name) {
        const std::uint64_t bytes = layoutOf(name).bytes();
        label.bytes = command.turn == 0 || label.bytes == bytes ? bytes : 0;
    };
    const Overloaded check{
        [&](const PlanStep::Copy& copy) {
            at("to", [&] { checkCopy(copy, command, run); });
            moves(copy.from);
        },
        [&](const PlanStep::Reset& reset) {
            const BufferLayout& declared = run.plan.buffers[reset.buffer].layout;
            const BufferLayout& held = layoutOf(reset.buffer);
            if (held.count() != declared.count() || !sameLayout(held.type, declared.type))
                at("reset", [&] {
                    refuse("After a swap, {} is {}, and its init is for {}.", inQuotes(declared.name), sizeOf(held),
                           sizeOf(declared));
                });
            moves(reset.buffer);
        },
        [&](const PlanStep::Read& read) { moves(read.buffer); },
        [](const OneOf<PlanStep::Launch, PlanStep::Swap, PlanStep::Repeat, PlanStep::Barrier, PlanStep::Marker,
                       PlanStep::Signal> auto&) {},
    };
    at(label.path, [&] { std::visit(check, command.step->action); });
}

} // namespace kiln

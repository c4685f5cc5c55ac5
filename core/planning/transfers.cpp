#include "core/planning/transfers.h"

#include "core/model/error.h"
#include "core/model/overloaded.h"
#include "core/model/text.h"

#include <numeric>
#include <utility>

namespace kiln {
namespace {

std::string sizeOf(const BufferLayout& layout)
{
    return fmt::format("{} {}", formatShape(layout.shape), layout.type.name);
}

} // namespace

void bindTransfers(Plan& plan)
{
    std::vector<PlanStep::Swap> swaps;
    forEachStep(plan.steps, [&](const PlanStep& step) {
        if (const auto* copy = std::get_if<PlanStep::Copy>(&step.action))
            plan.buffers[copy->from].isRead = plan.buffers[copy->to].isOutput = true;
        const auto* swap = std::get_if<PlanStep::Swap>(&step.action);
        if (!swap)
            return;
        swaps.push_back(*swap);
        plan.buffers[swap->first].isRead = plan.buffers[swap->second].isRead = true;
        // A launch is bound once for all its turns, so what takes a name's place must be of its kind.
        const BufferLayout& first = plan.buffers[swap->first].layout;
        const BufferLayout& second = plan.buffers[swap->second].layout;
        if (first.image != second.image)
            at(joinPlace(plan.labels[step.label].place, "swap"), [&] {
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

NameTracker::NameTracker(PreparedRun& run)
    : m_run(run)
    , m_holders(run.plan.buffers.size())
    , m_isSeen(run.plan.labels.size())
{
    std::iota(m_holders.begin(), m_holders.end(), 0);
}

void NameTracker::take(const PlanStep& step)
{
    const std::string& place = m_run.plan.labels[step.label].place;
    const Overloaded follow{
        [&](const PlanStep::Swap& swap) { std::swap(m_holders[swap.first], m_holders[swap.second]); },
        [&](const PlanStep::Copy& copy) {
            at(place, [&] { at("to", [&] { checkCopy(copy, place); }); });
            moves(step, copy.from);
        },
        [&](const PlanStep::Reset& reset) {
            const BufferLayout& declared = m_run.plan.buffers[reset.buffer].layout;
            const BufferLayout& held = holderOf(reset.buffer).layout;
            if (held.count() != declared.count() || !sameLayout(held.type, declared.type))
                at(joinPlace(place, "reset"), [&] {
                    refuse("After a swap, {} is {}, and its init is for {}.", inQuotes(declared.name), sizeOf(held),
                           sizeOf(declared));
                });
            moves(step, reset.buffer);
        },
        [&](const PlanStep::Read& read) { moves(step, read.buffer); },
        [](const auto&) {},
    };
    std::visit(follow, step.action);
}

void NameTracker::checkCopy(const PlanStep::Copy& copy, const std::string& place)
{
    const BufferPlan& from = holderOf(copy.from);
    const BufferPlan& to = holderOf(copy.to);
    const auto nameOf = [&](std::uint32_t name) { return inQuotes(m_run.plan.buffers[name].layout.name); };
    const std::uint64_t bytes = from.layout.bytes();
    if (bytes != to.layout.bytes())
        refuse("A copy needs buffers of one size, and {} has {} bytes ({}) but {} has {} ({}). To copy a part, name a "
               "sub-buffer.",
               nameOf(copy.from), formatCount(bytes), sizeOf(from.layout), nameOf(copy.to),
               formatCount(to.layout.bytes()), sizeOf(to.layout));
    if (copy.from == copy.to)
        refuse("A buffer cannot be copied to itself.");
    if (from.parent.value_or(m_holders[copy.from]) == to.parent.value_or(m_holders[copy.to])
        && from.offset < to.offset + bytes && to.offset < from.offset + bytes)
        refuse("{} and {} overlap, and OpenCL copies only between separate memory.", nameOf(copy.from),
               nameOf(copy.to));
    if (from.layout.image && to.layout.image
        && (from.layout.image->format != to.layout.image->format || from.layout.shape != to.layout.shape))
        refuse("An image is copied only to a buffer, or to an image of the same format and shape.");
    if (!from.layout.image && !to.layout.image && !sameLayout(from.layout.type, to.layout.type))
        m_run.warn(joinPlace(place, "to"),
                   fmt::format("{} holds {} and {} holds {}; the bytes are copied as they are.", nameOf(copy.from),
                               from.layout.type.name, nameOf(copy.to), to.layout.type.name));
}

void NameTracker::moves(const PlanStep& step, std::uint32_t name)
{
    std::uint64_t& bytes = m_run.plan.labels[step.label].bytes;
    const std::uint64_t now = holderOf(name).layout.bytes();
    bytes = !m_isSeen[step.label] || bytes == now ? now : 0;
    m_isSeen[step.label] = true;
}

std::vector<BufferLayout> NameTracker::layouts() const
{
    std::vector<BufferLayout> layouts;
    for (std::uint32_t name = 0; name < m_holders.size(); ++name)
        layouts.emplace_back(holderOf(name).layout).name = m_run.plan.buffers[name].layout.name;
    return layouts;
}

} // namespace kiln

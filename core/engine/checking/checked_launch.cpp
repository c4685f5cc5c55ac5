#include "core/engine/checking/checked_launch.h"

#include "core/model/overloaded.h"
#include "core/model/text.h"

#include <bit>

namespace kiln {
namespace {

BoundRegion boundToBuffer(std::uint32_t number, const Plan& plan, std::span<const ResidentBuffer> buffers,
                          const Command& command, std::uint32_t name)
{
    const std::uint32_t position = command.holders[name];
    const BufferLayout& layout = buffers[position].layout;
    return {number,
            layout.image ? layout.count() : layout.bytes(),
            &layout,
            buffers[name].layout.name,
            plan.buffers[position].parent.value_or(position),
            plan.buffers[position].offset};
}

/// One more cell serves a region whose address is not a multiple of a cell's size, and the last holds a tally.
std::uint64_t wordsFor(const Region& region, std::uint64_t bytes)
{
    return ((bytes >> region.shift) + 3) * region.stride;
}

} // namespace

std::uint64_t watchedSize(const Plan& plan, const WatchedElement& element)
{
    const BufferLayout& layout = plan.buffers[element.position].layout;
    return layout.image ? 1 : layout.type.size;
}

std::uint64_t watchedOffset(const Plan& plan, const WatchedElement& element, const BoundRegion& region)
{
    const BufferPlan& buffer = plan.buffers[element.position];
    const std::uint64_t byte = buffer.offset + element.index * watchedSize(plan, element);
    return region.root == buffer.parent.value_or(element.position) && byte >= region.offset ? byte - region.offset
                                                                                            : uncoveredWord;
}

CheckedLaunch::CheckedLaunch(const InstrumentedProgram& instrumented, const Plan& plan,
                             std::span<const ResidentBuffer> buffers, const Command& command,
                             const LaunchValues& launched)
    : program(instrumented)
    , programName(plan.launches[command.step->label].program)
    , kernel(*findNamed(program.kernels, plan.launches[command.step->label].kernel))
    , values(launched)
    , instance{command.step->label, command.turn}
{
    const LaunchPlan& launch = plan.launches[instance.label];
    for (const std::uint32_t number : kernel.regions) {
        const Region& region = program.regions[number];
        BoundRegion& given = arguments.emplace_back(number, region.bytes);
        const Overloaded bind{
            [&](const ArgumentPlan::Buffer& to) { given = boundToBuffer(number, plan, buffers, command, to.index); },
            [&](const ArgumentPlan::Local&) { given.size = values.localBytes[*region.parameter]; },
            [&](const ArgumentPlan::Null& null) { given.size = null.image ? 1 : 0; },
            [&](const Sampler& to) { given.size = (to.address == Sampler::Address::None) | to.normalized << 1; },
            [](const ArgumentPlan::Data&) {},
        };
        if (region.parameter)
            std::visit(bind, launch.arguments.at(*region.parameter).form);
    }
    for (std::uint32_t name = 0; program.sharedRegion && name < buffers.size(); ++name) {
        if (const std::uint32_t at = command.holders[name]; buffers[at].memory.pointer() && !plan.buffers[at].parent)
            shared.push_back(boundToBuffer(*program.sharedRegion, plan, buffers, command, name));
    }
    for (std::size_t d = 0; d < values.global.size(); ++d)
        groups *= groupCounts.emplace_back((values.global[d] + values.local.at(d) - 1) / values.local.at(d));
    placeShadows();
    divideWord();
}

// Each group's local regions come first. Regions in one allocation share their cells, which the instrumenter has given
// one form, so that a race between two parameters is seen.
void CheckedLaunch::placeShadows()
{
    constexpr std::uint64_t largestCell = 64;
    struct Extent
    {
        std::uint64_t start = UINT64_MAX, end = 0;
        std::optional<std::uint64_t> cell;
    };
    std::map<std::uint32_t, Extent> extents;
    std::vector<BoundRegion*> globals;
    for (std::vector<BoundRegion>* list : {&arguments, &shared}) {
        for (BoundRegion& given : *list) {
            const Region& region = program.regions[given.number];
            if (region.stride > 0 && region.space == AddressSpace::Local)
                given.cell = std::exchange(wordsPerGroup, wordsPerGroup + wordsFor(region, given.size));
            else if (region.stride > 0)
                globals.push_back(&given);
            if (region.stride > 0 && given.root) {
                Extent& extent = extents[*given.root];
                extent.start = std::min(extent.start, given.offset / largestCell * largestCell);
                extent.end = std::max(extent.end, given.offset + given.size);
            }
        }
    }
    shadowWords = wordsPerGroup * groups;
    for (BoundRegion* given : globals) {
        const Region& region = program.regions[given->number];
        Extent own{0, given->size};
        Extent& extent = given->root ? extents[*given->root] : own;
        if (!extent.cell)
            extent.cell = std::exchange(shadowWords, shadowWords + wordsFor(region, extent.end - extent.start));
        given->cell = *extent.cell + ((given->offset - extent.start) >> region.shift) * region.stride;
    }
}

// The hash and the time share what the work-item's number leaves.
void CheckedLaunch::divideWord()
{
    constexpr int barrierBits = 18, fewestHashBits = 6, mostHashBits = 32;
    const int hashShift = 2 + static_cast<int>(program.siteBits);
    groupShift = 64 - std::max<std::uint32_t>(std::bit_width(groups - 1), 1);
    itemShift = groupShift - std::bit_width(elementCount(values.local) - 1);
    const int left = static_cast<int>(itemShift) - hashShift;
    const int tickBits = static_cast<int>(program.tickBits);
    if (groups > UINT32_MAX || left <= fewestHashBits + tickBits)
        refuse("The launch has too many work-items to check: {}. Use smaller params.", formatShape(values.global));
    timeShift =
        hashShift + std::clamp(left - (program.hasClock ? tickBits + barrierBits : 1), fewestHashBits, mostHashBits);
}

Shape CheckedLaunch::globalId(std::uint64_t item) const
{
    std::uint64_t group = groupOf(item);
    std::uint64_t local = item - (group << (groupShift - itemShift));
    Shape id;
    for (std::size_t d = 0; d < groupCounts.size(); ++d) {
        id.push_back((values.offset.empty() ? 0 : values.offset[d]) + group % groupCounts[d] * values.local[d]
                     + local % values.local[d]);
        group /= groupCounts[d];
        local /= values.local[d];
    }
    return id;
}

const BoundRegion* CheckedLaunch::bound(std::uint32_t region) const
{
    if (region >= program.regions.size())
        return region - program.regions.size() < shared.size() ? &shared[region - program.regions.size()] : nullptr;
    const auto found = std::ranges::find(arguments, region, &BoundRegion::number);
    return found == arguments.end() ? nullptr : &*found;
}

std::uint64_t CheckedLaunch::recordWords() const
{
    return (program.votes || program.synchronises ? 8 * groups : 0)
         + (program.synchronises ? 2 * (groups << (groupShift - itemShift)) : 0);
}

} // namespace kiln

// Advice on uncoalesced accesses and bank conflicts.

#include "core/tools/profiling/adviser.h"

#include "core/model/text.h"
#include "core/tools/profiling/tally.h"

#include <fmt/format.h>

#include <map>

namespace kiln {
namespace {

constexpr double leastAccessGain = 0.1;
/// A longer stride is taken for the length of a row, and a shorter one for that of a record.
constexpr std::uint64_t longestRecord = 64;

std::uint64_t regularStride(const Stride& stride)
{
    return stride.share >= regularShare ? std::abs(stride.bytes) : 0;
}

/// A work-item that goes through neighbouring elements in a loop.
bool walksOwnRun(const AccessProfile& access)
{
    return access.turnStride.share >= regularShare && regularStride(access.turnStride) > 0
        && regularStride(access.turnStride) <= std::max<std::uint64_t>(access.source.bytes, 16);
}

bool isWasteful(const AccessProfile& access, const Architecture& architecture)
{
    if (!access.isSeen() || access.source.kind == AccessKind::Atomic || access.cost < 1.95 * access.fewest)
        return false;
    if (access.hasBanks)
        return true;
    // A CPU's cache keeps a line for the next iterations.
    if (architecture.isCpu() && (access.source.space == AddressSpace::Local || walksOwnRun(access)))
        return false;
    return access.cost - access.fewest >= 1.95 * access.warpExecutions;
}

std::string cureForSectors(const AccessProfile& access, bool hasGoodAccess, const Shape& localSize,
                           const Architecture& architecture)
{
    const Region& memory = access.example.memory;
    const std::uint64_t stride = regularStride(access.laneStride);
    if (stride == 0 && walksOwnRun(access))
        return "Each work-item goes through a run of its own. Let a group share each run, with neighbours on "
               "neighbouring elements.";
    if (stride == 0)
        return fmt::format("Order the work, or the elements of `{}`, so that neighbouring work-items use neighbouring "
                           "elements.",
                           memory.name);
    if (stride == memory.elementBytes && stride > access.source.bytes)
        return fmt::format("It takes {} of each element's {} bytes. Keep each field in an array of its own.",
                           access.source.bytes, stride);
    if (stride <= access.source.bytes)
        return fmt::format("Each element takes several instructions. Align it to 16 bytes, or keep each field of `{}` "
                           "in an array of its own.",
                           memory.name);
    if (walksOwnRun(access))
        return fmt::format("Each work-item goes through a run of its own. Let a group share each run: start at "
                           "get_local_id(0), and step by get_local_size(0). Or store `{}` transposed.",
                           memory.name);
    if (stride <= longestRecord)
        return fmt::format("Keep the values that `{}` interleaves in separate arrays, or move them together with "
                           "vloadN and vstoreN.",
                           memory.name);
    if (!hasGoodAccess && localSize.size() > 1 && localSize.front() == 1)
        return fmt::format("That is a column of `{}`, and a group of {} is one work-item wide. Make it wider in "
                           "dimension 0, with get_global_id(0) along the rows.",
                           memory.name, formatShape(localSize));
    return hasGoodAccess
             ? fmt::format("That is a column of `{}`, while another access needs the present order. {}", memory.name,
                           architecture.isCpu()
                               ? "Work in square blocks that fit in the cache."
                               : "Pass the data through a tile in local memory, so that both go along rows.")
             : fmt::format("That is a column of `{}`. Let get_global_id(0) go along its rows.", memory.name);
}

std::string cureForPasses(const AccessProfile& access, const Architecture& architecture)
{
    const Region& memory = access.example.memory;
    const std::uint64_t elements = regularStride(access.laneStride) / memory.elementBytes;
    if (!memory.rows.empty() && elements > 0 && elements % memory.rows.back() == 0)
        return fmt::format("That is a column of `{}`; make its rows {} long.", memory.name, memory.rows.back() + 1);
    if (elements * memory.elementBytes >= architecture.banks * architecture.bankBytes / 2)
        return fmt::format("Make each row of `{}` one element longer than it is now.", memory.name);
    return fmt::format("Let neighbouring work-items use neighbouring elements of `{}`.", memory.name);
}

std::string evidenceOf(const AccessProfile& access, const Architecture& architecture)
{
    const std::uint64_t stride = regularStride(access.laneStride);
    return fmt::format("Neighbouring work-items {} `{}` {}: {}.",
                       access.source.kind == AccessKind::Load ? "read" : "write", access.source.site.action,
                       stride > 0 ? formatCount(stride) + " bytes apart" : "at scattered places",
                       describeCost(access, architecture));
}

} // namespace

std::vector<Advice> adviceOnAccesses(const KernelProfile& kernel, const Architecture& architecture)
{
    struct Group
    {
        const AccessProfile* worst = nullptr;
        double excess = 0;
        std::size_t count = 0;
    };
    const CostModel model(architecture);
    std::map<std::pair<bool, std::string>, Group> byMemory;
    double rowBytes = 0; // of the accesses that go along rows
    for (const LineProfile& line : kernel.lines) {
        for (const AccessProfile& access : line.accesses) {
            if (!isWasteful(access, architecture)) {
                const bool isAlong = access.source.space == AddressSpace::Global
                                  && regularStride(access.laneStride) == access.source.bytes;
                rowBytes += isAlong ? access.bytes : 0;
                continue;
            }
            Group& group = byMemory[{access.hasBanks, access.example.memory.name}];
            if (!group.worst || model.excessOf(access) > model.excessOf(*group.worst))
                group.worst = &access;
            group.excess += model.excessOf(access);
            ++group.count;
        }
    }
    std::vector<Advice> all;
    for (const auto& [memory, group] : byMemory) {
        if (group.excess < leastAccessGain * kernel.cost)
            continue;
        const AccessProfile& access = *group.worst;
        std::string evidence = evidenceOf(access, architecture);
        if (group.count > 1)
            evidence += fmt::format(" It is the worst of {} such accesses to `{}`.", group.count, memory.second);
        all.push_back({access.hasBanks ? Advice::Kind::BankConflict : Advice::Kind::Uncoalesced, kernel.name,
                       access.source.site, std::move(evidence),
                       access.hasBanks
                           ? cureForPasses(access, architecture)
                           : cureForSectors(access, rowBytes >= access.bytes / 2, kernel.localSize, architecture),
                       group.excess / kernel.cost});
    }
    return all;
}

} // namespace kiln

#include "core/model/architecture.h"

#include "core/model/text.h"

#include <algorithm>

namespace kiln {
namespace {

const std::array<Architecture, 3>& gpuArchitectures()
{
    static const std::array<Architecture, 3> table{{{"nvidia", "an NVIDIA GPU", 32, 32, 32, 4, true},
                                                    {"amd", "an AMD GPU", 64, 64, 32, 4},
                                                    {"intel", "an Intel GPU", 16, 64, 16, 4}}};
    return table;
}

std::uint32_t numberOr(const DeviceInfo& device, std::string_view property, std::uint32_t otherwise)
{
    const std::uint64_t number = device.number(property);
    return number > 0 && number <= 256 ? number : otherwise;
}

Architecture ownArchitecture(const DeviceInfo& device)
{
    if (device.type != DeviceType::Gpu)
        return {"cpu", "a CPU", std::max(numberOr(device, "CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT", 8), 4U),
                numberOr(device, "CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE", 64), 0};
    constexpr std::uint64_t amdVendor = 0x1002, intelVendor = 0x8086;
    const std::uint64_t vendor = device.number("CL_DEVICE_VENDOR_ID");
    Architecture own = *findNamed(gpuArchitectures(), vendor == amdVendor     ? "amd"
                                                      : vendor == intelVendor ? "intel"
                                                                              : "nvidia");
    own.warpWidth = numberOr(device, "CL_DEVICE_WAVEFRONT_WIDTH_AMD", own.warpWidth);
    own.banks = numberOr(device, "CL_DEVICE_LOCAL_MEM_BANKS_AMD", own.banks);
    return own;
}

/// Appends the units of `unitBytes` that the lanes' pieces lie in, each once and in order.
void collectUnits(std::span<const std::int64_t> offsets, std::int64_t start, std::int64_t bytes, std::int64_t unitBytes,
                  std::vector<std::int64_t>& units)
{
    units.clear();
    for (const std::int64_t offset : offsets) {
        if (offset == idleLane)
            continue;
        for (std::int64_t unit = (offset + start) / unitBytes; unit * unitBytes < offset + start + bytes; ++unit)
            units.push_back(unit);
    }
    if (!std::ranges::is_sorted(units))
        std::ranges::sort(units);
    units.erase(std::unique(units.begin(), units.end()), units.end());
}

bool agreeInPairs(std::span<const std::int64_t> offsets, std::size_t distance)
{
    for (std::size_t lane = 0; lane < offsets.size(); ++lane) {
        const std::size_t other = lane ^ distance;
        if (other < offsets.size() && offsets[lane] != idleLane && offsets[other] != idleLane
            && offsets[lane] != offsets[other])
            return false;
    }
    return true;
}

} // namespace

Architecture architectureFor(const DeviceInfo& device, std::string_view name)
{
    const Architecture own = ownArchitecture(device);
    return name.empty() || name == own.name ? own : *findNamed(gpuArchitectures(), name);
}

bool isArchitectureOf(const DeviceInfo& device, const Architecture& architecture)
{
    constexpr std::uint64_t nvidiaVendor = 0x10de;
    return architecture == ownArchitecture(device)
        && (architecture.name != "nvidia" || device.number("CL_DEVICE_VENDOR_ID") == nvidiaVendor);
}

AccessCost sectorsOf(std::span<const std::int64_t> offsets, std::uint32_t bytes, std::uint32_t pieceBytes,
                     const Architecture& architecture)
{
    thread_local std::vector<std::int64_t> units;
    collectUnits(offsets, 0, 1, 1, units);
    std::uint64_t distinct = 0;
    for (std::size_t i = 0; i < units.size(); ++i)
        distinct += i + 1 < units.size() ? std::min<std::int64_t>(units[i + 1] - units[i], bytes) : bytes;
    AccessCost cost{0, (distinct + architecture.sectorBytes - 1) / architecture.sectorBytes};
    for (std::uint32_t start = 0; start < bytes; start += pieceBytes) {
        collectUnits(offsets, start, std::min(pieceBytes, bytes - start), architecture.sectorBytes, units);
        cost.actual += units.size();
    }
    return cost;
}

// The banks serve as many lanes at a time as fit in their combined width. Lanes that want one word share it.
AccessCost passesOf(std::span<const std::int64_t> offsets, std::uint32_t bytes, std::uint32_t pieceBytes, bool isLoad,
                    const Architecture& architecture)
{
    thread_local std::vector<std::int64_t> words;
    std::size_t lanes = architecture.banks * architecture.bankBytes / std::max(pieceBytes, architecture.bankBytes);
    if (architecture.pairsLanes && isLoad && (agreeInPairs(offsets, 1) || agreeInPairs(offsets, 2)))
        lanes *= 2;
    AccessCost cost;
    std::vector<std::uint32_t> loads(architecture.banks);
    for (std::uint32_t start = 0; start < bytes; start += pieceBytes) {
        for (std::size_t first = 0; first < offsets.size(); first += lanes) {
            collectUnits(offsets.subspan(first, std::min(lanes, offsets.size() - first)), start,
                         std::min(pieceBytes, bytes - start), architecture.bankBytes, words);
            std::ranges::fill(loads, 0);
            for (const std::int64_t word : words)
                ++loads[word % architecture.banks];
            cost.actual += std::ranges::max(loads);
            cost.fewest += (words.size() + architecture.banks - 1) / architecture.banks;
        }
    }
    return cost;
}

} // namespace kiln

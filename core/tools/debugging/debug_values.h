#pragma once

#include "core/model/debugging.h"
#include "core/model/instrumentation.h"

namespace kiln {

/// Shows a value of which `bytes` may hold only the beginning.
DebugValue debugValueOf(std::string name, const Type& type, std::span<const std::byte> bytes);

/// Shows the variables and watches in a mirror. A pointer is shown as a place in one of the regions.
struct MirrorReader
{
    const TraceLayout& layout;
    std::span<const Region> regions;
    std::span<const std::byte> mirror;

    DebugFrame frameAt(const TraceSite& site) const;
    std::vector<DebugValue> watchesAt(const TraceSite& site) const;

private:
    DebugValue show(const TracedValue& value, std::string_view absence) const;
};

/// "tile[1][2]"
std::string elementName(const Region& region, std::uint64_t index);

} // namespace kiln

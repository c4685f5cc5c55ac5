#pragma once

#include "core/data/scans/scan.h"

// Declarations that the scans in this folder share.

namespace kiln::scans {

constexpr std::uint64_t mostCells = std::uint64_t{1} << 24; ///< of a tile or a scatter plot
constexpr std::uint64_t mostBins = std::uint64_t{1} << 20; ///< of a histogram or an envelope

void checkComponent(const Reader& reader, std::optional<std::uint32_t> component);
/// Refuses a count outside 1 to `most`.
void checkCount(Int128 count, std::uint64_t most, std::string_view what);

std::unique_ptr<Scan> start(const query::Elements& query, const Sources& sources);
std::unique_ptr<Scan> start(const query::Summary& query, const Sources& sources);
std::unique_ptr<Scan> start(const query::Tile& query, const Sources& sources);
std::unique_ptr<Scan> start(const query::Envelope& query, const Sources& sources);
std::unique_ptr<Scan> start(const query::Histogram& query, const Sources& sources);
std::unique_ptr<Scan> start(const query::Scatter& query, const Sources& sources);
std::unique_ptr<Scan> start(const query::Find& query, const Sources& sources);
std::unique_ptr<Scan> start(const query::Comparison& query, const Sources& sources);

} // namespace kiln::scans

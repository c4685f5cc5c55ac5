#pragma once

#include "core/model/benchmark.h"
#include "core/model/results.h"

#include <span>

// Decides whether a time has changed. docs/benchmarks.md gives the rules in words.

namespace kiln {

/// Whether other programs slowed a CPU device down during the benchmark.
bool isBusy(const Benchmark& benchmark);

/// Sets the change of each timing that the baseline also has, and warns of differences in how the two were run.
void compareWithStored(Benchmark& benchmark, const Benchmark& baseline);

/// Compares samples that were taken alternately, and so form pairs. Each sample covers all `launches` of a kernel.
Change compareByTurns(std::span<const double> samples, std::span<const double> baseline, std::uint64_t launches,
                      const Benchmark& benchmark);
/// If a busy machine left the total time's change unclear, decides by processor times, provided the directions agree.
Change settleByProcessor(const Change& byClock, const Measurements& measured, const Benchmark& benchmark);

} // namespace kiln

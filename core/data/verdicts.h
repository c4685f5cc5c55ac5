#pragma once

#include "core/model/benchmark.h"
#include "core/model/results.h"

#include <span>

// Decides whether a time has changed. docs/benchmarks.md gives the rules in words.

namespace kiln {

/// Whether other programs held up a CPU device.
bool isBusy(const Benchmark& benchmark);

/// Sets the change of each timing that the baseline has too, and warns of what makes the two unlike.
void compareWithStored(Benchmark& benchmark, const Benchmark& baseline);

/// For samples that were taken by turns, and so pair up. Each is of all `launches` of a kernel.
Change compareByTurns(std::span<const double> samples, std::span<const double> baseline, std::uint64_t launches,
                      const Benchmark& benchmark);
/// Where a busy machine left a change of all steps unclear, the turns' processor times decide, if they agree in
/// direction.
Change settleByProcessor(const Change& byClock, const Measurements& measured, const Benchmark& benchmark);

} // namespace kiln

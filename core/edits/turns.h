#pragma once

#include "core/edits/step_paths.h"
#include "core/model/expression.h"
#include "core/model/signature.h"

namespace kiln {

/// The times that a step runs, as far as a form needs them while the user types.
struct Turns
{
    std::vector<std::string> counters; ///< of the loops around it that have one
    /// The params and counters in its first few turns, and then in its last. Never empty: if it has no turns, or they
    /// cannot be told, the counters are 0.
    std::vector<Scope> scopes;

    const Scope& first() const { return scopes.front(); }
    const Scope& last() const { return scopes.back(); }
    /// Whether any of the formulas uses a counter.
    bool vary(const std::vector<Formula>& formulas) const;
    /// "t = 0, k = 3"
    std::string describe(const Scope& turn) const;
};

Turns turnsOf(const Workspace& workspace, const StepPath& path);

/// The launch's global size, rounded up in each dimension that its groups do not divide in one of the turns.
std::vector<Formula> roundedGlobal(const LaunchSpec& launch, const KernelInfo& kernel, const Turns& turns);

} // namespace kiln

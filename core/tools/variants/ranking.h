#pragma once

#include "core/model/variant_results.h"
#include "core/pipeline/pipeline.h"

namespace kiln {

struct RankingReport
{
    /// Of the chosen variant's benchmark or, if that variant is wrong, of the first right one's. Its outcome is a
    /// failure if any variant has no rank.
    Report report;
    std::optional<Ranking> ranking{};
};

/// Verifies all variants, and times the right ones by turns. Never throws.
RankingReport rankVariants(Pipeline& pipeline, const Job& job, const Target& target, const Control& control);

} // namespace kiln

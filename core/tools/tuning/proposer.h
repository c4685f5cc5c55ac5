#pragma once

#include "core/tools/tuning/forest.h"

namespace kiln {

/// Chooses the variants of a search, each at most once.
class Proposer
{
public:
    /// How many variants of an exhaustive search should be taken at once, to be grouped by their programs.
    static constexpr std::size_t farthestAhead = 1024;

    /// `space` must outlive this.
    Proposer(const Space& space, Strategy strategy, std::uint64_t seed);

    /// Returns nothing when no variant is left, or when stopped.
    std::optional<Choice> next(const std::stop_token& stop = {});
    /// Records a variant's result, whether or not it was proposed. An incorrect variant has no time.
    void learn(const Choice& choice, std::optional<double> time);

private:
    std::optional<Choice> inOrder(const std::stop_token& stop);
    std::optional<Choice> atRandom();
    std::optional<Choice> byGuess();
    std::vector<Observation> observations() const;
    std::vector<Choice> candidates(const std::vector<Observation>& ranked);

    const Space& m_space;
    Strategy m_strategy;
    Rng m_rng;
    std::set<Choice> m_taken;
    std::vector<std::pair<Choice, std::optional<double>>> m_times;
    Choice m_cursor; ///< of an exhaustive search
    std::vector<Choice> m_undrawn; ///< of a listed space
    bool m_hasEnded = false;
};

} // namespace kiln

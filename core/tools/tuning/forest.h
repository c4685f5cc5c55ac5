#pragma once

#include "core/tools/tuning/space.h"

namespace kiln {

struct Observation
{
    Choice choice;
    double score = 0;
};

/// Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006), which predict any variant's score from the measured
/// ones. They need no distance between values, and cope with sudden jumps and with interactions between params.
class Forest
{
public:
    struct Guess
    {
        double mean = 0;
        double uncertainty = 0; ///< how much the trees disagree
    };

    /// There must be at least one observation.
    Forest(std::vector<Observation> observations, Rng& rng);

    Guess guess(const Choice& choice) const;

private:
    struct Node
    {
        double score = 0;
        std::uint32_t axis = 0, limit = 0; ///< choices up to the limit go to `low`
        std::uint32_t low = 0, high = 0; ///< `high` is 0 only in a leaf
    };

    std::uint32_t grow(std::span<Observation> observations, Rng& rng);

    std::vector<Node> m_nodes;
    std::vector<std::uint32_t> m_roots;
};

} // namespace kiln

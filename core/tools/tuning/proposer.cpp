#include "core/tools/tuning/proposer.h"

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

constexpr std::size_t randomStart = 12; // random variants to measure before predictions are useful
constexpr std::size_t mostObservations = 600, randomCandidates = 600, leaders = 5;

} // namespace

Proposer::Proposer(const Space& space, Strategy strategy, std::uint64_t seed)
    : m_space(space)
    , m_strategy(strategy)
    , m_rng(seed)
    , m_undrawn(space.listed())
{
}

void Proposer::learn(const Choice& choice, std::optional<double> time)
{
    m_taken.insert(choice);
    m_times.emplace_back(choice, time);
}

std::optional<Choice> Proposer::next(const std::stop_token& stop)
{
    std::optional<Choice> choice;
    if (m_strategy == Strategy::Guided && m_times.size() >= randomStart)
        choice = byGuess();
    if (!choice && !m_hasEnded) {
        // In random order, the results so far represent the whole space, and slow variants are dropped sooner. But
        // variants that share a program must stay close enough together to share a build.
        const std::size_t count = m_space.listed().size();
        const bool isMixed = count > randomStart && count <= farthestAhead;
        choice = m_strategy == Strategy::Exhaustive && !isMixed ? inOrder(stop) : atRandom();
        m_hasEnded = !choice;
    }
    if (choice)
        m_taken.insert(*choice);
    return choice;
}

std::optional<Choice> Proposer::inOrder(const std::stop_token& stop)
{
    while (m_space.advance(m_cursor, stop)) {
        if (!m_taken.contains(m_cursor))
            return m_cursor;
    }
    return {};
}

// The random draws do not depend on which variants are already taken, so a resumed search follows the same order.
std::optional<Choice> Proposer::atRandom()
{
    while (!m_undrawn.empty()) {
        std::swap(m_undrawn[m_rng.below(m_undrawn.size())], m_undrawn.back());
        Choice choice = std::move(m_undrawn.back());
        m_undrawn.pop_back();
        if (!m_taken.contains(choice))
            return choice;
    }
    for (std::size_t repeats = 0; !m_space.size().isExact && repeats < 100 + 10 * m_taken.size(); ++repeats) {
        if (auto choice = m_space.draw(m_rng); !choice || !m_taken.contains(*choice))
            return choice;
    }
    return {};
}

/// Returns the best first. A score is the speed as a share of the best, so that the trees model the fast variants well
/// and waste no splits on how slow the slow ones are.
std::vector<Observation> Proposer::observations() const
{
    std::vector<Observation> all;
    all.reserve(m_times.size());
    for (const auto& [choice, time] : m_times)
        all.push_back({choice, time ? 1 / std::max(*time, 1.0) : 0});
    std::ranges::stable_sort(all, std::greater(), &Observation::score);
    const double top = all.front().score;
    for (Observation& observation : all)
        observation.score = top > 0 ? observation.score / top : 0;
    if (all.size() <= mostObservations)
        return all;
    // All of the best observations are kept, and an even selection of the rest.
    constexpr std::size_t half = mostObservations / 2;
    for (std::size_t i = 0; i < half; ++i)
        all[half + i] = all[half + i * (all.size() - half) / half];
    all.resize(mostObservations);
    return all;
}

/// Random variants, and those that differ from a leader in one or two axes.
std::vector<Choice> Proposer::candidates(const std::vector<Observation>& ranked)
{
    std::vector<Choice> choices;
    const SpaceSize& size = m_space.size();
    const bool isRare = !size.isExact && size.variants < size.combinations / 200; // each draw is costly
    for (std::size_t i = 0; i < (isRare ? 10 : randomCandidates); ++i) {
        if (auto choice = m_space.draw(m_rng))
            choices.push_back(std::move(*choice));
        else
            break;
    }
    const std::vector<TuneAxis>& axes = m_space.axes();
    for (std::size_t i = 0; i < randomCandidates; ++i) {
        Choice choice = ranked[i % std::min(leaders, ranked.size())].choice;
        for (std::uint32_t changes = 1 + m_rng.below(2); changes > 0; --changes) {
            const std::uint32_t axis = m_rng.below(axes.size());
            const std::size_t count = axes[axis].values.size();
            const std::size_t neighbour = choice[axis] + (m_rng.below(2) == 0 ? 1 : count - 1);
            choice[axis] = m_rng.below(2) == 0 ? m_rng.below(count) : static_cast<std::uint32_t>(neighbour % count);
        }
        if (m_space.admits(choice))
            choices.push_back(std::move(choice));
    }
    std::erase_if(choices, [&](const Choice& choice) { return m_taken.contains(choice); });
    return choices;
}

std::optional<Choice> Proposer::byGuess()
{
    const std::vector<Observation> ranked = observations();
    if (ranked.front().score == 0)
        return {};
    const Forest forest(ranked, m_rng);
    // Some proposals stay near what is known to be good, and some go where the trees are least certain.
    const double daring = 0.5 + m_rng.below(3);
    std::optional<Choice> best;
    double highest = -1;
    for (Choice& choice : candidates(ranked)) {
        const auto [mean, uncertainty] = forest.guess(choice);
        if (mean + daring * uncertainty > highest) {
            highest = mean + daring * uncertainty;
            best = std::move(choice);
        }
    }
    return best;
}

} // namespace kiln

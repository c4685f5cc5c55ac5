#pragma once

#include "core/model/expression.h"
#include "core/model/tuning.h"
#include "core/model/workspace.h"

#include <random>
#include <set>
#include <stop_token>

namespace kiln {

/// A variant, as the position of its value on each axis.
using Choice = std::vector<std::uint32_t>;

/// Gives the same numbers for the same seed everywhere, which the standard's distributions do not guarantee.
class Rng
{
public:
    explicit Rng(std::uint64_t seed)
        : m_bits(seed)
    {
    }

    std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(m_bits() % count); }

private:
    std::mt19937_64 m_bits;
};

/// Returns `names`, and the params that are derived from them.
std::set<std::string> withDependents(std::set<std::string> names, const std::vector<Param>& params);

/// The combinations of some axes' values that meet some conditions. Only a small one is ever listed.
class Space
{
public:
    /// The conditions may use the axes and all params. An Error names the place at fault.
    Space(std::vector<TuneAxis> axes, const std::vector<Formula>& where, const std::vector<Param>& params);

    const std::vector<TuneAxis>& axes() const { return m_axes; }
    const SpaceSize& size() const { return m_size; }
    /// All variants in order, if the size is exact.
    const std::vector<Choice>& listed() const { return m_listed; }

    /// A condition that cannot be evaluated, as with a division by zero, is not met.
    bool admits(const Choice& choice) const { return !firstBroken(choice); }
    /// Absent if these values are no variant of this space.
    std::optional<Choice> find(const std::vector<std::string>& values) const;
    std::vector<std::string> valuesAt(const Choice& choice) const;

    /// Moves on to the next variant in order, or from an empty choice to the first. False after the last, or on a
    /// stop.
    bool advance(Choice& choice, const std::stop_token& stop = {}) const;
    /// A random variant; absent if many tries find none.
    std::optional<Choice> draw(Rng& rng) const;

private:
    /// A condition, or a derived param that a condition needs and that depends on the axes.
    struct Rule
    {
        Expression expression;
        std::optional<std::size_t> variable; ///< that a param's value goes to
        std::set<std::size_t> axes; ///< that it depends on

        std::size_t lastAxis() const { return axes.empty() ? 0 : *axes.rbegin(); }
    };

    void compile(const std::vector<Formula>& where, const std::vector<Param>& params);
    void measure();
    const Rule* firstBroken(const Choice& choice) const;
    bool increment(Choice& choice, std::size_t axis) const;
    /// Like advance(), but it gives up when `mayGoOn` returns false.
    bool seek(Choice& choice, const std::function<bool()>& mayGoOn) const;
    Choice anyCombination(Rng& rng) const;

    std::vector<TuneAxis> m_axes;
    std::vector<std::vector<Number>> m_numbers; ///< the axes' values
    std::vector<Rule> m_rules; ///< by their last axis, and each after those that it needs
    SpaceSize m_size;
    std::vector<Choice> m_listed;
};

} // namespace kiln

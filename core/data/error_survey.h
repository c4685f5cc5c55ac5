#pragma once

#include "core/model/results.h"

#include <span>

namespace kiln {

/// Gathers the errors of a failed check, to tell whether a tolerance would be a fair cure.
class ErrorSurvey
{
public:
    explicit ErrorSurvey(const CheckPlan& check);

    /// Takes the buffer's next elements.
    void add(std::span<const std::byte> actual, std::span<const std::byte> expected);
    /// Once this is true, no further element can change the verdict.
    bool isWideMiss() const { return m_all.isWide; }
    std::optional<NarrowMiss> verdict() const;

private:
    /// The numbers whose expected values have one binary exponent.
    struct Binade
    {
        std::uint64_t count = 0;
        double largestError = 0;
    };
    struct Tally
    {
        NarrowMiss miss{};
        std::vector<Binade> binades = std::vector<Binade>(2048); ///< by the exponent's bits; the first is for zeros
        bool isWide = false;

        void add(double error, double size);
        void merge(const Tally& other);
    };

    const CheckPlan& m_check;
    double m_widest = 0; ///< the largest relative tolerance to offer
    Tally m_all;
};

} // namespace kiln

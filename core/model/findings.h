#pragma once

#include "core/model/signature.h"
#include "core/model/step_path.h"

// The faults in a kernel that guards, Check and the search for a NaN report.

namespace kiln {

enum class FindingKind {
    OutOfBounds,
    Misaligned,
    Race,
    BarrierDivergence,
    Overflow,
    DivisionByZero,
    Uninitialized,
    Nan,
    Assertion,
    Other
};

/// Whether finding it may take the shadow memory, which one pass of Check may cover only in part.
constexpr bool needsShadow(FindingKind kind)
{
    return kind == FindingKind::Race || kind == FindingKind::Uninitialized;
}

std::string_view findingKindName(FindingKind kind); ///< "out_of_bounds"
std::string_view findingTitle(FindingKind kind); ///< "Out of bounds"

/// One execution of one step. A worker fills in only `label` and `turn`.
struct StepInstance
{
    std::uint32_t label = 0;
    std::uint32_t turn = 0; ///< how often the step had been reached before
    StepPath path{};
    std::string name{}; ///< the kernel's, or what the timeline calls another command
    std::vector<std::pair<std::string, std::uint64_t>> counters{}; ///< outermost first; a name may be empty
};

/// A position in a kernel's source, and the work-item that was there.
struct Site
{
    std::string file; ///< empty when unknown
    int line = 0, column = 0;
    Shape item; ///< its global id, dimension 0 first; empty when unknown
    std::string role; ///< what it did there: "reads", "writes"
};

/// All occurrences of a fault with one cause. The details are those of the first occurrence.
struct Finding
{
    FindingKind kind = FindingKind::Other;
    std::string message;
    std::string advice{};
    std::vector<Site> sites{}; ///< none from a guard, two for a race
    std::optional<StepInstance> instance{};
    AddressSpace space = AddressSpace::Global;
    std::string buffer{}; ///< or a kernel's own array; empty when unknown
    bool isBuffer = false; ///< `buffer` is one of the workspace's buffers
    std::optional<std::int64_t> index{}; ///< in elements
    std::uint64_t count = 1; ///< 0 if the number is not known

    Site site() const { return sites.empty() ? Site() : sites.front(); }
    void addCountOf(const Finding& other) { count = count == 0 || other.count == 0 ? 0 : count + other.count; }
};

/// Findings with the same kind, lines and buffer have the same cause.
std::string causeOf(const Finding& finding);

std::string formatItem(const Shape& item); ///< 5, (5, 2)
std::string describe(const Site& site); ///< "blur.cl:12"
std::string describe(const StepInstance& instance); ///< "diffuse (steps[0].steps[0], t = 3)"
/// "y[1000], past its 1,000 elements" or "y[-1], before its start".
std::string describeOverrun(std::string_view element, std::int64_t index, std::uint64_t count);
/// Returns the finding's message, preceded by its source line and followed by its step and work-item.
std::string describe(const Finding& finding);

} // namespace kiln

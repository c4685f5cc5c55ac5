#pragma once

#include "core/model/observations.h"
#include "core/model/peaks.h"
#include "core/tools/profiling/metrics.h"
#include "core/tools/profiling/occupancy.h"

// Why each kernel takes its time. docs/profile.md gives the method.

namespace kiln {

/// One place in the source that accesses memory, over all launches of a kernel.
struct AccessProfile : ObservedAccess
{
    double executions = 0, warpExecutions = 0;
    bool hasBanks = false; ///< its cost is in passes

    bool isSeen() const { return fewest > 0; }
};

struct LineProfile
{
    std::string file;
    int line = 0;
    std::string text; ///< without its indent
    Metrics metrics{};
    std::vector<AccessProfile> accesses{}; ///< from left to right
    double cost = 0; ///< as modelled, in cycles of a compute unit
    double promotedFlops = 0; ///< in double precision, on floats that were converted without a cast
};

/// A branch or a loop that leaves lanes idle.
struct BranchProfile
{
    CodeSite site;
    double activeLanes = 1; ///< in the code that it leads to
    double idleCost = 0; ///< the part of the kernel's cost that full warps would save
};

struct KernelProfile
{
    std::string name, program;
    std::string file{};
    int line = 0;
    Shape localSize{}; ///< the largest
    Metrics metrics{};
    std::vector<LineProfile> lines{}; ///< its own and its helpers', by file and line
    std::vector<BranchProfile> branches{};
    double cost = 0;
    bool isSampled = false;
    std::optional<KernelResources> resources{}; ///< on the profile's architecture, if a compiler for it has told
    std::optional<Occupancy> occupancy{};

    /// The nearer ceiling: BandwidthShare or ArithmeticShare. Absent if the ceilings were not measured.
    std::optional<Metric> limit() const;
};

struct Advice
{
    enum class Kind { Uncoalesced, BankConflict, Divergence, Occupancy, Spill, TooFewGroups, DoublePrecision };

    Kind kind = Kind::Uncoalesced;
    std::string kernel;
    CodeSite site; ///< an access's, if it has a column
    std::string evidence, cure;
    double gain = 0; ///< the share of all kernels' cost that the model expects to go

    std::string message() const { return evidence + " " + cure; }
    std::string_view key() const;
    std::string_view title() const;
};

struct Profile
{
    Architecture architecture;
    bool isForeign = false; ///< the architecture is not the device's
    std::uint64_t computeUnits = 0; ///< the device's
    std::vector<KernelProfile> kernels; ///< in the order of their first launches
    std::vector<Advice> advice; ///< the greatest gain first
    std::optional<Peaks> peaks;
    std::vector<std::string> notes;

    /// Those that are not 0 for a kernel, or were not in its baseline.
    std::vector<MetricInfo> metricsToShow(const Metrics& kernel, const Metrics& baseline) const;
    std::string labelOf(const MetricInfo& info) const;
    /// "2 pieces of advice." or that there is none.
    std::string summary() const;
};

/// Takes the device's ceilings, and works out each timed kernel's share of them.
void applyCeilings(Profile& profile, const Peaks& peaks);

/// A sentence on which ceiling limits the kernel; empty if they were not measured.
std::string describeLimit(const KernelProfile& kernel);

/// "32 sectors a warp, where 4 would do"; empty if its addresses were not seen.
std::string describeCost(const AccessProfile& access, const Architecture& architecture);
/// "4 bytes between lanes, 4,096 between iterations"
std::string describeStrides(const AccessProfile& access);
/// "global load"
std::string describeKind(const CountedAccess& access);

/// A stride counts as the access's pattern if at least this share of the pairs has it.
constexpr double regularShare = 0.6;

} // namespace kiln

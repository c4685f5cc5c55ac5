#pragma once

#include "core/instrumenter/barrier_intervals.h"
#include "core/instrumenter/counters.h"
#include "core/instrumenter/marks.h"

#include <clang/AST/Expr.h>
#include <fmt/format.h>

namespace kiln::instrument {

/// What the writers of all functions share. The facts outlast one writing of the program, and the draft does not.
class ProgramContext
{
public:
    struct Draft
    {
        std::vector<CodeSite> sites;
        std::set<std::string> instances; ///< lines that define hooks for the types in use
        BarrierIntervals intervals;
        Counters counters;
        std::size_t mostLocalRegions = 0; ///< of one kernel
        TraceLayout trace;
        std::map<const ::clang::VarDecl*, std::size_t> traced; ///< positions in `trace.variables`
        /// Positions in `trace.watches`, by function, expression, and type or error.
        std::map<std::tuple<const ::clang::FunctionDecl*, std::uint32_t, std::string>, std::uint32_t> watches;
    };

    ProgramContext(FlatSource& flat, const Marks& placed, const InstrumenterOptions& wanted)
        : source(flat)
        , marks(placed)
        , types(flat)
        , options(wanted)
    {
    }

    bool isFull() const { return options.instrumentation == Instrumentation::Full; }
    bool isProfile() const { return options.instrumentation == Instrumentation::Profile; }
    bool counts() const { return hasCounters(options.instrumentation); }
    bool mapsTouches() const { return isProfile() || options.instrumentation == Instrumentation::Touches; }
    bool readsClocks() const { return options.instrumentation == Instrumentation::Clocks; }
    bool seeksOrigin() const { return kiln::seeksOrigin(options.instrumentation); }
    bool traces() const { return options.instrumentation == Instrumentation::Trace; }
    bool probes() const { return options.instrumentation == Instrumentation::Probe; }
    bool watchesStores() const { return seeksOrigin() || traces(); }

    std::uint32_t addSite(::clang::SourceLocation location, std::string action);

    /// The number of a variable's own region, or with `isPointee` of the one that a kernel's parameter stands for.
    std::uint32_t regionOf(const ::clang::VarDecl* variable, bool isPointee);
    /// The regions that a pointer of unknown origin may point into.
    Roots searchedRegions(std::optional<AddressSpace> space);
    /// Gives regions that may be the same memory the same facts.
    void mergeRegions(const Roots& regions);
    Region describeRegion(std::uint32_t region) const;
    /// The call that makes the region's kiln_origin.
    std::string originText(std::uint32_t region, std::string_view base, std::string_view bytes,
                           std::string_view cell) const;
    /// A program-scope variable's place in the state's `statics`. With no region, their number.
    std::size_t staticSlot(std::optional<std::uint32_t> region) const;
    bool anyRegion(const Roots& roots, const std::function<bool(const RegionFacts&)>& test) const;

    /// Whether the expression is a number that the compiler can work out.
    bool isConstant(const ::clang::Expr* expression);
    /// Whether it calls anything, directly or not, that a whole work-group must call together.
    bool hasBarrier(const ::clang::Stmt* statement);

    FlatSource& source;
    const Marks& marks;
    Types types;
    const InstrumenterOptions& options;
    Facts facts;
    Draft draft;

private:
    std::uint32_t strideOf(const RegionFacts& region) const;

    std::map<const ::clang::Expr*, bool> m_constants;
    std::map<const ::clang::Stmt*, bool> m_barriers;
};

/// The function's definition, or null for a built-in.
const ::clang::FunctionDecl* definitionCalledBy(const ::clang::CallExpr* call);
std::string calleeName(const ::clang::CallExpr* call);
/// Whether a whole work-group must call the built-in together.
bool isGroupFunction(std::string_view name);

} // namespace kiln::instrument

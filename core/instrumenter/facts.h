#pragma once

#include "core/instrumenter/types.h"

#include <map>

// The program is written again and again, each time with what the earlier times found out, until nothing more is found.
// Facts only grow, so that ends.

namespace kiln::instrument {

/// The regions that a pointer may point into.
using Roots = std::set<std::uint32_t>;

struct RegionFacts
{
    const ::clang::VarDecl* variable = nullptr; ///< null for the shared virtual allocations
    bool isPointee = false; ///< the region is what the parameter points to, or its image
    AddressSpace space = AddressSpace::Global;
    bool isPointedTo = false;
    bool isWritten = false, isAtomic = false;
    bool hasRacingReads = false; ///< a read that a write may meet
    bool mayBeUnset = false;
    bool isOpaque = false; ///< code that is not followed may write it
    std::uint64_t granule = 64; ///< every write covers whole multiples of so many bytes

    bool operator==(const RegionFacts&) const = default;
};

/// Of a variable, a parameter or a function's result.
struct ValueFacts
{
    Roots roots;
    bool mayBeUnset = false;
    bool isVarying = false; ///< the work-items of a group may have different values
    bool isInMemory = false; ///< it is a region, since it has parts or its address is taken

    bool operator==(const ValueFacts&) const = default;
};

/// A branch, a loop, or with `isBody` the body of a loop or a function: what a jump can leave or aim at.
struct Scope
{
    const ::clang::Stmt* statement = nullptr;
    bool isBody = false;

    auto operator<=>(const Scope&) const = default;
};

struct ScopeFacts
{
    bool isSplit = false; ///< a group's work-items may take different ways through it
    bool isMeeting = false; ///< a vote may find them apart, and they are together again at its end
    std::set<Scope> varyingExits; ///< the targets of the jumps that only some of them take out of it

    bool operator==(const ScopeFacts&) const = default;
};

struct FunctionFacts
{
    bool mayRunApart = false;
    bool touchesLocalMemory = false;
    std::set<const ::clang::VarDecl*> swapped; ///< the pointers that it gives to a compare-and-swap

    bool operator==(const FunctionFacts&) const = default;
};

struct Facts
{
    std::vector<RegionFacts> regions;
    std::map<const ::clang::Decl*, ValueFacts> values;
    std::map<Scope, ScopeFacts> scopes;
    std::map<const ::clang::FunctionDecl*, FunctionFacts> functions;
    std::set<const ::clang::FunctionDecl*> helpers; ///< the definitions of the functions that are called
    std::set<const ::clang::Expr*> racingReads; ///< of local memory
    std::set<std::optional<AddressSpace>> searchedSpaces; ///< of the pointers whose origin is looked up by address
    bool hasClock = false, hasVotes = false, hasCopies = false, hasSubGroupBarriers = false;
    bool hasAtomics = false, hasFences = false, hasWarpBarriers = false;

    bool synchronises() const { return hasAtomics && hasFences; }
    bool operator==(const Facts&) const = default;
};

} // namespace kiln::instrument

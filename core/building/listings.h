#pragma once

#include "core/building/instrumenting.h"
#include "core/formats/line_tables.h"

namespace kiln {

/// One readable form of a program's binary.
struct Listing
{
    std::string title; ///< "PTX", "LLVM IR", "Assembly"
    TracedCode code{};
    std::string problem{}; ///< why there is no text
    std::string comment = ";"; ///< what a comment starts with

    /// The offset of the line where a kernel's code starts, or npos.
    std::size_t startOf(const std::string& kernel) const;
    /// The rows, counted from 0, of the instructions that come from a line of the source.
    std::vector<std::size_t> rowsFrom(const std::string& file, int line) const;
};

/// Returns at least one listing. It throws an Error only when it is stopped.
std::vector<Listing> listingsOf(std::string_view binary, const std::stop_token& stop);
/// Returns only the LLVM IR listing.
Listing intermediateCodeOf(std::string_view binary, const std::stop_token& stop);

/// The listings of a program, from a build with a line table if the driver has such. Their files are the user's.
std::vector<Listing> tracedListingsOf(const Target& target, const BuiltProgram& program, const Control& control);

/// What Clang makes of a program for a GPU of AMD's.
struct AmdListing
{
    Listing listing;
    std::map<std::string, KernelResources> resources; ///< by kernel
};

/// It throws an Error only when it is stopped.
AmdListing amdListingOf(Instrumenter& instrumenter, const BuiltProgram& program, const Control& control);

} // namespace kiln

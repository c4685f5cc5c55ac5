#pragma once

#include <stop_token>
#include <string>
#include <vector>

namespace kiln {

/// One readable form of a program's binary.
struct Listing
{
    std::string title; ///< "PTX", "LLVM IR", "Assembly"
    std::string text;
    std::string problem; ///< why there is no text
    std::string comment = ";"; ///< what a comment starts with

    /// The offset of the line where a kernel's code starts, or npos.
    std::size_t startOf(const std::string& kernel) const;
};

/// Returns at least one listing. It throws an Error only when it is stopped.
std::vector<Listing> listingsOf(std::string_view binary, const std::stop_token& stop);
/// Returns only the LLVM IR listing.
Listing intermediateCodeOf(std::string_view binary, const std::stop_token& stop);

} // namespace kiln

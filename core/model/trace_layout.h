#pragma once

#include "core/model/types.h"

#include <span>

// What the instrumenter tells the debugger and the probes about a program.

namespace kiln {

/// OpenCL C that the user wants evaluated before a line runs, or with no line before every statement.
struct SourceExpression
{
    std::string text;
    std::string file{};
    int line = 0;

    bool operator==(const SourceExpression&) const = default;
};

/// A variable or a watch, and its place in the mirror: the block of bytes that stands for a work-item's variables.
struct TracedValue
{
    std::string name;
    Type type{};
    std::uint32_t slot = 0, bytes = 0; ///< A large value has only its first bytes there.
    std::optional<std::uint32_t> flag{}; ///< the slot of a byte that is 0 while there is no value
    std::uint64_t pointeeBytes = 0; ///< If not 0, the slot holds a region's number and an offset, as two longs.
    std::uint32_t firstToken = 0, endToken = 0; ///< of a variable's scope
    bool isHeld = false; ///< It is no array or struct, and its address is not taken.
    std::string error{}; ///< why a watch has no value at a site
};

/// A place where a work-item can stop: before a statement or a loop's test, or at a function's end.
struct TraceSite
{
    std::string function, file;
    int line = 0, lastLine = 0, functionLine = 0;
    bool isLoopTest = false;
    std::uint32_t token = 0;
    std::vector<std::uint32_t> watches{}; ///< positions in TraceLayout::watches, for each expression with no line
};

/// A kernel's pointer parameter, or a local or constant array.
struct TracedMemory
{
    std::string kernel;
    std::uint32_t region = 0;
    Type element;
};

/// What became of an expression that has a line.
struct PlacedExpression
{
    int line = 0; ///< where it is evaluated; 0 if nowhere
    Type type{};
    std::vector<std::string> kernels{}; ///< that can come to that line
    std::string error{};
};

struct TraceLayout
{
    static constexpr std::uint32_t mostFrames = 64;

    std::vector<TraceSite> sites;
    std::vector<TracedValue> variables, watches;
    std::vector<TracedMemory> memories;
    std::vector<PlacedExpression> expressions; ///< for each of InstrumenterOptions::expressions
    std::uint32_t mirrorBytes = mostFrames * 4; ///< It begins with each frame's site.
    bool hasAtomics = false;
};

/// The line at which a breakpoint on `line` stops: the start of its statement, or else the next with code. 0 if none.
int lineWithCode(std::span<const TraceSite> sites, std::string_view file, int line);

} // namespace kiln

#pragma once

#include <cstddef>
#include <cstdint>

/// What Kiln refuses, so that no input can exhaust the machine. docs/limits.md describes each.
namespace kiln::limits {

constexpr std::size_t MiB = std::size_t{1} << 20;

constexpr std::size_t sourceBytes = 16 * MiB; ///< one program: its sources and headers together
constexpr std::size_t binaryBytes = 64 * MiB; ///< a SPIR-V module or a device binary
constexpr std::size_t workspaceBytes = 64 * MiB;
constexpr std::uint64_t captureBytes = std::uint64_t{4096} * MiB; ///< the default budget of a recording
constexpr std::size_t outputBytes = 16 * MiB; ///< printf output of one run
constexpr std::size_t expressionBytes = 4096;
constexpr std::size_t components = 1 << 17; ///< numbers in one struct
constexpr int nesting = 64;
constexpr std::uint64_t commands = 10'000'000;
constexpr std::uint64_t heldCommands = 100'000; ///< queued while a user event is awaited
constexpr std::size_t findings = 200; ///< causes in one pass of Check
constexpr std::size_t variants = 64;
constexpr std::size_t sizes = 1000;
constexpr std::size_t tunedValues = 10'000; ///< of one param

} // namespace kiln::limits

#pragma once

#include "core/model/program.h"

#include <set>

namespace kiln {

/// The prefix for a CUDA name that OpenCL reserves. Kernels and parameters are shown without it.
constexpr std::string_view renamedPrefix = "_cu_";
/// Begins the name of a union that stands for its first field's type, in a parameter that must be aligned further.
constexpr std::string_view alignedPrefix = "_cu_aligned_";
/// Begins the name of each helper function that comes from the toolkit or the standard library.
constexpr std::string_view libraryPrefix = "_kiln_";
/// A kernel's name in OpenCL C. It differs only for one such as "scan<T, 256>", which withoutRenaming() gives back.
std::string kernelIdentifier(std::string_view name);
std::string withoutRenaming(std::string_view name);
/// The number or pair of numbers that a struct of this name stands for, if it is one of CUDA's 16-bit floats.
std::optional<Type> narrowFloatNamed(std::string_view structName);

constexpr std::uint64_t warpWidth = 32, largestBlock = 1024;

/// The instrumenter defines this macro as 1.
constexpr std::string_view instrumentedMacro = "KILN_IS_INSTRUMENTED";

/// Check defines this macro as 1. A translation then keeps the divergent barriers and the races that CUDA's hardware
/// would tolerate.
constexpr std::string_view checkedMacro = "KILN_IS_CHECKED";
void defineCheckedMacro(ProgramSource& program);
bool isChecked(const ProgramSource& program);
/// The label before the only barrier of a translated kernel that runs in rounds. All threads reach that barrier.
constexpr std::string_view meetingLabel = "kiln_meet";

/// Constants of 0 that tell Check what a translation's barriers stand for. A barrier with the first among its flags
/// orders only the threads of each warp. A fence with the second is where a kernel in rounds passes a __syncthreads().
constexpr std::string_view warpBarrierFlag = "kiln_warp_only", blockBarrierFlag = "kiln_whole_block";
/// The local variable through which the threads of a kernel in rounds agree on who goes on.
constexpr std::string_view rankSlots = "kiln_slots";

/// In a rewritten kernel, one statement can become several. There each of the user's follows this string, cast to void.
constexpr std::string_view statementMark = R"("next statement")";

/// Whether any of its sources is CUDA by its name, or is a host program with a __global__ kernel, which makes all of
/// them CUDA.
bool isCuda(const ProgramSource& program);

struct TranslatedKernel
{
    std::string name;
    Shape block; ///< see KernelUsage
    Warps warps = Warps::Any;
    std::vector<std::string> unnormalizedSamplers{};
};

struct RefusedKernel
{
    std::string name;
    Diagnostic cause;
    bool isMistake = false; ///< a compile error, and not a part of CUDA that OpenCL or Kiln lacks
    bool needsDoubles = false; ///< the cause is that the device has none
};

/// A CUDA program in OpenCL C.
struct Translation
{
    std::string text; ///< with #line directives; empty if an error concerns the whole program
    std::vector<Diagnostic> diagnostics; ///< their columns count bytes
    std::vector<std::string> headers; ///< the user's files that were included
    std::set<std::string> zeroed{}; ///< the variables that became parameters, and that CUDA would start at 0
    std::vector<TranslatedKernel> kernels{};
    std::vector<RefusedKernel> refused{};
};

/// Returns the program with its translation as its only source, under a virtual path beside the user's last source.
ProgramSource withTranslation(ProgramSource program, std::string text);
bool isTranslation(std::string_view path);
/// Null for a program that was OpenCL all along.
const SourceFile* translationIn(const ProgramSource& program);

/// Moves a place in a translation to the CUDA line that it came from. Not every driver heeds #line.
void traceToCuda(const SourceFile& translation, std::string& file, int& line);
/// Returns the translation without its #line directives, for people to read.
std::string readableTranslation(std::string_view text);

} // namespace kiln

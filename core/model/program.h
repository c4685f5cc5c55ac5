#pragma once

#include "core/model/diagnostic.h"
#include "core/model/repairs.h"
#include "core/model/signature.h"

#include <algorithm>
#include <map>

namespace kiln {

struct SourceFile
{
    std::string path; ///< absolute, on the user's machine
    std::string text;

    bool operator==(const SourceFile&) const = default;
};

/// The name that messages give to a program's defines and typedefs.
constexpr std::string_view preludeName = "<defines>";

/// An instance of a CUDA kernel template that a launch asks for.
struct KernelInstance
{
    std::string name; ///< as the launch has it: "scan<T, BLOCK>"
    std::string text; ///< with the params' values: "scan<float, 256>"

    std::string templateName() const { return name.substr(0, name.find_first_of("< ")); }
    bool operator==(const KernelInstance&) const = default;
};

/// Everything that a compiler needs, by content rather than by path, so that it works remotely and sees unsaved edits.
struct ProgramSource
{
    std::string prelude; ///< the defines and typedefs, as source
    std::vector<std::string> sources; ///< the paths of `files` to join, in order
    std::vector<SourceFile> files; ///< the sources and their headers
    std::vector<std::string> includeFolders; ///< in search order, the sources' own first
    std::vector<std::string> options; ///< with no -I, -D or -U
    /// Maps each folder that an #include leaves by ".." to its real path if it is a symbolic link, else to itself. Also
    /// maps each extra name that links give a #pragma once header to the header's first name.
    std::map<std::string, std::string> passedFolders{};
    /// Headers that are named only in #if branches that seem inactive. A driver that opens one gets withheldError().
    std::vector<std::string> withheld{};
    /// The driver's own state of each macro that the program tests, as #undef and #define lines. Any other reader of
    /// the program puts them before the prelude, and then takes the driver's branches. The driver does not get them.
    std::string driverMacros{};
    std::vector<KernelInstance> instances{};

    const SourceFile* file(std::string_view path) const
    {
        const auto found = std::ranges::find(files, path, &SourceFile::path);
        return found == files.end() ? nullptr : &*found;
    }
    bool operator==(const ProgramSource&) const = default;
};

/// The message of the #error that stands in for the header at this index of `withheld`.
std::string withheldError(std::size_t index);

/// The input that one program of a workspace contributes to a build.
struct BuildUnit
{
    enum class Form { Source, Spirv, Binary };

    std::string name;
    Form form = Form::Source;
    ProgramSource source; ///< the other forms use only its options
    std::string code; ///< the SPIR-V module, or the driver's own binary
    Repairs repairs{}; ///< applied before the unit is sent, so a worker never gets them

    bool operator==(const BuildUnit&) const = default;
};

/// A program, followed by those that are compiled apart and linked into it.
using BuildUnits = std::vector<BuildUnit>;

/// The units' sources as if they were one program's.
ProgramSource joinedSource(const BuildUnits& units);

struct DriverBuild
{
    bool succeeded = false;
    std::vector<std::string> logs; ///< with the user's paths: one for each unit reached, then the linker's
    std::vector<KernelInfo> kernels; ///< parameters are of Unknown kind where the driver gives no argument info
};

struct SourceReading
{
    std::vector<KernelInfo> kernels;
    std::vector<NamedType> types;
    std::vector<std::string> headers; ///< the user's files that it included
    std::vector<Repair> repairs{};
    bool hasErrors = false;
    std::uint64_t declarations = 0; ///< a hash of the text outside function bodies
};

} // namespace kiln

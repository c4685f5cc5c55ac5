#pragma once

#include "core/model/diagnostic.h"
#include "core/model/signature.h"

#include <algorithm>

namespace kiln {

struct SourceFile
{
    std::string path; ///< absolute, on the user's machine
    std::string text;

    bool operator==(const SourceFile&) const = default;
};

/// The name that messages give to a program's defines and typedefs.
constexpr std::string_view preludeName = "<defines>";

/// All that a compiler needs, as content, so that it can run on another machine and sees unsaved edits.
struct ProgramSource
{
    std::string prelude; ///< the defines and typedefs, as source
    std::vector<std::string> sources; ///< the paths of `files` to join, in order
    std::vector<SourceFile> files; ///< the sources and every header that they may include
    std::vector<std::string> includeFolders; ///< in search order, the sources' own first
    std::vector<std::string> options; ///< with no -I or -D

    const SourceFile* file(std::string_view path) const
    {
        const auto found = std::ranges::find(files, path, &SourceFile::path);
        return found == files.end() ? nullptr : &*found;
    }
    bool operator==(const ProgramSource&) const = default;
};

/// A driver's answer to a build.
struct DriverBuild
{
    bool succeeded = false;
    std::string log; ///< with the user's paths
    std::vector<KernelInfo> kernels; ///< parameters are of Unknown kind where the driver gives no argument info
};

/// libclang's reading of a program.
struct SourceReading
{
    std::vector<KernelInfo> kernels;
    std::vector<NamedType> types;
    std::vector<std::string> headers; ///< the user's files that it included
    bool hasErrors = false;
};

} // namespace kiln

#pragma once

#include <string_view>
#include <vector>

// These functions examine the binary that clGetProgramInfo returns.

namespace kiln {

enum class BinaryKind { Unknown, Ptx, Pocl, Bitcode };

BinaryKind binaryKind(std::string_view code);

/// The name of the only platform that accepts this kind of binary; empty if several may.
std::string_view platformOf(BinaryKind kind);

/// A file from PoCL's cache, which PoCL packs into a binary.
struct PackedFile
{
    std::string_view path; ///< "/program.bc", "/blur/0-0-0/blur.so"
    std::string_view content;
    bool isWhole = true;
};

/// The bitcode and the shared objects in a binary of PoCL's.
std::vector<PackedFile> packedFiles(std::string_view code);

} // namespace kiln

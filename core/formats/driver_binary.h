#pragma once

#include <string_view>
#include <vector>

// What can be told from the bytes that clGetProgramInfo gives.

namespace kiln {

enum class BinaryKind { Unknown, Ptx, Pocl, Bitcode };

BinaryKind binaryKind(std::string_view code);

/// The name of the one platform that takes this kind; empty if there may be several.
std::string_view platformOf(BinaryKind kind);

/// One of the files of its cache that PoCL packs into a binary.
struct PackedFile
{
    std::string_view path; ///< "/program.bc", "/blur/0-0-0/blur.so"
    std::string_view content;
    bool isWhole = true;
};

/// The bitcode and the shared objects in a binary of PoCL's.
std::vector<PackedFile> packedFiles(std::string_view code);

} // namespace kiln

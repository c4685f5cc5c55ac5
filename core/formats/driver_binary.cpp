#include "core/formats/driver_binary.h"

#include <cstdint>
#include <cstring>

namespace kiln {
namespace {

constexpr std::string_view bitcodeMagic = "BC\xc0\xde";
constexpr std::string_view elfMagic = "\177ELF";
constexpr std::size_t lengthBytes = 4;

std::uint32_t lengthBefore(std::string_view code, std::size_t at)
{
    std::uint32_t length = 0;
    std::memcpy(&length, code.data() + at - lengthBytes, lengthBytes);
    return length;
}

/// The path that ends at `end` and follows its own length; empty if there is none.
std::string_view pathEndingAt(std::string_view code, std::size_t end)
{
    constexpr std::size_t longestPath = 1024;
    for (std::size_t length = 1; length <= longestPath && length + lengthBytes <= end; ++length) {
        if (code[end - length] == '/' && lengthBefore(code, end - length) == length)
            return code.substr(end - length, length);
    }
    return {};
}

} // namespace

BinaryKind binaryKind(std::string_view code)
{
    if (code.starts_with("poclbin"))
        return BinaryKind::Pocl;
    if (code.starts_with(bitcodeMagic))
        return BinaryKind::Bitcode;
    const std::string_view head = code.substr(0, 4096);
    const bool isPtx = head.find(".version ") < head.find('\0') && head.find(".target sm_") != std::string_view::npos;
    return isPtx ? BinaryKind::Ptx : BinaryKind::Unknown;
}

std::string_view platformOf(BinaryKind kind)
{
    return kind == BinaryKind::Ptx ? "NVIDIA CUDA" : kind == BinaryKind::Pocl ? "Portable Computing Language" : "";
}

// The records around the files change with each version of PoCL, but a file is always its path and its content, each
// after its length.
std::vector<PackedFile> packedFiles(std::string_view code)
{
    std::vector<PackedFile> files;
    for (const std::string_view magic : {bitcodeMagic, elfMagic}) {
        for (auto at = code.find(magic, lengthBytes); at != std::string_view::npos; at = code.find(magic, at + 1)) {
            const std::uint32_t length = lengthBefore(code, at);
            if (const std::string_view path = pathEndingAt(code, at - lengthBytes); !path.empty())
                files.push_back({path, code.substr(at, length), length <= code.size() - at});
        }
    }
    return files;
}

} // namespace kiln

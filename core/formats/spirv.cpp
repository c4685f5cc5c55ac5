#include "core/formats/spirv.h"

#include "core/model/error.h"

#include <QtEndian>

namespace kiln {
namespace {

constexpr std::uint32_t spirvMagic = 0x07230203;
constexpr std::size_t wordBytes = 4;
constexpr std::size_t headerWords = 5;
constexpr std::uint32_t opCapability = 17;
constexpr std::uint32_t opFunctionEnd = 56;
constexpr std::uint32_t kernelCapability = 6;

} // namespace

bool isSpirv(std::string_view file)
{
    return file.size() >= wordBytes
        && (qFromLittleEndian<std::uint32_t>(file.data()) == spirvMagic
            || qFromBigEndian<std::uint32_t>(file.data()) == spirvMagic);
}

void checkSpirv(std::string_view file)
{
    if (!isSpirv(file))
        refuse("is not a SPIR-V module. Make one with clang -c -target spir64 -emit-llvm, and then llvm-spirv.");
    const bool isLittle = qFromLittleEndian<std::uint32_t>(file.data()) == spirvMagic;
    const auto word = [&](std::size_t index) {
        const char* bytes = file.data() + index * wordBytes;
        return isLittle ? qFromLittleEndian<std::uint32_t>(bytes) : qFromBigEndian<std::uint32_t>(bytes);
    };
    const std::size_t words = file.size() / wordBytes;
    bool isForKernels = false;
    bool hasFunction = false;
    std::size_t at = headerWords;
    while (at < words && word(at) >> 16 != 0) {
        const std::uint32_t operation = word(at) & 0xffff;
        isForKernels =
            isForKernels || (operation == opCapability && at + 1 < words && word(at + 1) == kernelCapability);
        hasFunction = hasFunction || operation == opFunctionEnd;
        at += word(at) >> 16;
    }
    if (at * wordBytes != file.size() || !hasFunction)
        refuse("is damaged: the SPIR-V module is cut short, or its instructions do not add up.");
    if (!isForKernels)
        refuse("is SPIR-V for Vulkan or OpenGL: it lacks the Kernel capability that OpenCL needs.");
}

} // namespace kiln

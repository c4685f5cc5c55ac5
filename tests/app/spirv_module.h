#pragma once

#include <array>
#include <cstdint>

namespace kiln::test {

// clang-format off
/// kernel void k(global int *out, int n, local int *s) { *s = n; *out = 3 * n; }
constexpr std::array<std::uint32_t, 69> spirvModule{
    0x7230203, 0x10000, 0x70000, 13, 0, // the header
    0x20011, 4, // OpCapability Addresses
    0x20011, 6, // OpCapability Kernel
    0x3000e, 2, 2, // OpMemoryModel Physical64 OpenCL
    0x4000f, 6, 1, 0x6b, // OpEntryPoint Kernel %k "k"
    0x40015, 2, 32, 0, // %uint = OpTypeInt 32 0
    0x4002b, 2, 3, 3, // %three = OpConstant %uint 3
    0x20013, 4, // %void = OpTypeVoid
    0x40020, 5, 5, 2, // %g = OpTypePointer CrossWorkgroup %uint
    0x40020, 6, 4, 2, // %l = OpTypePointer Workgroup %uint
    0x60021, 7, 4, 5, 2, 6, // %f = OpTypeFunction %void %g %uint %l
    0x50036, 4, 1, 0, 7, // %k = OpFunction %void None %f
    0x30037, 5, 8, // %out = OpFunctionParameter %g
    0x30037, 2, 9, // %n = OpFunctionParameter %uint
    0x30037, 6, 10, // %s = OpFunctionParameter %l
    0x200f8, 11, // %b = OpLabel
    0x3003e, 10, 9, // OpStore %s %n
    0x50084, 2, 12, 9, 3, // %p = OpIMul %uint %n %three
    0x3003e, 8, 12, // OpStore %out %p
    0x100fd, // OpReturn
    0x10038, // OpFunctionEnd
};
// clang-format on

} // namespace kiln::test

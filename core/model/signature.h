#pragma once

#include "core/model/types.h"

#include <array>

namespace kiln {

enum class AddressSpace { Private, Global, Local, Constant };

constexpr std::string_view spaceName(AddressSpace space)
{
    constexpr std::array<std::string_view, 4> names{"private", "global", "local", "constant"};
    return names.at(static_cast<std::size_t>(space));
}

struct Parameter
{
    enum class Kind { Unknown, Value, Pointer, Image, Sampler };
    enum class Pixels { Unknown, Float, Int, UInt }; ///< read_imagef, read_imagei, read_imageui and their kin

    std::string name;
    std::string spelling; ///< the type as the source has it, without qualifiers: "real*"
    Kind kind = Kind::Unknown;
    AddressSpace space = AddressSpace::Private;
    bool readOnly = false;
    Type type; ///< of the value, or of what the pointer points to; for an image only the name, such as "image2d_t"

    /// For a pointer, upper bounds of the indices that the kernel was seen to use: expressions over the global size
    /// (g0, g1, g2), the local size (l0, l1, l2) and the arguments by position (a0, a1, …). Only for guessing.
    std::vector<std::string> reach;

    Pixels pixels = Pixels::Unknown; ///< for an image, as the kernel was seen to use it

    bool isOnlyAssigned = false; ///< the kernel never reads what it points to
    bool isOnlyRead = false; ///< the kernel never writes through it, even if it is not const
    bool startsAtZero = false; ///< it replaces a CUDA variable that starts at 0; only for guessing

    bool isBuffer() const { return kind == Kind::Pointer && space != AddressSpace::Local; }
    bool isLocal() const { return kind == Kind::Pointer && space == AddressSpace::Local; }
    bool operator==(const Parameter&) const = default;
};

/// How a kernel from CUDA forms its warps, which limits its work-groups.
enum class Warps : std::uint8_t {
    Any,
    InMemory, ///< A group has at most 1024 work-items.
    InSubGroups, ///< A group is also one row, or has rows of whole warps.
};

/// What a kernel's body shows about how it is meant to be launched.
struct KernelUsage
{
    std::size_t dimensions = 0; ///< 0 when it asks for no work-item id
    bool usesGroups = false;
    Shape localArray; ///< the extents of its first __local array
    std::uint64_t localBytes = 0; ///< of all its __local variables, as they are declared
    Shape block{}; ///< the local size that a CUDA source launches it with
    Warps warps = Warps::Any;
    /// The samplers of layered CUDA textures, on a driver that reads the wrong layer with normalized coordinates.
    std::vector<std::string> unnormalizedSamplers{};

    bool operator==(const KernelUsage&) const = default;
};

/// What the driver says of a built kernel.
struct KernelResources
{
    std::uint64_t groupSize = 0;
    std::uint64_t groupMultiple = 0;
    std::uint64_t localBytes = 0; ///< without its __local arguments
    std::uint64_t privateBytes = 0;
    std::optional<std::uint64_t> registers, stackBytes, spillStoreBytes, spillLoadBytes; ///< where its log tells
    bool omitsLocalVariables = false; ///< so localBytes must be taken from the source
    std::optional<std::uint64_t> wavesPerSimd{}; ///< the occupancy that AMD's compiler expects

    bool operator==(const KernelResources&) const = default;
};

struct KernelInfo
{
    std::string name;
    std::vector<Parameter> parameters;
    Shape requiredGroup; ///< reqd_work_group_size, dimension 0 first; empty when there is none
    KernelUsage usage;
    std::optional<KernelResources> resources; ///< once a driver has built it
    std::string file;
    int line = 0;

    bool operator==(const KernelInfo&) const = default;
};

/// A type that a program declares, under the name that it gives it.
struct NamedType
{
    std::string name;
    Type type;

    bool operator==(const NamedType&) const = default;
};

/// The kernels and types that a program offers to a launch.
struct ProgramInfo
{
    std::string name;
    std::vector<KernelInfo> kernels;
    std::vector<NamedType> types;
    std::uint64_t declarations = 0; ///< a hash of all that can change a type's layout

    bool operator==(const ProgramInfo&) const = default;
};

/// A parameter as a declaration shows it, without its name: "global const float*".
inline std::string declaredType(const Parameter& parameter)
{
    if (parameter.kind != Parameter::Kind::Pointer)
        return parameter.spelling;
    const bool isConst = parameter.readOnly && parameter.space != AddressSpace::Constant;
    return std::string(spaceName(parameter.space)).append(isConst ? " const " : " ").append(parameter.spelling);
}

} // namespace kiln

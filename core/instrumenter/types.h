#pragma once

#include "core/instrumenter/flat_source.h"

#include <set>

namespace kiln::instrument {

using ::clang::QualType;

/// How a value's mask of unset parts maps to its bytes: a bit for each `step` bytes.
struct MaskShape
{
    std::uint64_t bytes = 0, step = 1;
    std::uint32_t fields = 0; ///< the bits that are not padding

    /// 0 for a value that is too large to follow.
    std::uint64_t count() const { return bytes / step <= 32 ? bytes / step : 0; }
};

/// Names and measures types as an OpenCL C 1.2 compiler must be given them.
class Types
{
public:
    explicit Types(FlatSource& source)
        : m_source(source)
    {
    }

    /// Declares a value of the type, without the type's own qualifiers. With no name, it is the type's name.
    std::string declare(QualType type, const std::string& name = {});
    /// An initialiser that makes it 0. Empty for a type that cannot have one.
    std::string zero(QualType type);
    /// "int4" for float4: the signed integers of the same size.
    std::string bitsOf(QualType type) const;

    /// As the debugger shows it. A pointer is its address.
    Type describe(QualType type) const;

    std::uint64_t sizeOf(QualType type) const;
    std::uint64_t alignmentOf(QualType type) const;
    MaskShape maskShape(QualType type) const;
    /// How many unnamed structs have been given a tag. Text that was written before the last one lacks it.
    std::size_t tagCount() const { return m_tagged.size(); }

private:
    std::string declarator(QualType type, const std::string& inner, bool isQualified);
    std::string baseName(QualType type);
    std::uint64_t smallestScalar(QualType type) const;
    std::uint32_t fieldBits(QualType type, std::uint64_t offset, std::uint64_t step) const;

    FlatSource& m_source;
    std::set<const ::clang::RecordDecl*> m_tagged;
};

/// Nothing for the generic address space.
std::optional<AddressSpace> spaceOf(QualType type);
/// A vector's element type, or the type itself.
QualType laneType(QualType type);
unsigned laneCount(QualType type);
/// Whether no variable can be made of it: an image, a sampler or a pipe.
bool isHandle(QualType type);

constexpr std::uint32_t lowBits(std::uint64_t count)
{
    return count >= 32 ? ~0U : (1U << count) - 1;
}

} // namespace kiln::instrument

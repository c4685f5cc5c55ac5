#pragma once

#include "core/model/bfloat16.h"
#include "core/model/number.h"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace kiln {

using Bytes = std::vector<std::byte>;
using Shape = std::vector<std::uint64_t>; ///< slowest axis first
using Half = _Float16;

enum class Scalar : std::uint8_t { Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double, BFloat16 };
/// OpenCL C has all but the last.
constexpr int scalarCount = static_cast<int>(Scalar::BFloat16) + 1;

/// Calls `visitor` with a zero of the scalar's C++ type.
template<typename Visitor>
decltype(auto) visitScalar(Scalar scalar, Visitor&& visitor)
{
    switch (scalar) {
    case Scalar::Char: return visitor(std::int8_t{});
    case Scalar::UChar: return visitor(std::uint8_t{});
    case Scalar::Short: return visitor(std::int16_t{});
    case Scalar::UShort: return visitor(std::uint16_t{});
    case Scalar::Int: return visitor(std::int32_t{});
    case Scalar::UInt: return visitor(std::uint32_t{});
    case Scalar::Long: return visitor(std::int64_t{});
    case Scalar::ULong: return visitor(std::uint64_t{});
    case Scalar::Half: return visitor(Half{});
    case Scalar::Float: return visitor(float{});
    case Scalar::BFloat16: return visitor(BFloat16{});
    default: return visitor(double{});
    }
}

std::string_view scalarName(Scalar scalar);
std::size_t scalarSize(Scalar scalar);
constexpr bool isFloating(Scalar scalar)
{
    return scalar >= Scalar::Half;
}

/// Writes a number as a scalar. One that does not fit is an Error, never wrapped.
void storeScalar(Scalar scalar, const Number& value, std::byte* to);
Number loadScalar(Scalar scalar, const std::byte* from);
/// The shortest text that reads back as the same scalar.
std::string formatScalar(Scalar scalar, const std::byte* from);

/// The NaN that stands for a work-item which gave a probe no value. The scalar must be floating.
Bytes absentNumber(Scalar scalar);

/// One number inside an element, such as a vector's lane or a struct's field.
struct Component
{
    std::string name; ///< "x", "s4", "pos.x", "weights[3]"; empty for a scalar
    std::size_t offset = 0;
    Scalar scalar = Scalar::Float;

    bool operator==(const Component&) const = default;
};

struct Enumerator
{
    std::string name;
    std::int64_t value = 0;

    bool operator==(const Enumerator&) const = default;
};

struct Member;

struct Type
{
    enum class Kind : std::uint8_t { Numbers, Struct, Union, Array }; ///< Numbers is a scalar or a vector

    std::string name; ///< a scalar's or vector's with typedefs resolved; otherwise as the source has it
    std::size_t size = 0; ///< 0 when unknown
    /// Its numbers, flattened: generating, comparing and showing data all walk these and skip the padding. A union has
    /// those of its first largest member. Empty for a type that Kiln cannot look into.
    std::vector<Component> components;
    Kind kind = Kind::Numbers;
    std::vector<Member> members; ///< an array has one, without a name, for its items
    std::vector<Enumerator> enumerators; ///< of an enum

    bool isOpaque() const { return components.empty(); }
    bool isAggregate() const { return kind != Kind::Numbers; }
    std::size_t length() const; ///< of an array
    bool operator==(const Type& other) const;
};

struct Member
{
    std::string name; ///< empty for an anonymous struct or union, whose own members count as the outer type's
    std::size_t offset = 0;
    Type type;

    bool operator==(const Member&) const = default;
};

/// A struct, union or array. It is opaque if a member is, or if it has more numbers than limits::components.
Type aggregateType(Type::Kind kind, std::string name, std::size_t size, std::vector<Member> members);
/// Whether the two have the same numbers in the same places, whatever they are called.
bool sameLayout(const Type& first, const Type& second);

Type vectorType(Scalar scalar, std::size_t lanes = 1);
/// "y" in a vector of up to 4 lanes, "s1" in a longer one.
std::string laneName(std::size_t lane, std::size_t lanes);
/// An OpenCL C scalar or vector type by name, such as "float4" or "unsigned int".
std::optional<Type> builtinType(std::string_view name);
std::vector<std::string> builtinTypeNames();

std::string formatElement(const Type& type, const std::byte* from); ///< 1.5, (1, 2), {id: 7, pos: (1, 2)}
std::string formatShape(const Shape& shape); ///< 480 × 640
/// The product of the axes. An Error when it passes 63 bits.
std::uint64_t elementCount(const Shape& shape);

} // namespace kiln

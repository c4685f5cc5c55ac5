#pragma once

#include "core/model/device.h"
#include "core/opencl/api.h"

#include <functional>
#include <span>

// clang-format off
#define KILN_NAME(value) NamedValue{static_cast<cl_ulong>(value), #value}
#define KILN_ROW(query, ...) PropertyRow{query, #query, __VA_ARGS__}
// clang-format on

namespace kiln::cl {

struct NamedValue
{
    cl_ulong value;
    std::string_view name;
};

/// How a property's bytes are read and shown.
struct Format
{
    enum class Kind {
        Text,
        Words, ///< a text that is a list
        Flag,
        Count,
        Bytes,
        Hex,
        Version,
        Versioned, ///< cl_name_version[]
        Extent,
        Numbers,
        Choice,
        Choices,
        Bits,
        Uuid,
        PciAddress,
        AmdTopology,
        QueueFamilies,
    };

    Kind kind;
    std::string_view unit{}; ///< after a Count
    std::span<const NamedValue> names{};
    std::size_t width = sizeof(std::size_t); ///< of a list's items
    cl_ulong undefinedBits = 0; ///< those that a driver may set, and that mean nothing
};

namespace formats {

using Kind = Format::Kind;

constexpr Format text{Kind::Text}, words{Kind::Words}, flag{Kind::Flag}, count{Kind::Count}, bytes{Kind::Bytes},
    hex{Kind::Hex}, version{Kind::Version}, versioned{Kind::Versioned}, extent{Kind::Extent}, sizes{Kind::Numbers},
    uints{Kind::Numbers, {}, {}, sizeof(cl_uint)}, uuid{Kind::Uuid};

constexpr Format in(std::string_view unit)
{
    return {Kind::Count, unit};
}

constexpr Format bits(std::span<const NamedValue> names)
{
    return {Kind::Bits, {}, names};
}

constexpr Format choice(std::span<const NamedValue> names)
{
    return {Kind::Choice, {}, names};
}

constexpr Format choices(std::span<const NamedValue> names, std::size_t width = sizeof(cl_uint))
{
    return {Kind::Choices, {}, names, width};
}

} // namespace formats

/// The conditions under which a property may be queried.
struct Need
{
    int since = 100; ///< 120 for OpenCL 1.2
    std::string_view all{}; ///< required extensions, "images" and "gpu", separated by spaces
    int before = 1000;
};

constexpr Need v11{110}, v12{120}, v20{200}, v21{210}, v22{220}, v30{300};

/// A name may have several rows, and the first that applies counts.
struct PropertyRow
{
    cl_uint query;
    std::string_view name;
    std::string_view label;
    Format format;
    std::string_view meaning;
    Need need{};
};

struct PropertyGroup
{
    std::string_view title;
    std::span<const PropertyRow> rows;
};

/// The version and extensions that decide which rows apply.
struct Capabilities
{
    int version = 100;
    std::vector<std::string> names{};
};

using Query = std::function<Bytes(cl_uint)>;

/// Appends the rows that apply. A query that fails affects only its own row.
void readProperties(const PropertyGroup& group, const Capabilities& capabilities, const Query& query,
                    std::vector<Property>& properties);

} // namespace kiln::cl

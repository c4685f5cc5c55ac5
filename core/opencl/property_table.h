#pragma once

#include "core/opencl/api.h"

#include <span>

namespace kiln::cl {

/// How a property's bytes are read and shown.
enum class Format { Text, Flag, Count, Counts, ByteCount, Choice, Bits };

struct NamedValue
{
    cl_ulong value;
    std::string_view name;
};

struct PropertyRow
{
    cl_uint query;
    std::string_view name;
    std::string_view label;
    Format format;
    std::string_view unit{}; ///< after a Count
    std::span<const NamedValue> names{}; ///< for Choice and Bits
};

struct PropertyGroup
{
    std::string_view title;
    std::span<const PropertyRow> rows;
    int sinceVersion = 100;
    std::string_view extension{}; ///< needed, if not empty
};

std::span<const PropertyGroup> devicePropertyTable();
PropertyGroup platformPropertyTable();

} // namespace kiln::cl

#pragma once

#include "core/model/results.h"

// The queries that viewers make about a finished run's buffers. The worker answers without moving the data, and every
// answer is small however large the buffer is. A `component` is an index into the source's Type::components.

namespace kiln {

/// What a buffer is compared with. It has the buffer's layout.
struct Reference
{
    enum class Kind : std::uint8_t { Initial, PreviousRun, Check, Buffer, OtherDevice };

    Kind kind = Kind::Initial;
    std::uint32_t check = 0; ///< for Check: its position in RunResult::checks
    std::string buffer; ///< for Buffer: one with the same number of elements, and of components in each
    Tolerance tolerance{}; ///< for OtherDevice

    bool operator==(const Reference&) const = default;
};

/// The key of the array that stands for Reference::Kind::OtherDevice.
inline std::string otherDeviceKey(const std::string& buffer)
{
    return "other device: " + buffer;
}

/// The elements that a query is about.
struct DataSource
{
    enum class Part : std::uint8_t {
        Contents,
        Reference,
        /// Contents minus reference, a double for each component: 0 where the two are equal or both NaN, and NaN where
        /// just one is NaN.
        Difference,
    };

    std::string buffer;
    Part part = Part::Contents;
    Reference reference; ///< unused for Contents
    std::optional<Type> as; ///< reads the same bytes as another type; not for Difference

    bool operator==(const DataSource&) const = default;
};

/// The layout that a source shows a buffer in. Under another type, the fastest axis changes its length if its bytes
/// divide; otherwise the shape is flat, and bytes left over at the end are left out.
BufferLayout layoutOf(const DataSource& source, const BufferLayout& buffer);

/// Identifies one component of one element.
struct Position
{
    std::uint64_t element = 0;
    std::uint32_t component = 0;

    bool operator==(const Position&) const = default;
};

namespace query {

struct Elements
{
    struct Answer
    {
        Bytes bytes; ///< fewer than requested at the buffer's end
    };

    DataSource source;
    std::uint64_t first = 0, count = 0;
};

struct Summary
{
    using Answer = Statistics;

    DataSource source;
    std::optional<std::uint32_t> component; ///< absent for all
};

/// A scaled-down rectangle of one plane, which is `width` elements wide and `height` high, from element `first` on.
struct Tile
{
    struct Answer
    {
        std::uint32_t columns = 0, rows = 0; ///< fewer than were asked for at the plane's edges
        /// By row, column and the query's components. Each is NaN if its block has any NaN, else an infinity if it has
        /// one, else the block's mean; with `extremes`, its number that is farthest from zero.
        std::vector<double> values;
    };

    DataSource source;
    std::uint64_t first = 0, width = 0, height = 0;
    std::uint64_t x = 0, y = 0; ///< of the rectangle's corner, in elements
    std::uint64_t step = 1; ///< each value stands for a block of step × step elements
    std::uint32_t columns = 0, rows = 0; ///< of values
    std::vector<std::uint32_t> components;
    bool extremes = false; ///< so that one wrong element still shows in a difference
};

/// A line's outline: a bucket for each `step` elements from `first` on.
struct Envelope
{
    struct Bucket
    {
        double min = 0, max = 0; ///< of its finite numbers; NaN if it has none
        std::uint64_t nan = 0, infinite = 0;
    };
    struct Answer
    {
        std::vector<Bucket> buckets; ///< fewer than requested at the buffer's end
    };

    DataSource source;
    std::uint32_t component = 0;
    std::uint64_t first = 0, step = 1;
    std::uint32_t buckets = 0;
};

/// Equal bins from `low` to `high`, which the last bin includes. NaN and infinities are not counted.
struct Histogram
{
    struct Answer
    {
        std::vector<std::uint64_t> counts;
        std::uint64_t below = 0, above = 0;
    };

    DataSource source;
    std::optional<std::uint32_t> component; ///< absent for all
    double low = 0, high = 1;
    std::uint32_t bins = 0;
};

/// Counts the points in each cell of a grid, so that no outlier is lost. The shorter source sets the number of points.
struct Scatter
{
    struct Axis
    {
        DataSource source;
        std::uint32_t component = 0;
        double low = 0, high = 1; ///< both included
        std::uint32_t cells = 0;
    };
    struct Answer
    {
        std::vector<std::uint32_t> counts; ///< by y and then x, each from `low` up; they saturate
    };

    Axis x, y;
};

/// Finds the nearest number that meets a condition, starting at `from` and wrapping around the end once.
struct Find
{
    struct Answer
    {
        std::optional<Position> found;
    };

    DataSource source;
    /// From parseCondition(); absent for the next difference from the source's reference, as Comparison counts them.
    std::optional<Expression> condition;
    Position from;
    bool backwards = false;
};

/// An expression over the number `v` and its element's `i`, `x`, `y` and `z`. "> 3" is short for "v > 3", a lone
/// number for "v == number", and "nan" and "inf" find those. An Error if it is none of these.
Expression parseCondition(std::string_view text, const Scope& params);

/// A buffer against a reference: within the tolerance of a check or of another device, and otherwise exactly.
struct Comparison
{
    /// The largest of one kind of error among numbers that are finite on both sides, tolerated or not.
    struct Largest
    {
        double error = 0;
        Position at;
    };
    struct Answer
    {
        std::uint64_t mismatches = 0; ///< in elements
        std::uint64_t notFinite = 0; ///< the mismatches where one side is NaN or infinite
        std::optional<Position> first;
        Largest absolute, relative, ulp; ///< relative to the reference; an integer's ULP is 1
    };

    std::string buffer;
    Reference reference;
};

} // namespace query
} // namespace kiln

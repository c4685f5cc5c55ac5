#pragma once

#include "core/model/expression.h"
#include "core/model/types.h"

#include <algorithm>
#include <variant>

// A run, resolved and validated: names have become positions and params have become values. Only loop counters and
// element indices are still variables, so a plan stays small however many commands it stands for.

namespace kiln {

/// Makes any part of a buffer's contents, on demand.
struct Generator
{
    struct Pattern ///< whole elements, repeated
    {
        Bytes elements;
    };
    struct Formula ///< over i, x, y, z
    {
        std::vector<Expression> components; ///< one for all, or one for each
    };
    struct Random
    {
        Number low, high;
        std::uint64_t seed = 0;
    };
    struct Array ///< a file's numbers, which are sent to the worker under `key`
    {
        std::string key;
        std::optional<Scalar> scalar; ///< absent for raw bytes in the buffer's own layout
        bool bigEndian = false;
        Shape fortranShape; ///< the file's shape, if its first axis is the fastest
    };

    std::variant<Pattern, Formula, Random, Array> form;
    std::string place;
};

/// What a buffer holds.
struct BufferLayout
{
    std::string name;
    Type type;
    Shape shape;

    std::uint64_t count() const { return elementCount(shape); }
    std::uint64_t bytes() const { return elementCount({count(), type.size}); }
    bool operator==(const BufferLayout&) const = default;
};

struct BufferPlan
{
    BufferLayout layout;
    Generator init;
    bool isOutput = false; ///< some kernel may write to it
};

struct ArgumentPlan
{
    struct Null
    {};
    struct Buffer
    {
        std::uint32_t index = 0;
    };
    struct Local
    {
        Expression count;
        std::size_t elementSize = 1;
    };
    struct Data
    {
        Type type;
        std::vector<Expression> components;
    };

    std::string name;
    std::variant<Null, Buffer, Local, Data> form;
};

struct LaunchPlan
{
    std::string place;
    std::string program;
    std::string kernel;
    std::vector<Expression> global, local, offset; ///< `local` and `offset` may be empty
    std::vector<ArgumentPlan> arguments;
};

struct PlanStep
{
    struct Launch
    {
        std::uint32_t index; // an initialiser here would keep the variant from default-constructing it
    };
    struct Swap
    {
        std::uint32_t first = 0, second = 0;
    };
    struct Repeat
    {
        std::string place;
        Expression count;
        std::vector<PlanStep> steps;
    };

    std::variant<Launch, Swap, Repeat> action;
};

/// Two numbers match if |actual - expected| <= absolute + relative * |expected|, or if they are within `ulp` steps.
struct Tolerance
{
    double absolute = 0;
    double relative = 0;
    std::uint64_t ulp = 0;
};

struct CheckPlan
{
    std::uint32_t buffer = 0;
    std::variant<Generator, std::uint32_t> expected; ///< or another buffer
    Tolerance tolerance;
};

struct Plan
{
    std::vector<BufferPlan> buffers;
    std::vector<LaunchPlan> launches; ///< by their number in the workspace
    std::vector<PlanStep> steps;
    std::vector<CheckPlan> checks;
};

/// A launch's sizes and values for one turn of its loops.
struct LaunchValues
{
    Shape global, local, offset; ///< dimension 0 first
    std::vector<Bytes> data; ///< by argument, for Data
    std::vector<std::uint64_t> localBytes; ///< by argument, for Local

    bool isEmpty() const { return std::ranges::count(global, 0) > 0; }
};

LaunchValues evaluateLaunch(const LaunchPlan& launch, std::span<const Number> counters);
bool dependsOnCounters(const LaunchPlan& launch);

/// The number of commands that the steps stand for. An Error as soon as it passes the limit.
std::uint64_t countCommands(const std::vector<PlanStep>& steps);

/// Receives a plan's commands in order, with the loops unrolled.
struct PlanVisitor
{
    std::function<void(std::uint32_t launch, std::span<const Number> counters)> launch;
    std::function<void(const PlanStep::Swap&)> swap;
};

void walk(const std::vector<PlanStep>& steps, const PlanVisitor& visitor);

} // namespace kiln

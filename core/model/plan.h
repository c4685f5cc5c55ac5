#pragma once

#include "core/model/events.h"
#include "core/model/expression.h"
#include "core/model/memory.h"

#include <algorithm>
#include <variant>

// A run, resolved and validated: names have become positions and params have become values. Only loop counters and
// element indices are still variables, so a plan stays small however many commands it stands for.

namespace kiln {

/// One number of an element or an argument: where it goes, and its value.
struct Slot
{
    std::size_t offset = 0;
    Scalar scalar = Scalar::Float;
    Expression value;

    bool operator==(const Slot&) const = default;
};

/// Writes the slots' values into an element.
void storeSlots(std::span<const Slot> numbers, std::span<const Number> variables, std::byte* element);

/// Makes any part of a buffer's contents, on demand.
struct Generator
{
    struct Pattern ///< whole elements, repeated
    {
        Bytes elements;
        bool operator==(const Pattern&) const = default;
    };
    struct Formula ///< over i, x, y, z
    {
        std::vector<Slot> numbers;
        bool operator==(const Formula&) const = default;
    };
    struct Random
    {
        Number low, high;
        std::uint64_t seed = 0;
        bool operator==(const Random& other) const
        {
            return low.isIdentical(other.low) && high.isIdentical(other.high) && seed == other.seed;
        }
    };
    struct Array ///< contents in the buffer's own layout, which are sent to the worker under `key`
    {
        std::string key;
        bool operator==(const Array&) const = default;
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
    std::optional<ImageLayout> image; ///< `type` is then its pixels' as they are stored

    std::uint64_t count() const { return elementCount(shape); }
    std::uint64_t bytes() const { return elementCount({count(), type.size}); }
    bool operator==(const BufferLayout&) const = default;
};

struct BufferPlan
{
    BufferLayout layout;
    std::optional<Generator> init; ///< absent for a sub-buffer that starts as its parent does
    bool isOutput = false; ///< some kernel may write to it
    MemoryKind memory = MemoryKind::Buffer;
    std::optional<std::uint32_t> parent; ///< of a sub-buffer; never a sub-buffer itself
    std::uint64_t offset = 0; ///< in bytes from the parent's start
    bool isRead = false; ///< what it holds may affect a step
    bool isUnset = false; ///< the workspace gives it no contents
};

struct ArgumentPlan
{
    struct Null
    {
        std::optional<ImageLayout> image; ///< OpenCL has no null image, so one blank pixel stands in
    };
    struct Buffer
    {
        std::uint32_t index = 0;
        bool isWritten = true, isRead = true; ///< as far as the signature and the source tell
    };
    struct Local
    {
        Expression count;
        std::size_t elementSize = 1;
    };
    struct Data
    {
        std::size_t size = 0;
        std::vector<Slot> numbers;
    };

    std::string name;
    std::variant<Null, Buffer, Local, Data, Sampler> form;
};

struct LaunchPlan
{
    StepPath path;
    std::string program;
    std::string kernel;
    std::vector<Expression> global, local, offset; ///< `local` and `offset` may be empty
    std::vector<ArgumentPlan> arguments;
    std::optional<Expression> bytes, flops;

    bool isDisabled() const { return global.empty(); }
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
        StepPath path;
        Expression count;
        std::vector<PlanStep> steps;

        std::uint64_t turns(std::span<const Number> counters) const;
    };

    struct Copy
    {
        std::uint32_t from = 0, to = 0;
    };
    struct Reset
    {
        std::uint32_t buffer = 0;
    };
    struct Read
    {
        std::uint32_t buffer = 0;
    };
    struct Barrier
    {};
    struct Marker
    {};
    struct Signal
    {};

    std::variant<Launch, Swap, Repeat, Copy, Reset, Read, Barrier, Marker, Signal> action;
    std::uint32_t label = 0; ///< has its path and what it waits for; a loop has none
    std::uint32_t queue = 0;

    template<typename Action>
    bool is() const
    {
        return std::holds_alternative<Action>(action);
    }
    bool isCommand() const { return !is<Swap>() && !is<Repeat>(); }
};

struct QueuePlan
{
    std::string name;
    bool isOutOfOrder = false;
};

/// Two numbers match if |actual - expected| <= absolute + relative * |expected|, or if they are within `ulp` steps.
struct Tolerance
{
    double absolute = 0;
    double relative = 0;
    std::uint64_t ulp = 0;

    bool operator==(const Tolerance&) const = default;
};

struct CheckPlan
{
    std::uint32_t buffer = 0;
    std::variant<Generator, std::uint32_t> expected; ///< or another buffer
    Tolerance tolerance;
    Type type; ///< whose components are compared: the buffer's, or the members of its unions that are expected
    bool rejectsUnwritten = false; ///< an element of an unset buffer must not pass by staying zero
};

struct Plan
{
    std::vector<BufferPlan> buffers;
    std::vector<LaunchPlan> launches; ///< by their number in the workspace
    std::vector<PlanStep> steps;
    std::vector<CheckPlan> checks;
    std::vector<QueuePlan> queues;
    std::vector<EventLabel> labels; ///< of the commands; a launch's has the launch's number
};

/// Makes a run a benchmark.
struct Sampling
{
    bool isCold = false;
    std::vector<Plan> rivals; ///< to take turns with: a baseline, or other variants
};

/// The buffers in the order that their initial contents are written: a sub-buffer after all that hold it.
std::vector<std::uint32_t> initialisationOrder(const Plan& plan);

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

/// What a command does with a buffer.
struct BufferAccess
{
    std::uint32_t name = 0; ///< a position in Plan::buffers, before the swaps are followed
    bool isRead = false, isWritten = false;
    /// The data come from the host or go to it, so the buffer neither becomes an output nor affects another step.
    bool isHostTransfer = false;
};

/// The one description of what each kind of command reads and writes.
std::vector<BufferAccess> accessesOf(const Plan& plan, const PlanStep& step);
/// Gives the names of the buffers that a command may write, each once.
std::vector<std::uint32_t> buffersWrittenBy(const Plan& plan, const PlanStep& step);

/// Each step once, however often its loops turn, and not the loops themselves.
void forEachStep(const std::vector<PlanStep>& steps, const std::function<void(const PlanStep&)>& visit);

/// For each launch, a number that it shares with the others of its kernel. They count up from 0 in order of appearance.
std::vector<std::uint32_t> kernelNumbers(const Plan& plan);

/// The values of the loop counters around an event's step, outermost first.
std::vector<Number> countersOf(const Plan& plan, const Event& event);

/// What the buffers take together. A sub-buffer adds nothing.
inline std::uint64_t bytesOf(const Plan& plan)
{
    std::uint64_t total = 0;
    for (const BufferPlan& buffer : plan.buffers)
        total += buffer.parent ? 0 : buffer.layout.bytes();
    return total;
}

} // namespace kiln

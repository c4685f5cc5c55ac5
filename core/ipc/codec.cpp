#include "core/ipc/codec.h"

#include "core/ipc/cbor_bounds.h"
#include "core/ipc/damage.h"
#include "core/ipc/json_adapters.h"
#include "core/model/limits.h"
#include "core/model/text.h"

#include <bit>

static_assert(std::endian::native == std::endian::little, "Headers and bulk data travel as they lie in memory.");

/// The library's NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE, which takes only its own type of tree.
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be parenthesised
#define KILN_FIELDS(Type, ...)                                                                                         \
    inline void to_json(Cbor& nlohmann_json_j, const Type& nlohmann_json_t)                                            \
    {                                                                                                                  \
        NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))                                       \
    }                                                                                                                  \
    inline void from_json(const Cbor& nlohmann_json_j, Type& nlohmann_json_t)                                          \
    {                                                                                                                  \
        NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__))                                     \
    }

/// For an enum in a worker's replies, where a value past the last must not get in.
#define KILN_LAST(Enum, last)                                                                                          \
    inline void from_json(const Cbor& in, Enum& value)                                                                 \
    {                                                                                                                  \
        if (in.get<std::uint64_t>() > static_cast<std::uint64_t>(Enum::last))                                          \
            throw std::out_of_range("an unknown " #Enum);                                                              \
        value = static_cast<Enum>(in.get<std::uint64_t>());                                                            \
    }
// NOLINTEND(bugprone-macro-parentheses)

namespace kiln {
namespace {

/// What the frame being read may still spend on aggregates' components, in bytes.
thread_local std::uint64_t componentBudget = 0;

// A few bytes can describe an array of thousands, so the cost is counted before it is made.
void chargeFor(const Type& type)
{
    if (type.kind == Type::Kind::Array && type.members.size() != 1)
        throw std::out_of_range("an array without one type of item");
    const std::uint64_t times = type.kind == Type::Kind::Array ? type.length() : 1;
    for (const Member& member : type.members) {
        std::uint64_t cost = 0;
        for (const Component& component : member.type.components)
            cost += sizeof(Component) + member.name.size() + component.name.size();
        if (Int128{times} * member.type.components.size() > limits::components)
            continue; // it stays opaque
        if (times * cost > componentBudget)
            throw std::out_of_range("its types are too large");
        componentBudget -= times * cost;
    }
}

} // namespace

KILN_LAST(Status, Stopped)
KILN_LAST(Scalar, Double)
KILN_LAST(Type::Kind, Array)
KILN_LAST(ImageKind, Volume)
KILN_LAST(DeviceType, Other)
KILN_LAST(AddressSpace, Constant)
KILN_LAST(Parameter::Kind, Sampler)
KILN_LAST(Parameter::Pixels, UInt)
KILN_LAST(EventKind, Signal)
KILN_LAST(HostSpan::Kind, Check)
KILN_LAST(StopReason, TimeLimit)
KILN_LAST(RunProgress::Phase, Reading)
KILN_LAST(Ceiling, RoundTrip)
KILN_LAST(FindingKind, Other)
KILN_LAST(DebugState::Reason, Over)

KILN_FIELDS(Outcome, status, message, place)
KILN_FIELDS(Component, name, offset, scalar)
KILN_FIELDS(Enumerator, name, value)
void to_json(Cbor&, const Member&); // NOLINT(readability-identifier-naming): types nest
void from_json(const Cbor&, Member&); // NOLINT(readability-identifier-naming)

// An aggregate's components may be thousands, and follow from its members.
void to_json(Cbor& out, const Type& type) // NOLINT(readability-identifier-naming)
{
    out = Cbor::array({type.name, type.size, type.kind, type.enumerators,
                       type.isAggregate() ? Cbor(type.members) : Cbor(type.components)});
}

void from_json(const Cbor& in, Type& type) // NOLINT(readability-identifier-naming)
{
    type = {.name = in.at(0), .size = in.at(1), .kind = in.at(2), .enumerators = in.at(3)};
    if (!type.isAggregate()) {
        in.at(4).get_to(type.components);
        return;
    }
    in.at(4).get_to(type.members);
    chargeFor(type);
    type = aggregateType(type.kind, type.name, type.size, std::move(type.members));
}

KILN_FIELDS(Member, name, offset, type)
KILN_FIELDS(ImageFormat, order, channel)
KILN_FIELDS(ImageLayout, format, kind)
KILN_FIELDS(Sampler, normalized, address, filter)
KILN_FIELDS(Expression::Node, constant, op, a, b, c)
KILN_FIELDS(Expression, nodes)

KILN_FIELDS(DriverInfo, library, origin)
KILN_FIELDS(Card, address, vendor, module)
KILN_FIELDS(Survey, drivers, cards, deniedFiles, variables)
KILN_FIELDS(Partition, scheme, values)
KILN_FIELDS(Property, name, group, label, data, text, meaning, items)

void to_json(Cbor& out, const SharedProperties& properties) // NOLINT(readability-identifier-naming)
{
    out = properties.all();
}

void from_json(const Cbor& in, SharedProperties& properties) // NOLINT(readability-identifier-naming)
{
    properties = SharedProperties(in.get<std::vector<Property>>());
}

KILN_FIELDS(LiveObject, kind, name, properties)
KILN_FIELDS(Peaks, figures, wasBusy, isHostTimed)
KILN_FIELDS(PeakProgress, peaks, next)
KILN_FIELDS(DeviceLimits, groupSize, groupExtent, localBytes, allocationBytes, globalBytes, constantBytes,
            parameterBytes, groupCount)
KILN_FIELDS(Dialect, standard, extensions, images, addressBits, standards, unlistedFeatures, unsafeFeatures,
            mayDefineAnyName, bugs)
KILN_FIELDS(DeviceMemory, subBufferAlignment, hasSvm, hasFineSvm, largestImages)
KILN_FIELDS(DeviceInfo, id, index, name, vendor, platform, type, limits, dialect, properties, driverVersion, takesSpirv,
            memory, parent, partitionFailure)
KILN_FIELDS(PlatformInfo, name, library, properties, devices)

KILN_FIELDS(Parameter, name, spelling, kind, space, readOnly, type, reach, pixels, isOnlyAssigned, isOnlyRead)
KILN_FIELDS(KernelUsage, dimensions, usesGroups, localArray)
KILN_FIELDS(KernelResources, groupSize, groupMultiple, localBytes, privateBytes, registers, stackBytes, spillStoreBytes,
            spillLoadBytes)
KILN_FIELDS(KernelInfo, name, parameters, requiredGroup, usage, resources, file, line)
KILN_FIELDS(NamedType, name, type)
KILN_FIELDS(SourceFile, path, text)
KILN_FIELDS(ProgramSource, prelude, sources, files, includeFolders, options, passedFolders, withheld, driverMacros)
KILN_FIELDS(BuildUnit, name, form, source, code)
KILN_FIELDS(DriverBuild, succeeded, logs, kernels)

KILN_FIELDS(Slot, offset, scalar, value)
KILN_FIELDS(Generator::Pattern, elements)
KILN_FIELDS(Generator::Formula, numbers)
KILN_FIELDS(Generator::Random, low, high, seed)
KILN_FIELDS(Generator::Array, key)
KILN_FIELDS(Generator, form, place)
KILN_FIELDS(BufferLayout, name, type, shape, image)
KILN_FIELDS(BufferPlan, layout, init, isOutput, memory, parent, offset, isRead)
KILN_FIELDS(ArgumentPlan::Null, image)
KILN_FIELDS(ArgumentPlan::Buffer, index, isWritten, isRead)
KILN_FIELDS(ArgumentPlan::Local, count, elementSize)
KILN_FIELDS(ArgumentPlan::Data, size, numbers)
KILN_FIELDS(ArgumentPlan, name, form)
KILN_FIELDS(LaunchPlan, place, program, kernel, global, local, offset, arguments, bytes, flops)
void to_json(Cbor&, const PlanStep&); // NOLINT(readability-identifier-naming): steps nest
void from_json(const Cbor&, PlanStep&); // NOLINT(readability-identifier-naming)
KILN_FIELDS(PlanStep::Launch, index)
KILN_FIELDS(PlanStep::Swap, first, second)
KILN_FIELDS(PlanStep::Repeat, place, count, steps)
KILN_FIELDS(PlanStep::Copy, from, to)
KILN_FIELDS(PlanStep::Reset, buffer)
KILN_FIELDS(PlanStep::Read, buffer)
KILN_FIELDS(PlanStep, action, label, queue)
KILN_FIELDS(QueuePlan, name, isOutOfOrder)
KILN_FIELDS(EventLabel, kind, name, queue, bytes, flops, place, after)
KILN_FIELDS(Tolerance, absolute, relative, ulp)
KILN_FIELDS(CheckPlan, buffer, expected, tolerance, type)
KILN_FIELDS(Plan, buffers, launches, steps, checks, queues, labels)

KILN_FIELDS(Moment, label, turn)
KILN_FIELDS(Site, file, line, column, item, role)
KILN_FIELDS(Finding, kind, message, advice, sites, moment, space, buffer, isBuffer, index, count)
KILN_FIELDS(SimulatorSetup, task, limits, isPartial)

KILN_FIELDS(Sampling, isCold, baseline)
KILN_FIELDS(SampleSet, kernels, total, processor, commands)
KILN_FIELDS(Measurements, own, baseline, baselineFailure, stopReason, seconds, timerResolution, launchLatency, waiting)
KILN_FIELDS(HostSpan, kind, start, end, name)
KILN_FIELDS(CheckResult, buffer, count, mismatches, firstIndex, actual, expected)
KILN_FIELDS(Statistics, min, max, mean, deviation, nan, infinite, zero)
KILN_FIELDS(BufferResult, layout, isOutput, head, hasPrevious)
KILN_FIELDS(RunResult, id, labels, buffers, checks, generatedBytes, host, measurements, overruns, isHostTimed)
KILN_FIELDS(RunProgress, phase, launch, finished, samples)
KILN_FIELDS(SampleBudget, fewest, most, seconds, cutoff)
KILN_FIELDS(Trial, plan, task, budget, launch, tolerance)
KILN_FIELDS(OutputComparison, buffer, isCompared, isBlank, tolerance)
KILN_FIELDS(TrialResult, checks, overruns, samples, wasDropped, comparisons, changedInputs, isHostTimed)

namespace ipc {

KILN_FIELDS(PlatformList, platforms)
KILN_FIELDS(LoadDriver, library, partitions, simulator)
KILN_FIELDS(GetProperties, device)
KILN_FIELDS(PropertyList, properties)
KILN_FIELDS(GetObjects, device)
KILN_FIELDS(ObjectList, objects)
KILN_FIELDS(MeasurePeaks, device)
KILN_FIELDS(Build, device, name, units)
KILN_FIELDS(GetBinary, device, name)
KILN_FIELDS(ProgramBinary, bytes)
KILN_FIELDS(RunProbe, device, units, kernel, count)
KILN_FIELDS(ProbeValues, values)
KILN_FIELDS(GetImageFormats, device)
KILN_FIELDS(ImageFormatList, formats)
KILN_FIELDS(ArrayKeys, keys)
KILN_FIELDS(KeepArrays, keys)
KILN_FIELDS(PutArray, key, totalBytes)
KILN_FIELDS(Run, device, id, plan, stepwise, isInteractive, sampling, isGuarded)
KILN_FIELDS(RunTrial, device, trial)
KILN_FIELDS(Output, text, cut, assertion)

} // namespace ipc
} // namespace kiln

#include "core/ipc/language_fields.h"
#include "core/ipc/query_fields.h"
#include "core/ipc/stepping_fields.h"

namespace kiln::ipc {
namespace {

constexpr std::size_t largestPart = std::size_t{1} << 30;

template<typename T>
constexpr bool hasFields = !std::is_empty_v<T>;

/// Calls `use` with the message's bulk data, if it has any. These bypass CBOR, whose reader takes a byte at a time.
template<typename T, typename Use>
void withBulk(T& message, Use&& use)
{
    using Plain = std::remove_const_t<T>;
    if constexpr (std::is_same_v<Plain, RunResult>)
        use(message.events);
    else if constexpr (std::is_same_v<Plain, PutArray>)
        use(message.bytes);
    else if constexpr (std::is_same_v<Plain, ScanState>)
        withAnswerBulk(message.answer.get(), use);
}

/// A damaged header may claim any size, so memory is taken only in step with what has arrived.
template<typename Item>
void readItems(const std::function<void(std::span<std::byte>)>& read, std::size_t count, std::vector<Item>& items)
{
    if (count * sizeof(Item) > limits::MiB)
        readItems(read, count / 16, items);
    const std::size_t arrived = items.size();
    items.resize(count);
    read(std::as_writable_bytes(std::span(items).subspan(arrived)));
}

template<std::size_t... Index>
Message emptyMessage(std::size_t kind, std::index_sequence<Index...>)
{
    Message message;
    if (!((kind == Index && (message.emplace<Index>(), true)) || ...))
        throw Damage("an unknown kind of message");
    return message;
}

} // namespace

void encode(std::uint64_t id, const Message& message, const std::function<void(std::span<const std::byte>)>& write)
{
    std::vector<std::uint8_t> fields;
    std::span<const std::byte> bulk;
    std::visit(
        [&]<typename T>(const T& held) {
            if constexpr (hasFields<T>)
                fields = Cbor::to_cbor(Cbor(held));
            withBulk(held, [&](const auto& items) { bulk = std::as_bytes(std::span(items)); });
        },
        message);
    if (fields.size() > largestPart || bulk.size() > largestPart)
        refuse("More than 1 GiB cannot travel in one message. Put large data in files.");

    const FrameHeader header{.kind = static_cast<std::uint16_t>(message.index()),
                             .id = id,
                             .fieldBytes = static_cast<std::uint32_t>(fields.size()),
                             .bulkBytes = static_cast<std::uint32_t>(bulk.size())};
    Bytes head(sizeof(header) + fields.size());
    auto end = head.begin();
    for (const auto part : {std::as_bytes(std::span(&header, std::size_t{1})), std::as_bytes(std::span(fields))})
        end = std::ranges::copy(part, end).out;
    write(head);
    write(bulk);
}

Bytes encode(std::uint64_t id, const Message& message)
{
    Bytes frame;
    encode(id, message,
           [&](std::span<const std::byte> piece) { frame.insert(frame.end(), piece.begin(), piece.end()); });
    return frame;
}

Frame decode(const std::function<void(std::span<std::byte>)>& read)
{
    FrameHeader header;
    read(std::as_writable_bytes(std::span(&header, 1)));
    if (header.magic != FrameHeader{}.magic)
        throw Damage("it is not a frame");
    if (header.version != protocolVersion)
        throw Damage("it is from another version of Kiln");
    if (header.fieldBytes > largestPart || header.bulkBytes > largestPart)
        throw Damage("the frame is too large");

    Frame frame{header.id, emptyMessage(header.kind, std::make_index_sequence<std::variant_size_v<Message>>())};
    std::vector<std::uint8_t> fields;
    readItems(read, header.fieldBytes, fields);
    std::visit(
        [&]<typename T>(T& held) {
            if constexpr (hasFields<T>) {
                checkCborBounds(fields);
                componentBudget = largestPart;
                const Outcome parsed = attempt([&] { Cbor::from_cbor(fields).get_to(held); });
                if (!parsed.ok())
                    throw Damage(printable(parsed.message));
            }
            std::size_t taken = 0;
            withBulk(held, [&]<typename Item>(std::vector<Item>& items) {
                readItems(read, header.bulkBytes / sizeof(Item), items);
                taken = items.size() * sizeof(Item);
            });
            if (taken != header.bulkBytes)
                throw Damage("its data have the wrong size");
        },
        frame.message);
    return frame;
}

} // namespace kiln::ipc

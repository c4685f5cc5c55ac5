#include "core/ipc/codec.h"

#include "core/ipc/json_adapters.h"

#include <bit>

static_assert(std::endian::native == std::endian::little, "Headers and bulk data travel as they lie in memory.");

#define KILN_FIELDS NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE

namespace kiln {

KILN_FIELDS(Outcome, status, message, place)
KILN_FIELDS(Component, name, offset, scalar)
KILN_FIELDS(Enumerator, name, value)
void to_json(nlohmann::json&, const Member&); // NOLINT(readability-identifier-naming): types nest
void from_json(const nlohmann::json&, Member&); // NOLINT(readability-identifier-naming)

// An aggregate's components may be thousands, and follow from its members.
void to_json(nlohmann::json& out, const Type& type) // NOLINT(readability-identifier-naming)
{
    out = nlohmann::json::array({type.name, type.size, type.kind, type.enumerators,
                                 type.isAggregate() ? nlohmann::json(type.members) : nlohmann::json(type.components)});
}

void from_json(const nlohmann::json& in, Type& type) // NOLINT(readability-identifier-naming)
{
    type = {.name = in.at(0), .size = in.at(1), .kind = in.at(2), .enumerators = in.at(3)};
    if (type.isAggregate())
        type = aggregateType(type.kind, type.name, type.size, in.at(4));
    else
        in.at(4).get_to(type.components);
}

KILN_FIELDS(Member, name, offset, type)
KILN_FIELDS(ImageFormat, order, channel)
KILN_FIELDS(ImageLayout, format, kind)
KILN_FIELDS(Sampler, normalized, address, filter)
KILN_FIELDS(Expression::Node, constant, op, a, b, c)
KILN_FIELDS(Expression, nodes)

KILN_FIELDS(DriverInfo, library, origin)
KILN_FIELDS(Property, name, group, label, data, text)
KILN_FIELDS(DeviceLimits, groupSize, groupExtent, localBytes, allocationBytes, globalBytes, constantBytes,
            parameterBytes, groupCount)
KILN_FIELDS(Dialect, standard, extensions, images, addressBits)
KILN_FIELDS(DeviceMemory, subBufferAlignment, hasSvm, hasFineSvm, largestImages)
KILN_FIELDS(DeviceInfo, id, index, name, vendor, platform, type, limits, dialect, properties, driverVersion, takesSpirv,
            memory)
KILN_FIELDS(PlatformInfo, name, library, properties, devices)

KILN_FIELDS(Parameter, name, spelling, kind, space, readOnly, type, reach, pixels)
KILN_FIELDS(KernelUsage, dimensions, usesGroups, localArray)
KILN_FIELDS(KernelResources, groupSize, groupMultiple, localBytes, privateBytes, registers, stackBytes, spillStoreBytes,
            spillLoadBytes)
KILN_FIELDS(KernelInfo, name, parameters, requiredGroup, usage, resources, file, line)
KILN_FIELDS(NamedType, name, type)
KILN_FIELDS(SourceFile, path, text)
KILN_FIELDS(ProgramSource, prelude, sources, files, includeFolders, options)
KILN_FIELDS(BuildUnit, name, form, source, code)
KILN_FIELDS(DriverBuild, succeeded, logs, kernels)

KILN_FIELDS(Slot, offset, scalar, value)
KILN_FIELDS(Generator::Pattern, elements)
KILN_FIELDS(Generator::Formula, numbers)
KILN_FIELDS(Generator::Random, low, high, seed)
KILN_FIELDS(Generator::Array, key)
KILN_FIELDS(Generator, form, place)
KILN_FIELDS(BufferLayout, name, type, shape, image)
KILN_FIELDS(BufferPlan, layout, init, isOutput, memory, parent, offset)
KILN_FIELDS(ArgumentPlan::Null, image)
KILN_FIELDS(ArgumentPlan::Buffer, index)
KILN_FIELDS(ArgumentPlan::Local, count, elementSize)
KILN_FIELDS(ArgumentPlan::Data, size, numbers)
KILN_FIELDS(ArgumentPlan, name, form)
KILN_FIELDS(LaunchPlan, place, program, kernel, global, local, offset, arguments, bytes, flops)
void to_json(nlohmann::json&, const PlanStep&); // NOLINT(readability-identifier-naming): steps nest
void from_json(const nlohmann::json&, PlanStep&); // NOLINT(readability-identifier-naming)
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

KILN_FIELDS(Sampling, isCold, baseline)
KILN_FIELDS(SampleSet, kernels, total, processor, commands)
KILN_FIELDS(Measurements, own, baseline, baselineFailure, stopReason, seconds, timerResolution, launchLatency, waiting)
KILN_FIELDS(HostSpan, kind, start, end, name)
KILN_FIELDS(CheckResult, buffer, count, mismatches, firstIndex, actual, expected)
KILN_FIELDS(Statistics, min, max, mean, deviation, nan, infinite, zero)
KILN_FIELDS(BufferResult, layout, isOutput, head, hasPrevious)
KILN_FIELDS(RunResult, id, labels, buffers, checks, generatedBytes, host, measurements)
KILN_FIELDS(RunProgress, phase, launch, finished, samples)

namespace ipc {

KILN_FIELDS(DriverList, drivers)
KILN_FIELDS(PlatformList, platforms)
KILN_FIELDS(LoadDriver, library)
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
KILN_FIELDS(Run, device, id, plan, stepwise, isInteractive, sampling)
KILN_FIELDS(Output, text, cut)

} // namespace ipc
} // namespace kiln

#include "core/ipc/language_fields.h"
#include "core/ipc/query_fields.h"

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

[[noreturn]] void damaged(std::string_view why)
{
    throw Error({Status::Crashed, fmt::format("A helper process sent something unreadable: {}.", why)});
}

template<std::size_t... Index>
Message emptyMessage(std::size_t kind, std::index_sequence<Index...>)
{
    Message message;
    if (!((kind == Index && (message.emplace<Index>(), true)) || ...))
        damaged("an unknown kind of message");
    return message;
}

} // namespace

Bytes encode(std::uint64_t id, const Message& message)
{
    std::vector<std::uint8_t> fields;
    std::span<const std::byte> bulk;
    std::visit(
        [&]<typename T>(const T& held) {
            if constexpr (hasFields<T>)
                fields = nlohmann::json::to_cbor(nlohmann::json(held));
            withBulk(held, [&](const auto& items) { bulk = std::as_bytes(std::span(items)); });
        },
        message);
    if (fields.size() > largestPart || bulk.size() > largestPart)
        refuse("More than 1 GiB cannot travel in one message. Put large data in files.");

    const FrameHeader header{.kind = static_cast<std::uint16_t>(message.index()),
                             .id = id,
                             .fieldBytes = static_cast<std::uint32_t>(fields.size()),
                             .bulkBytes = static_cast<std::uint32_t>(bulk.size())};
    Bytes frame(sizeof(header) + fields.size() + bulk.size());
    auto end = frame.begin();
    for (const auto part : {std::as_bytes(std::span(&header, std::size_t{1})), std::as_bytes(std::span(fields)), bulk})
        end = std::ranges::copy(part, end).out;
    return frame;
}

Frame decode(const std::function<void(std::span<std::byte>)>& read)
{
    FrameHeader header;
    read(std::as_writable_bytes(std::span(&header, 1)));
    if (header.magic != FrameHeader{}.magic)
        damaged("it is not a frame");
    if (header.version != protocolVersion)
        damaged("it is from another version of Kiln");
    if (header.fieldBytes > largestPart || header.bulkBytes > largestPart)
        damaged("the frame is too large");

    Frame frame{header.id, emptyMessage(header.kind, std::make_index_sequence<std::variant_size_v<Message>>())};
    std::vector<std::uint8_t> fields(header.fieldBytes);
    read(std::as_writable_bytes(std::span(fields)));
    std::visit(
        [&]<typename T>(T& held) {
            if constexpr (hasFields<T>) {
                const Outcome parsed = attempt([&] { nlohmann::json::from_cbor(fields).get_to(held); });
                if (!parsed.ok())
                    damaged(parsed.message);
            }
            std::size_t taken = 0;
            withBulk(held, [&]<typename Item>(std::vector<Item>& items) {
                items.resize(header.bulkBytes / sizeof(Item));
                taken = items.size() * sizeof(Item);
                read(std::as_writable_bytes(std::span(items)));
            });
            if (taken != header.bulkBytes)
                damaged("its data have the wrong size");
        },
        frame.message);
    return frame;
}

} // namespace kiln::ipc

#include "core/tools/recording/log_reader.h"

#include "core/hosting/recorded_application.h"
#include "core/model/error.h"
#include "core/model/text.h"

namespace kiln {
namespace {

using recording::Function;
using RecordType = recording::Header::Type;

constexpr std::uint32_t noLaunch = UINT32_MAX;

void requireIntact(bool holds)
{
    if (!holds)
        refuse("A record cannot be right.");
}

/// Differences and sums of such times cannot overflow.
bool isTime(std::int64_t time)
{
    return time >= 0 && time < std::int64_t{1} << 61;
}

std::string nameOf(Function function)
{
    const auto position = static_cast<std::size_t>(function);
    requireIntact(position < recording::functionNames.size());
    return std::string(recording::functionNames[position]);
}

/// The kind of command that a function queues, and what it works on.
std::pair<EventKind, std::string_view> commandOf(Function function)
{
    using enum Function;
    switch (function) {
    case clEnqueueNDRangeKernel:
    case clEnqueueTask: return {EventKind::Kernel, ""};
    case clEnqueueReadBuffer:
    case clEnqueueReadBufferRect: return {EventKind::Read, "buffer"};
    case clEnqueueReadImage: return {EventKind::Read, "image"};
    case clEnqueueWriteBuffer:
    case clEnqueueWriteBufferRect: return {EventKind::Write, "buffer"};
    case clEnqueueWriteImage: return {EventKind::Write, "image"};
    case clEnqueueCopyBuffer:
    case clEnqueueCopyBufferRect:
    case clEnqueueMigrateMemObjects: return {EventKind::Copy, "buffer"};
    case clEnqueueCopyImage:
    case clEnqueueCopyImageToBuffer:
    case clEnqueueCopyBufferToImage: return {EventKind::Copy, "image"};
    case clEnqueueSVMMemcpy: return {EventKind::Copy, "SVM"};
    case clEnqueueFillBuffer: return {EventKind::Fill, "buffer"};
    case clEnqueueFillImage: return {EventKind::Fill, "image"};
    case clEnqueueSVMMemFill: return {EventKind::Fill, "SVM"};
    case clEnqueueMapBuffer: return {EventKind::Map, "buffer"};
    case clEnqueueMapImage: return {EventKind::Map, "image"};
    case clEnqueueSVMMap: return {EventKind::Map, "SVM"};
    case clEnqueueUnmapMemObject:
    case clEnqueueSVMUnmap: return {EventKind::Unmap, "unmap"};
    case clEnqueueBarrierWithWaitList: return {EventKind::Barrier, "barrier"};
    default: return {EventKind::Marker, "marker"};
    }
}

template<typename Record>
const Record& recordIn(std::span<const std::byte> body)
{
    requireIntact(body.size() >= sizeof(Record));
    return *reinterpret_cast<const Record*>(body.data());
}

template<typename Record>
std::string textAfter(std::span<const std::byte> body)
{
    requireIntact(body.size() >= sizeof(Record));
    const std::string_view text(reinterpret_cast<const char*>(body.data()) + sizeof(Record),
                                body.size() - sizeof(Record));
    return printable(text.substr(0, text.find('\0')));
}

} // namespace

LogReader::LogReader(Recording& recording)
    : m_recording(recording)
{
}

void LogReader::read(std::span<const std::byte> log, const std::stop_token& stop)
{
    ++m_logCount;
    m_names.clear();
    m_queues.clear();
    m_commands.clear();
    const std::uint64_t end = endOfRecords(log, 0);
    // The recorder writes a size last, and never a wrong one. A copy from another machine may end within a record.
    if (end + sizeof(recording::Header) <= log.size()) {
        const std::uint32_t size = recordIn<recording::Header>(log.subspan(end)).size;
        requireIntact(size % 8 == 0 && size <= limits::MiB);
    }
    const std::size_t expected =
        end / (2 * sizeof(recording::Header) + sizeof(recording::CommandRecord) + sizeof(recording::TimesRecord));
    if (m_recording.launches.empty()) {
        m_recording.launches.reserve(expected);
        m_recording.timeline.events.reserve(expected);
        m_recording.timeline.host.reserve(expected);
    }
    for (std::uint64_t at = 0; at < end && !stop.stop_requested();) {
        const auto& header = recordIn<recording::Header>(log.subspan(at));
        requireIntact((at == 0) == (header.type == RecordType::Process));
        readRecord(header.type, log.subspan(at + sizeof(header), header.size - sizeof(header)));
        at += header.size;
    }
}

void LogReader::readRecord(RecordType type, std::span<const std::byte> body)
{
    switch (type) {
    case RecordType::Padding:
    case RecordType::Process: return;
    case RecordType::Name:
        requireIntact(recordIn<recording::NameRecord>(body).number == m_names.size());
        return m_names.push_back({textAfter<recording::NameRecord>(body)});
    case RecordType::Queue:
        if (const std::string device = textAfter<recording::QueueRecord>(body); !contains(m_recording.devices, device))
            m_recording.devices.push_back(device);
        return m_queues.push_back(
            {fmt::format("Queue {}", ++m_queueCount), recordIn<recording::QueueRecord>(body).isOutOfOrder != 0});
    case RecordType::Call: return addCall(recordIn<recording::CallRecord>(body));
    case RecordType::Command: return addCommand(recordIn<recording::CommandRecord>(body));
    case RecordType::Times: return addTimes(recordIn<recording::TimesRecord>(body));
    case RecordType::Capture: {
        const auto& capture = recordIn<recording::CaptureRecord>(body);
        const std::string name(capture.description.begin(), capture.description.end());
        requireIntact(capture.command < m_commands.size() && m_commands[capture.command].launch != noLaunch
                      && isDataName(fmt::format("{}/{}", recording::dataName, name)));
        m_recording.captures.push_back(name);
        m_recording.launches[m_commands[capture.command].launch].capture = m_recording.captures.size();
        return;
    }
    case RecordType::Note:
        if (std::string note = textAfter<recording::NoteRecord>(body); !contains(m_recording.notes, note))
            m_recording.notes.push_back(std::move(note));
        return;
    }
    requireIntact(false);
}

LogReader::Name& LogReader::nameAt(std::uint32_t number)
{
    requireIntact(number < m_names.size());
    return m_names[number];
}

void LogReader::addCall(const recording::CallRecord& call)
{
    requireIntact(isTime(call.start) && isTime(call.end) && call.start <= call.end);
    using enum Function;
    HostSpan span{call.isBlocking ? HostSpan::Kind::Wait : HostSpan::Kind::Call, call.start, call.end,
                  nameOf(call.function)};
    const std::int64_t time = call.end - call.start;
    if (call.error != 0) {
        addFailure(span.name, call, call.error);
        span.name += " (failed)";
    } else if (call.function == capture) {
        span = {HostSpan::Kind::Capture, call.start, call.end, nameAt(call.name).text};
        m_costs.capturing += time;
    } else if (call.function == clBuildProgram || call.function == clCompileProgram || call.function == clLinkProgram) {
        const bool isNamed = call.name != recording::noName;
        span = {HostSpan::Kind::Build, call.start, call.end, isNamed ? "program " + nameAt(call.name).text : span.name};
        if (isNamed)
            m_costs.builds[{m_logCount, span.name}].push_back(time);
    }
    m_recording.timeline.host.push_back(std::move(span));
}

void LogReader::addFailure(std::string function, const recording::CallRecord& call, int error)
{
    std::string subject = call.name == recording::noName ? "" : nameAt(call.name).text;
    if (call.function == Function::clBuildProgram || call.function == Function::clCompileProgram)
        subject.clear();
    if (call.function == Function::clSetKernelArg || call.function == Function::clSetKernelArgSVMPointer)
        subject += fmt::format("{}argument {}", subject.empty() ? "" : ", ", call.argument);
    const auto [entry, isNew] = m_failures.try_emplace({function, subject, error}, m_recording.failures.size());
    if (isNew)
        m_recording.failures.push_back({std::move(function), std::move(subject), error, 0, call.start});
    ++m_recording.failures[entry->second].count;
}

void LogReader::addCommand(const recording::CommandRecord& command)
{
    const recording::CallRecord& call = command.call;
    requireIntact(isTime(call.start) && isTime(call.end) && call.start <= call.end && command.queue < m_queues.size()
                  && command.dimensions <= 3 && m_commands.size() < noLaunch);
    const auto [kind, object] = commandOf(call.function);
    m_commands.push_back({&command, noLaunch});
    if (kind != EventKind::Kernel) {
        if (call.isBlocking && (kind == EventKind::Read || kind == EventKind::Map))
            m_costs.blockingReads.push_back(call.end - call.start);
        return m_recording.timeline.host.push_back({call.isBlocking ? HostSpan::Kind::Wait : HostSpan::Kind::Enqueue,
                                                    call.start, call.end, titleOf(kind, std::string(object))});
    }
    Name& name = nameAt(call.name);
    if (!name.kernel) {
        const auto [entry, isNew] = m_kernels.try_emplace(name.text, m_recording.kernels.size());
        if (isNew)
            m_recording.kernels.push_back({name.text});
        name.kernel = entry->second;
    }
    m_commands.back().launch = m_recording.launches.size();
    m_recording.launches.push_back({.index = command.amount,
                                    .kernel = *name.kernel,
                                    .ordinal = command.ordinal,
                                    .isSlowed = command.isSlowed != 0,
                                    .dimensions = static_cast<std::uint8_t>(command.dimensions),
                                    .global = command.global,
                                    .local = command.local});
    m_recording.timeline.host.push_back({HostSpan::Kind::Enqueue, call.start, call.end, name.text});
}

// A device stamps a command as queued during the call that queues it. So the offset between the clocks lies in a known
// interval at each command, and is moved only as far as that demands, which also follows their drift.
void LogReader::addTimes(const recording::TimesRecord& times)
{
    requireIntact(times.command < m_commands.size() && m_commands[times.command].record);
    const recording::CommandRecord& command = *std::exchange(m_commands[times.command].record, nullptr);
    const recording::CallRecord& call = command.call;
    if (times.status < 0)
        return addFailure("A command of " + nameOf(call.function), call, times.status);
    const bool hasTimes =
        isTime(times.queued) && isTime(times.ended) && times.started > 0 && times.started <= times.ended;
    if (!hasTimes)
        return;
    Queue& queue = m_queues[command.queue];
    const std::int64_t queued = times.queued > 0 ? std::min(times.queued, times.started) : times.started;
    queue.offset = std::clamp(queue.offset.value_or(call.start - queued), call.start - queued, call.end - queued);
    const std::int64_t started = std::max(times.started + *queue.offset, queue.isOutOfOrder ? 0 : queue.busyUntil);
    queue.busyUntil = started + (times.ended - times.started);
    requireIntact(isTime(queue.busyUntil));

    const auto [kind, object] = commandOf(call.function);
    const std::uint32_t launch = m_commands[times.command].launch;
    const std::uint32_t subject =
        launch == noLaunch ? static_cast<std::uint32_t>(object.front()) : m_recording.launches[launch].kernel;
    RunResult& timeline = m_recording.timeline;
    const auto [entry, isNew] =
        queue.labels.try_emplace({kind, subject, command.isSlowed != 0}, timeline.labels.size(), 0);
    if (isNew)
        timeline.labels.push_back(
            {.kind = kind,
             .name = launch == noLaunch ? std::string(object)
                                        : m_recording.kernels[subject].name + (command.isSlowed ? " (captured)" : ""),
             .queue = queue.title,
             .isRecorded = true});
    if (launch != noLaunch)
        m_recording.launches[launch].event = timeline.events.size();
    auto& [label, turns] = entry->second;
    timeline.events.push_back({queued + *queue.offset,
                               std::clamp(times.submitted, queued, times.started) + *queue.offset, started,
                               queue.busyUntil, label, turns++});
    m_recording.amounts.push_back(command.amount);
}

void LogReader::finish()
{
    RunResult& timeline = m_recording.timeline;
    if (!std::ranges::is_sorted(timeline.host, {}, &HostSpan::start))
        std::ranges::sort(timeline.host, {}, &HostSpan::start);
    if (!std::ranges::is_sorted(m_recording.launches, {}, &RecordedLaunch::index))
        std::ranges::sort(m_recording.launches, {}, &RecordedLaunch::index);
    const std::int64_t origin = timeline.host.empty() ? 0 : timeline.host.front().start;
    for (HostSpan& span : timeline.host) {
        span.start -= origin;
        span.end -= origin;
    }
    for (Event& event : timeline.events) {
        for (std::int64_t* time : {&event.queued, &event.submitted, &event.started, &event.ended})
            *time -= origin;
    }
    for (FailedCall& failure : m_recording.failures)
        failure.firstTime -= origin;
}

} // namespace kiln

#include "core/engine/collection.h"

#include "core/data/compare.h"
#include "core/data/error_survey.h"
#include "core/data/markers.h"

namespace kiln {
namespace {

void readRecorded(const DeviceState& device, Recorder& recorder, const ResidentBuffer& buffer, std::uint64_t first,
                  std::span<std::byte> bytes)
{
    recorder.transfer(EventKind::Read, buffer.layout.name, bytes.size(),
                      [&] { return device.queue.read(buffer.memory, first * buffer.layout.type.size, bytes); });
}

Bytes headOf(const DeviceState& device, Recorder& recorder, const ResidentBuffer& buffer)
{
    constexpr std::size_t headBytes = std::size_t{64} << 10;
    const std::size_t size = buffer.layout.type.size;
    Bytes bytes(std::min(buffer.memory.bytes(), headBytes / size * size));
    recorder.begin(HostSpan::Kind::Wait);
    if (!bytes.empty())
        readRecorded(device, recorder, buffer, 0, bytes);
    return bytes;
}

} // namespace

std::vector<ResidentBuffer> renamed(std::span<const ResidentBuffer> declared, std::span<const std::uint32_t> holders)
{
    std::vector<ResidentBuffer> buffers;
    for (std::size_t name = 0; name < holders.size(); ++name)
        buffers.emplace_back(declared[holders[name]]).layout.name = declared[name].layout.name;
    return buffers;
}

void forEachCheckedChunk(const DeviceState& device, std::span<const ResidentBuffer> buffers, ContentStore& contents,
                         Recorder& recorder, const CheckPlan& check,
                         const std::function<void(std::span<std::byte>, std::span<const std::byte>)>& use)
{
    const ResidentBuffer& buffer = buffers[check.buffer];
    Bytes scratch;
    forEachChunk(buffer.layout, [&](std::uint64_t first, std::span<std::byte> actual) {
        readRecorded(device, recorder, buffer, first, actual);
        scratch.resize(actual.size());
        std::span<const std::byte> expected = scratch;
        if (const auto* generator = std::get_if<Generator>(&check.expected))
            expected = contents.get(*generator, buffer.layout, first, scratch);
        else
            readRecorded(device, recorder, buffers[std::get<std::uint32_t>(check.expected)], first, scratch);
        use(actual, expected);
    });
}

CheckResult makeCheck(const DeviceState& device, std::span<const ResidentBuffer> buffers, ContentStore& contents,
                      Recorder& recorder, const CheckPlan& check)
{
    CheckResult result{buffers[check.buffer].layout.name};
    recorder.begin(HostSpan::Kind::Check, result.buffer);
    forEachCheckedChunk(device, buffers, contents, recorder, check, [&](auto actual, auto expected) {
        compare(check.type, actual, expected, check.tolerance, result);
        result.hasZeros = result.hasZeros || (check.rejectsUnwritten && hasZeros(check.type, actual));
    });
    if (ErrorSurvey survey(check); !result.passed() && !survey.isWideMiss()) {
        Recorder unused({});
        forEachCheckedChunk(device, buffers, contents, unused, check,
                            [&](auto actual, auto expected) { survey.add(actual, expected); });
        result.narrowMiss = survey.verdict();
    }
    return result;
}

void collect(const DeviceState& device, std::span<const CheckPlan> checks, ContentStore& contents, Recorder& recorder,
             RunResult& result)
{
    for (const CheckPlan& check : checks)
        result.checks.push_back(makeCheck(device, device.buffers, contents, recorder, check));
    for (const ResidentBuffer& buffer : device.buffers) {
        const Bytes head = buffer.isOutput ? headOf(device, recorder, buffer) : Bytes();
        result.buffers.push_back({buffer.layout, buffer.isOutput, head,
                                  std::ranges::count(device.previous, buffer.layout, &ResidentBuffer::layout) > 0});
    }
    recorder.moveTo(result);
}

} // namespace kiln

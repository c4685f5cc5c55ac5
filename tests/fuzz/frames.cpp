#include "core/ipc/codec.h"
#include "core/ipc/vetting.h"
#include "core/model/any_query.h"
#include "tests/fuzz/harness.h"

#include <cstring>

// What helpers send. Nearly any change to a whole frame would only break its header, so an input is shorter: a byte
// that picks the request, one for the message's kind, and then the frame's body.
// One that starts with K is a whole frame.

namespace kiln::fuzz {
namespace {

struct Talk
{
    ipc::Message request, answer;
};

Plan smallPlan()
{
    const Type pair = aggregateType(Type::Kind::Array, "half[2]", 4, {{.type = vectorType(Scalar::Half)}});
    const Type body =
        aggregateType(Type::Kind::Struct, "Body", 8, {{"id", 0, vectorType(Scalar::Int)}, {"w", 4, pair}});
    Plan plan;
    plan.buffers.emplace_back().layout = {"a", body, {4}};
    plan.buffers.back().init.emplace();
    plan.launches.push_back({{0}, "main", "k", {Expression::constant(4)}});
    plan.steps.push_back({PlanStep::Repeat{{0}, Expression::constant(2), {{PlanStep::Launch{0}}}}});
    plan.checks.emplace_back();
    plan.queues.emplace_back();
    plan.labels.push_back({EventKind::Kernel, "k"});
    return plan;
}

Finding smallFinding()
{
    Finding finding{FindingKind::OutOfBounds, "It writes a[4].", "", {{"k.cl", 3, 5, {4}, "writes"}}, StepInstance{}};
    finding.buffer = "a";
    finding.isBuffer = true;
    finding.index = 4;
    return finding;
}

RunResult smallResult(const Plan& plan)
{
    RunResult result{.id = 1, .labels = plan.labels, .events = {{1, 2, 3, 4}}};
    result.buffers.push_back({plan.buffers.front().layout, true, Bytes(8)});
    result.checks.push_back({"a", 4, 1, 2, "1", "0"});
    result.host.emplace_back();
    result.overruns.push_back(smallFinding());
    return result;
}

PlatformInfo smallPlatform()
{
    DeviceInfo device;
    device.limits = {64, {64, 64, 64}};
    for (std::size_t kind = 0; kind < imageKindCount; ++kind)
        device.memory.largestImages.at(kind).assign(axesOf(static_cast<ImageKind>(kind)), 8);
    device.properties = SharedProperties({{"CL_DEVICE_NAME", "Device", "Name", std::string("cpu"), "cpu"}});
    return {"p", "p.so", {}, {device}};
}

template<typename Query>
Talk scanTalk(const Query& query, const typename Query::Answer& answer)
{
    return {ipc::ScanSlice{1, 2, std::make_shared<AnyQuery>(AnyQuery{query})},
            ScanState{1, std::make_shared<AnyAnswer>(AnyAnswer{answer})}};
}

/// The first is a run, which the scans are about.
std::vector<Talk> makeTalks()
{
    using namespace ipc;
    const Plan plan = smallPlan();
    const std::vector<Finding> findings{smallFinding()};
    RunResult measured = smallResult(plan);
    measured.measurements.emplace().own = {{{5.0}}, {6.0}, {}, 1};
    KernelInfo kernel;
    kernel.parameters.push_back({"a", "int*", Parameter::Kind::Pointer});
    Trial trial;
    trial.plan = plan;
    trial.budget.most = 2;
    const DataSource source{"a"};
    Observations observed;
    observed.kernels.push_back({.program = "p", .name = "k", .launches = 1, .largestGroup = {8, 1, 1}});

    std::vector<Talk> talks;
    const auto add = [&](const auto& request, const auto& answer) { talks.push_back({request, answer}); };
    add(Run{0, 1, plan}, smallResult(plan));
    add(Run{0, 1, plan, false, false, Sampling()}, measured);
    add(Done(), Run{0, 1, plan}); // a worker reads requests with the same code
    add(Done(), Outcome{Status::Invalid, "No.", "steps[0]"});
    add(Done(), Output{"text"});
    add(Advance(), RunProgress());
    add(FindDrivers(), Survey{{{"p.so", "p.icd"}}, {{"0:1", 4318, "m"}}});
    add(LoadDriver(), PlatformList{{smallPlatform()}});
    add(Build(), DriverBuild{true, {"log"}, {kernel}});
    add(RunProbe{.count = 1}, ProbeValues{{7}});
    add(GetImageFormats(), ImageFormatList{{{{{"RGBA", "float"}}}}});
    add(GetObjects(), ObjectList{{{"Kernels", "k"}}});
    add(MeasurePeaks(), PeakProgress());
    add(GetLocalSizes{0, {{8}}}, LocalSizeList{{{4}}});
    add(Advance(), StopReport{false, 1, StepInstance(), {{0, 9}}, findings, {"note"}, {}, observed});
    add(Advance(), StepProgress{0.5, findings});
    add(TraceLaunch{{}, {.mirrorBytes = 8}},
        TraceRecord{.mirror = Bytes(8), .log = Bytes(8), .faults = {"fault"}, .local = {4}});
    add(ProbeLaunch{{}, {.type = vectorType(Scalar::Int)}},
        ProbeResult{.items = 2, .reached = 1, .min = Bytes(4), .max = Bytes(4)});
    add(RunTrial{0, trial}, TrialResult{measured.checks, findings, {5.0}, false, {{"a"}}});
    add(ReadSource(), SourceReading{{kernel}, {{"Body", plan.buffers.front().layout.type}}});
    talks.push_back(scanTalk(query::Elements{source, 3, 2}, {Bytes(8)}));
    talks.push_back(scanTalk(query::Summary{source}, {}));
    talks.push_back(scanTalk(query::Tile{source, 0, 2, 2, 0, 0, 1, 2, 2, {0}}, {1, 1, {0.5}}));
    talks.push_back(scanTalk(query::Histogram{source, {}, 0, 1, 2}, {{1, 3}}));
    talks.push_back(scanTalk(query::Find{source}, {Position{1, 1}}));
    talks.push_back(scanTalk(query::Comparison{"a"}, {1, 0, Position{1, 2}}));
    return talks;
}

const std::vector<Talk>& talks()
{
    static const std::vector<Talk> all = makeTalks();
    return all;
}

ipc::Message decodeWhole(std::string_view frame)
{
    const auto read = [&](std::span<std::byte> part) {
        if (part.size() > frame.size())
            throw Error({Status::Crashed, "The helper has ended."});
        std::ranges::copy(std::as_bytes(std::span(frame.substr(0, part.size()))), part.begin());
        frame.remove_prefix(part.size());
    };
    return ipc::decode(read).message;
}

ipc::Message decodeShort(std::string_view input)
{
    const std::string_view body = input.substr(2);
    const ipc::FrameHeader header{.kind = static_cast<std::uint8_t>(input[1]), .bodyBytes = body.size()};
    return decodeWhole(std::string(reinterpret_cast<const char*>(&header), sizeof(header)).append(body));
}

/// The rest of Kiln indexes by a vetted answer without looking again.
void useResult(const RunResult& result)
{
    launchTimes(result);
    for (std::size_t i = 0; i < result.events.size(); ++i)
        awaitedBy(i, result.events, result.labels);
    for (const CheckResult& check : result.checks)
        describe(check);
    for (const Finding& finding : result.overruns)
        describe(finding);
    for (const BufferResult& buffer : result.buffers) {
        if (!buffer.head.empty())
            formatElement(buffer.layout.type, &buffer.head[buffer.head.size() - buffer.layout.type.size]);
    }
}

} // namespace

void feedFrame(std::string_view input)
{
    static const ipc::Vetter afterRun = [] {
        ipc::Vetter vetter;
        Talk run = talks().front();
        vetter.noteRequest(ipc::BeginSteps{0, 1, StepSetup{smallPlan()}});
        vetter.check(run.request, run.answer);
        return vetter;
    }();
    const bool isWhole = input.size() < 2 || input.starts_with('K');
    ipc::Message answer = isWhole ? decodeWhole(input) : decodeShort(input);
    const ipc::Message& request = talks()[static_cast<std::uint8_t>(input[0]) % talks().size()].request;
    ipc::Vetter vetter = afterRun;
    vetter.noteRequest(request);
    vetter.check(request, answer);
    if (const auto* result = std::get_if<RunResult>(&answer))
        useResult(*result);
}

std::vector<std::string> frameSeeds()
{
    const auto whole = [](const ipc::Message& message) {
        const Bytes frame = ipc::encode(1, message);
        return std::string(reinterpret_cast<const char*>(frame.data()), frame.size());
    };
    std::vector<std::string> seeds{whole(ipc::PutArray{"key", 4, Bytes(4)})};
    for (std::size_t i = 0; i < talks().size(); ++i) {
        const std::string frame = whole(talks()[i].answer);
        ipc::FrameHeader header;
        std::memcpy(&header, frame.data(), sizeof(header));
        seeds.push_back(std::string{static_cast<char>(i), static_cast<char>(header.kind)}
                        + frame.substr(sizeof(header)));
    }
    return seeds;
}

} // namespace kiln::fuzz

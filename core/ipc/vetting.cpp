#include "core/ipc/vetting.h"

#include "core/ipc/requirements.h"
#include "core/ipc/vetting_steps.h"
#include "core/model/any_query.h"
#include "core/model/limits.h"
#include "core/model/overloaded.h"
#include "core/model/text.h"

#include <cmath>

namespace kiln::ipc {
namespace {

constexpr std::size_t mostDrivers = 32; // each costs a process and a connection
constexpr std::size_t mostDevices = 1024, mostProperties = 4096;

void vet(std::vector<Property>& properties)
{
    require(properties.size() <= 16 * mostProperties, "the number of properties");
    for (Property& property : properties)
        clean(property.name, property.group, property.label, property.text, property.meaning, property.items);
}

void vet(Survey& survey)
{
    require(survey.drivers.size() <= mostDrivers && survey.cards.size() <= mostDevices, "the number of drivers");
    for (DriverInfo& driver : survey.drivers) {
        require(driver.origin != DriverInfo::added, "a driver's origin");
        clean(driver.library, driver.origin);
    }
    for (Card& card : survey.cards)
        clean(card.address, card.module);
    clean(survey.deniedFiles, survey.variables);
}

void vet(std::vector<PlatformInfo>& platforms)
{
    std::vector<std::uint32_t> seen;
    require(platforms.size() <= mostDrivers, "the number of platforms");
    for (PlatformInfo& platform : platforms) {
        clean(platform.name, platform.library);
        vet(platform.properties);
        for (DeviceInfo& device : platform.devices) {
            require(device.index < mostDevices && !contains(seen, device.index)
                        && (!device.parent || contains(seen, *device.parent)),
                    "a device's number");
            seen.push_back(device.index);
            require(device.limits.groupSize > 0 && !contains(device.limits.groupExtent, 0U)
                        && device.memory.subBufferAlignment > 0,
                    "a device's limits");
            for (std::size_t kind = 0; kind < imageKindCount; ++kind)
                require(device.memory.largestImages[kind].size() == axesOf(static_cast<ImageKind>(kind)),
                        "an image limit");
            // These become arguments of libclang.
            require(contains(std::array{"CL1.2", "CL3.0"}, device.dialect.standard), "a device's language");
            std::erase_if(device.dialect.extensions, [](const std::string& name) { return !isIdentifier(name); });
            clean(device.name, device.vendor, device.platform, device.driverVersion, device.partitionFailure);
            std::vector<Property> properties = device.properties.all();
            vet(properties);
            device.properties = SharedProperties(std::move(properties));
        }
    }
}

void vet(const Build& request, DriverBuild& build)
{
    require(!build.logs.empty() && build.logs.size() <= request.units.size() + 1, "the number of build logs");
    clean(build.logs);
    for (KernelInfo& kernel : build.kernels) {
        clean(kernel.name);
        require(kernel.file.empty() && kernel.usage == KernelUsage() && kernel.parameters.size() <= mostProperties
                    && (kernel.requiredGroup.empty()
                        || (kernel.requiredGroup.size() == 3 && !contains(kernel.requiredGroup, 0U))),
                "a kernel");
        for (Parameter& parameter : kernel.parameters) {
            Type& type = parameter.type;
            clean(parameter.name, parameter.spelling, type.name);
            type = builtinType(type.name).value_or(Type{type.name}); // all that a driver can know
            parameter.reach.clear();
        }
    }
}

void vet(const SampleSet& set, const Plan& plan, std::size_t count)
{
    const auto fits = [&](const std::vector<double>& samples) {
        return samples.size() == count && std::ranges::all_of(samples, isFigure);
    };
    const std::vector<std::uint32_t> numbers = kernelNumbers(plan);
    require(count > 0 && set.commands > 0 && fits(set.total) && (set.processor.empty() || fits(set.processor))
                && set.kernels.size() == (numbers.empty() ? 0 : std::ranges::max(numbers) + 1)
                && std::ranges::all_of(set.kernels, fits),
            "a benchmark's samples");
}

void vetEvents(const Plan& plan, RunResult& result)
{
    require(result.labels.size() >= plan.labels.size(), "the number of labels");
    for (std::size_t i = 0; i < result.labels.size(); ++i) {
        EventLabel& label = result.labels[i];
        if (i >= plan.labels.size()) {
            require(isTransfer(label.kind) && label.path.empty() && label.after.empty(), "a label");
            clean(label.name, label.queue);
            continue;
        }
        const bool isFill = plan.labels[i].kind == EventKind::Write && label.kind == EventKind::Fill;
        label = plan.labels[i];
        label.kind = isFill ? EventKind::Fill : label.kind;
    }
    constexpr std::int64_t longest = std::int64_t{1} << 55; // over a year
    const auto inOrder = [](std::initializer_list<std::int64_t> times) {
        return std::ranges::is_sorted(times) && *times.begin() > -longest && *std::rbegin(times) < longest;
    };
    std::int64_t total = 0;
    for (const Event& event : result.events) {
        require(event.label < result.labels.size()
                    && inOrder({event.queued, event.submitted, event.started, event.ended}),
                "an event");
        require((total += event.duration()) < 128 * longest, "the sum of the times");
    }
    for (HostSpan& span : result.host) {
        require(inOrder({span.start, span.end}), "a time on the host");
        clean(span.name);
    }
}

void vet(const Run& request, RunResult& result)
{
    const Plan& plan = request.plan;
    require(result.id == request.id && result.buffers.size() == plan.buffers.size()
                && result.checks.size() == plan.checks.size(),
            "a run's result");
    vetEvents(plan, result);
    vetFindings(plan, result.overruns);
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
        BufferLayout& layout = result.buffers[i].layout;
        const auto isSource = [&](const BufferPlan& buffer) { // swaps move layouts between names
            return buffer.layout.type == layout.type && buffer.layout.shape == layout.shape
                && buffer.layout.image == layout.image;
        };
        const auto source = isSource(plan.buffers[i]) ? plan.buffers.begin() + static_cast<std::ptrdiff_t>(i)
                                                      : std::ranges::find_if(plan.buffers, isSource);
        require(source != plan.buffers.end(), "a buffer's layout");
        layout = source->layout;
        layout.name = plan.buffers[i].layout.name;
        const std::size_t head = result.buffers[i].head.size();
        require(head == 0 || (head <= layout.bytes() && head % layout.type.size == 0), "a buffer's first elements");
    }
    for (std::size_t i = 0; i < plan.checks.size(); ++i) {
        CheckResult& check = result.checks[i];
        const BufferLayout& layout = result.buffers.at(plan.checks[i].buffer).layout;
        require(check.buffer == layout.name && (check.passed() || check.firstIndex < layout.count()), "a check");
        clean(check.actual, check.expected);
    }
    require(result.measurements.has_value() == request.sampling.has_value(), "a benchmark");
    if (auto& measured = result.measurements) {
        vet(measured->own, plan, measured->own.total.size());
        require(measured->rivals.size() == request.sampling->rivals.size(), "a baseline");
        for (std::size_t i = 0; i < measured->rivals.size(); ++i) {
            if (auto& samples = measured->rivals[i].samples)
                vet(*samples, request.sampling->rivals[i], measured->own.total.size());
            clean(measured->rivals[i].failure);
        }
        require(std::ranges::all_of(std::array{measured->seconds, measured->timerResolution, measured->launchLatency,
                                               measured->waiting},
                                    isFigure),
                "a benchmark");
    }
}

void vet(const Trial& trial, TrialResult& result)
{
    const Plan& plan = trial.plan;
    vetFindings(plan, result.overruns);
    for (CheckResult& check : result.checks)
        clean(check.buffer, check.actual, check.expected);
    const bool isChecked = trial.task == Trial::Task::Verify && !plan.checks.empty();
    require(!isChecked || result.checks.size() == plan.checks.size(), "a trial's checks");
    require(result.samples.size() <= trial.budget.most && std::ranges::all_of(result.samples, isFigure)
                && (!result.samples.empty() || !result.isRight() || trial.budget.most == 0),
            "a trial's samples");
    for (OutputComparison& comparison : result.comparisons)
        clean(comparison.buffer);
    clean(result.changedInputs);
}

using LayoutOf = std::function<BufferLayout(const DataSource&)>;

bool fits(const AnyQuery& asked, const AnyAnswer& given, const LayoutOf& layoutOf)
{
    const auto isInside = [&](const DataSource& source, const Position& position) {
        const BufferLayout layout = layoutOf(source);
        return position == Position()
            || (position.element < layout.count() && position.component < layout.type.components.size());
    };
    using namespace query;
    const Overloaded test{
        [&](const Elements& query, const Elements::Answer& answer) {
            const BufferLayout layout = layoutOf(query.source);
            return answer.bytes.size()
                == std::min(query.count, layout.count() - std::min(query.first, layout.count())) * layout.type.size;
        },
        [](const Summary&, const Statistics&) { return true; },
        [](const Tile& query, const Tile::Answer& answer) {
            return answer.columns <= query.columns && answer.rows <= query.rows
                && answer.values.size() == std::size_t{answer.columns} * answer.rows * query.components.size();
        },
        [](const Envelope& query, const Envelope::Answer& answer) { return answer.buckets.size() <= query.buckets; },
        [](const Histogram& query, const Histogram::Answer& answer) { return answer.counts.size() == query.bins; },
        [](const Scatter& query, const Scatter::Answer& answer) {
            return answer.counts.size() == std::size_t{query.x.cells} * query.y.cells;
        },
        [&](const Find& query, const Find::Answer& answer) {
            return isInside(query.source, answer.found.value_or(Position()));
        },
        [&](const Comparison& query, const Comparison::Answer& answer) {
            const std::array positions{answer.first.value_or(Position()), answer.absolute.at, answer.relative.at,
                                       answer.ulp.at};
            return answer.first.has_value() == (answer.mismatches > 0)
                && std::ranges::all_of(positions,
                                       [&](const Position& position) { return isInside({query.buffer}, position); });
        },
    };
    return std::visit(
        [&]<typename Query>(const Query& query) {
            const auto* answer = std::get_if<typename Query::Answer>(&given.form);
            return answer && test(query, *answer);
        },
        asked.form);
}

template<typename Request>
const Request& as(const Message& request)
{
    require(std::holds_alternative<Request>(request), "the kind of answer");
    return std::get<Request>(request);
}

} // namespace

void Vetter::noteRequest(const Message& request)
{
    m_printedBytes = 0;
    if (const auto* begin = std::get_if<BeginSteps>(&request)) {
        m_stepped = {begin->device, begin->id, begin->setup.plan};
        m_stepped.plan.checks.clear();
        m_probes.clear();
    }
    const auto* seek = std::get_if<Seek>(&request);
    if (seek)
        m_stepped.id = seek->id;
    if (seek && seek->dropsProbes)
        m_probes.clear();
    if (std::holds_alternative<Run>(request) || std::holds_alternative<Advance>(request) || seek)
        m_scans.clear();
    if (const auto* slice = std::get_if<ScanSlice>(&request)) {
        for (const std::uint64_t id : slice->dropped)
            m_scans.erase(id);
        if (slice->query)
            m_scans[slice->id] = slice->query;
    }
}

void Vetter::checkScan(const ScanSlice& request, const ScanState& state)
{
    const auto scan = m_scans.find(request.id);
    require(request.run == m_run && scan != m_scans.end() && std::isfinite(state.fraction), "a scan");
    if (!state.answer)
        return;
    const auto layoutFor = [&](const DataSource& source) {
        const BufferLayout* buffer = findNamed(m_buffers, source.buffer);
        require(buffer != nullptr, "a scan's buffer");
        return layoutOf(source, *buffer);
    };
    require(fits(*scan->second, *state.answer, layoutFor), "a scan's answer");
    m_scans.erase(scan);
}

void Vetter::check(const Message& request, Message& answer)
{
    const auto vetPeaks = [&](const Peaks& peaks) {
        as<MeasurePeaks>(request);
        require(std::ranges::all_of(peaks.figures, isFigure), "a ceiling");
    };
    const bool isStepping = std::holds_alternative<Advance>(request) || std::holds_alternative<Seek>(request)
                         || std::holds_alternative<TraceLaunch>(request)
                         || std::holds_alternative<ProbeLaunch>(request);
    const Overloaded inspect{
        [](Outcome& failure) {
            require(!failure.ok(), "a failure");
            clean(failure.message, failure.place);
        },
        [&](Output& output) {
            require((m_printedBytes += output.text.size()) <= limits::outputBytes, "the length of the output");
        },
        [&](RunProgress&) {
            require(std::holds_alternative<Run>(request) || std::holds_alternative<RunTrial>(request)
                        || std::holds_alternative<BeginSteps>(request) || isStepping,
                    "a notice");
        },
        [&](TrialResult& result) { vet(as<RunTrial>(request).trial, result); },
        [&](StepProgress& progress) {
            require(isStepping, "a notice");
            vetProgress(m_stepped.plan, progress);
        },
        [&](StopReport& stopReport) { vetStopReport(m_stepped.plan, stopReport); },
        [&](TraceRecord& record) { vetRecord(as<TraceLaunch>(request).request, record); },
        [&](ProbeResult& result) {
            vetProbe(as<ProbeLaunch>(request).request, result);
            m_probes.insert(m_probes.end(), result.buffers.begin(), result.buffers.end());
        },
        [&](LocalSizeList& list) { vetLocalSizes(as<GetLocalSizes>(request).globalSizes, list.sizes); },
        [&](PeakProgress& progress) { vetPeaks(progress.peaks); },
        [&](Peaks& peaks) { vetPeaks(peaks); },
        [](Survey& survey) { vet(survey); },
        [](PlatformList& list) { vet(list.platforms); },
        [](PropertyList& list) { vet(list.properties); },
        [](ObjectList& list) {
            for (LiveObject& object : list.objects) {
                clean(object.kind, object.name);
                vet(object.properties);
            }
        },
        [&](DriverBuild& build) { vet(as<Build>(request), build); },
        [&](ProbeValues& probe) { require(probe.values.size() == as<RunProbe>(request).count, "a probe"); },
        [](ImageFormatList& list) {
            for (std::vector<ImageFormat>& formats : list.formats)
                std::erase_if(formats, [](const ImageFormat& format) {
                    return !contains(imageOrderNames(), format.order) || !contains(imageChannelNames(), format.channel);
                });
        },
        [&](RunResult& result) {
            const bool isStepped =
                std::holds_alternative<GetSteppedResult>(request) || std::holds_alternative<Seek>(request);
            vet(isStepped ? m_stepped : as<Run>(request), result);
            m_run = result.id;
            m_buffers = isStepped ? m_probes : std::vector<BufferLayout>();
            std::ranges::transform(result.buffers, std::back_inserter(m_buffers), &BufferResult::layout);
        },
        [&](ScanState& state) { checkScan(as<ScanSlice>(request), state); },
        // These need no vetting: a binary is only stored or handed on, and keys are only searched.
        [](OneOf<Done, ProgramBinary, ArrayKeys> auto&) {},
        // A recording is checked where its pieces are stored, and again whenever it is read.
        [](RecordingProgress&) {},
        // The helpers that hold Clang are always on this machine, and run no kernel that could damage them.
        [](OneOf<SourceReading, FeatureUses, Translation, CodeAnalysis, Completions, Overloads, CodeSymbol,
                 InstrumentedProgram, Assembly> auto&) {},
        // Child::ask() refuses a request that comes as an answer.
        [](IsRequest auto&) {},
    };
    std::visit(inspect, answer);
}

} // namespace kiln::ipc

#include "core/tools/profiling/profiler.h"

#include "core/building/listings.h"
#include "core/devices/ceilings.h"
#include "core/formats/files.h"
#include "core/model/limits.h"
#include "core/model/text.h"
#include "core/pipeline/step_instances.h"
#include "core/pipeline/stepped_run.h"
#include "core/tools/checking/instrumented_job.h"
#include "core/tools/profiling/adviser.h"
#include "core/tools/profiling/tally.h"

#include <sstream>

namespace kiln {
namespace {

/// One run of instrumented kernels.
struct Observed
{
    Observations observations;
    std::vector<std::string> notes;
    std::map<std::string, std::string> originals; ///< the names of the programs, by those of their copies
};

std::uint32_t positionOfBuffer(const Plan& plan, const std::string& name)
{
    std::vector<std::string> names;
    for (const BufferPlan& buffer : plan.buffers) {
        if (buffer.layout.name == name && buffer.layout.image)
            refuse("{} is an image. Only the elements of a buffer can be counted.", inQuotes(name));
        if (buffer.layout.name == name)
            return names.size();
        names.push_back(buffer.layout.name);
    }
    refuse("There is no buffer {}. {}", inQuotes(name), suggestion(name, names));
}

/// `report` gets the builds, the plan and any faults, which are an Error.
Observed observe(Pipeline& pipeline, const ProfileRequest& request, Instrumentation instrumentation,
                 const Control& control, Report& report, const std::string& buffer = {})
{
    const Target& target = request.device;
    const Architecture architecture = architectureFor(target.device, request.architecture);
    const PreparedRun run = planFor(Goal::Validate, pipeline, request.job, target, control, report);
    if (run.launchCount == 0)
        refuse("The workspace launches no kernel.");
    std::optional<WatchedElement> watched;
    if (instrumentation == Instrumentation::Touches)
        watched = {.position = positionOfBuffer(run.plan, buffer)};
    InstrumentedJob job = instrumentJob(pipeline, run, report,
                                        {.instrumentation = instrumentation,
                                         .hasGpuSizes = target.device.type != DeviceType::Gpu && !architecture.isCpu()
                                                     && instrumentation == Instrumentation::Profile},
                                        target, control);
    Observed observed{.notes = std::move(job.notes)};
    for (const std::string& program : job.sourceless) {
        observed.notes.push_back(
            fmt::format("{} has no source to profile, since it is SPIR-V or a device binary.", inQuotes(program)));
        if (job.setup.instrumented->programs.empty())
            refuse("{}", observed.notes.back());
    }
    for (std::size_t i = 0; i < run.plan.launches.size(); ++i)
        observed.originals[job.run.plan.launches[i].program] = run.plan.launches[i].program;
    job.setup.instrumented->architecture = architecture;
    job.setup.instrumented->watched = watched;

    control.announce("Profiling");
    SteppedRun steps(job.run, target, job.setup, {control.stop, control.timeout});
    steps.onProgress = [&](const StepProgress& progress) {
        control.announce(fmt::format("Profiling: {:.0f}%", 100 * progress.fraction));
    };
    StopReport stopReport;
    reportingAssertion(report, [&] { stopReport = steps.advance({.namesForNext = true}); });
    observed.observations = std::move(stopReport.observations);
    report.findings = completed(std::move(stopReport.findings), *report.plan, *report.workspace);
    return observed;
}

void refuseFaults(const Report& report)
{
    if (!report.findings.empty())
        throw Error({Status::Failed, "Fix this fault first: " + describe(report.findings.front())});
}

/// The lines of the user's files, as they were built.
class SourceLines
{
public:
    explicit SourceLines(const FileContext& files)
        : m_files(files)
    {
    }

    std::string at(const std::string& file, int line)
    {
        const auto [entry, isNew] = m_texts.try_emplace(file);
        if (isNew) // the defines have no file
            attempt([&, &lines = entry->second] { lines = read(file); });
        return line >= 1 && line <= std::ssize(entry->second) ? entry->second[line - 1] : "";
    }

private:
    std::vector<std::string> read(const std::string& file) const
    {
        constexpr std::size_t longestLine = 200;
        const auto edited = m_files.edited.find(file);
        std::istringstream text(edited != m_files.edited.end() ? *edited->second
                                                               : readText(file, limits::sourceBytes).text);
        std::vector<std::string> lines;
        for (std::string line; std::getline(text, line);)
            lines.push_back(printable(trimmed(line).substr(0, longestLine)));
        return lines;
    }

    const FileContext& m_files;
    std::map<std::string, std::vector<std::string>> m_texts;
};

class Profiler
{
public:
    Profiler(Pipeline& pipeline, const ProfileRequest& request, const Control& control)
        : m_pipeline(pipeline)
        , m_request(request)
        , m_device(request.device.device)
        , m_control(control)
        , m_lines(request.job.files)
    {
    }

    /// Everything but the times and the advice.
    Profile count(Report& report)
    {
        Observed observed = observe(m_pipeline, m_request, Instrumentation::Profile, m_control, report);
        m_profile.architecture = architectureFor(m_device, m_request.architecture);
        m_profile.isForeign = !m_request.architecture.empty() && !isArchitectureOf(m_device, m_profile.architecture);
        m_profile.computeUnits = m_device.number("CL_DEVICE_MAX_COMPUTE_UNITS");
        m_profile.notes = std::move(observed.notes);
        double cost = 0;
        for (const ObservedKernel& kernel : observed.observations.kernels) {
            const std::string& program = observed.originals.at(kernel.program);
            cost += m_profile.kernels.emplace_back(profileOf(kernel, program, report)).cost;
            if (std::ranges::count(observed.observations.kernels, kernel.name, &ObservedKernel::name) > 1)
                m_profile.kernels.back().name = program + "." + kernel.name;
        }
        for (KernelProfile& kernel : m_profile.kernels) {
            kernel.metrics.set(Metric::CostShare, cost > 0 ? kernel.cost / cost : 0);
            for (LineProfile& line : kernel.lines)
                line.metrics.set(Metric::CostShare, cost > 0 ? line.cost / cost : 0);
        }
        if (std::ranges::any_of(m_profile.kernels, &KernelProfile::isSampled))
            m_profile.notes.emplace_back("Counts are exact. Address patterns and active lanes come from a sample of "
                                         "warps, spread over all work-groups and iterations.");
        return std::move(m_profile);
    }

private:
    /// What a compiler for the profile's architecture says.
    std::optional<KernelResources> resourcesOf(const KernelInfo& kernel, const std::string& program,
                                               const Report& report)
    {
        if (!m_profile.isForeign)
            return kernel.resources;
        if (m_profile.architecture.name != "amd")
            return {};
        const auto [entry, isNew] = m_amdCode.try_emplace(program);
        if (isNew) {
            const auto built = std::ranges::find(report.built, program, &BuiltProgram::name);
            entry->second = amdListingOf(m_pipeline.instrumenter(), **built, m_control);
            if (const std::string& problem = entry->second.listing.problem; !problem.empty())
                m_profile.notes.push_back("Registers and occupancy are not known. " + problem);
        }
        const auto known = entry->second.resources.find(kernel.name);
        return known == entry->second.resources.end() ? std::nullopt : std::optional(known->second);
    }

    KernelProfile profileOf(const ObservedKernel& observed, const std::string& program, const Report& report)
    {
        constexpr std::uint64_t stackOfLibrary = 48; // sin() and its kin keep an array there
        const KernelInfo& info = *findNamed(findNamed(report.programs, program)->kernels, observed.name);
        const std::optional<KernelResources> resources = resourcesOf(info, program, report);
        KernelProfile kernel =
            tallyKernel(observed, m_profile.architecture, resources && resources->stackBytes > stackOfLibrary);
        kernel.program = program;
        kernel.file = info.file;
        kernel.line = info.line;
        kernel.resources = resources;
        for (LineProfile& line : kernel.lines)
            line.text = m_lines.at(line.file, line.line);

        const std::uint64_t registers = resources ? resources->registers.value_or(0) : 0;
        const std::uint64_t localBytes = resources ? resources->localBytes : info.usage.localBytes;
        if (const auto capacity = capacityOf(m_device, m_profile.architecture))
            kernel.occupancy = occupancyOf(*capacity, elementCount(observed.largestGroup), registers,
                                           localBytes + observed.localArgumentBytes);
        if (registers > 0)
            kernel.metrics.set(Metric::Registers, registers);
        if (registers > 0 && kernel.occupancy)
            kernel.metrics.set(Metric::Occupancy, kernel.occupancy->share());
        return kernel;
    }

    Pipeline& m_pipeline;
    const ProfileRequest& m_request;
    const DeviceInfo& m_device;
    const Control& m_control;
    SourceLines m_lines;
    std::map<std::string, AmdListing> m_amdCode; ///< by program
    Profile m_profile;
};

void addTimes(Profile& profile, const Plan& plan, const RunResult& result)
{
    const std::vector<LaunchTime> times = launchTimes(result);
    for (KernelProfile& kernel : profile.kernels) {
        Metrics& metrics = kernel.metrics;
        for (std::size_t i = 0; i < times.size(); ++i) {
            const LaunchPlan& launch = plan.launches[i];
            if (launch.program == kernel.program
                && (launch.kernel == kernel.name || launch.program + "." + launch.kernel == kernel.name))
                metrics.add(Metric::Time, static_cast<double>(times[i].total));
        }
        const double time = metrics[Metric::Time];
        if (time <= 0)
            continue;
        metrics.set(Metric::RequestedRate, metrics.globalBytes() / time);
        metrics.set(Metric::FlopRate, metrics[Metric::Flops] / time);
        if (metrics.find(Metric::DistinctLoadBytes))
            metrics.set(Metric::DistinctRate, metrics.distinctBytes() / time);
    }
}

} // namespace

ProfileReport profileOnDevice(Pipeline& pipeline, const ProfileRequest& request, const Control& control)
{
    ProfileReport result;
    Report& report = result.report;
    report.outcome = attempt([&] {
        result.profile = Profiler(pipeline, request, control).count(report);
        // The original kernels would really make these accesses.
        refuseFaults(report);
    });
    if (report.outcome.ok()) {
        Job job = request.job;
        job.isGuarded = false;
        report = pipeline.perform(Goal::Run, job, &request.device, control);
    }
    if (report.outcome.status == Status::Stopped)
        result.profile.reset();
    if (!result.profile)
        return result;
    const DeviceInfo& device = request.device.device;
    if (report.result)
        addTimes(*result.profile, *report.plan, *report.result);
    if (const auto known = recallPeaks(device.fullName(), device.driverVersion))
        applyCeilings(*result.profile, known->peaks);
    result.profile->advice = adviceFor(*result.profile);
    return result;
}

CountedWork countedWorkOf(const Profile& profile)
{
    CountedWork work;
    for (const KernelProfile& kernel : profile.kernels)
        work[kernel.name] = {kernel.metrics.distinctBytes(), kernel.metrics[Metric::Flops]};
    return work;
}

CountedWork countWork(Pipeline& pipeline, const ProfileRequest& request, const Control& control)
{
    Report report;
    const Profile profile = Profiler(pipeline, request, control).count(report);
    refuseFaults(report);
    return countedWorkOf(profile);
}

TouchMap mapTouches(Pipeline& pipeline, const ProfileRequest& request, const std::string& buffer,
                    const Control& control)
{
    Report report;
    return observe(pipeline, request, Instrumentation::Touches, control, report, buffer).observations.touches.value();
}

std::vector<GroupTimeline> timeGroups(Pipeline& pipeline, const ProfileRequest& request, const Control& control)
{
    Report report;
    Observed observed = observe(pipeline, request, Instrumentation::Clocks, control, report);
    if (observed.observations.timelines.empty())
        refuse("Kiln cannot time these work-groups. It knows the clocks of NVIDIA GPUs and x86 CPUs, and times "
               "launches of up to 4 million groups.");
    return std::move(observed.observations.timelines);
}

std::string describe(const TouchMap& map)
{
    const std::uint64_t count = map.buffer.count();
    if (map.total == 0)
        return fmt::format("No kernel touches {}.", map.buffer.name);
    const double mean = static_cast<double>(map.total) / static_cast<double>(count - map.untouched);
    return fmt::format("{}: {} of {} touched, {}.", map.buffer.name, formatCount(count - map.untouched),
                       plural(count, "element"),
                       mean == static_cast<double>(map.most)
                           ? (map.most == 1 ? "once" : plural(map.most, "time")) + " each"
                           : fmt::format("{:.4g} times on average and {} at most", mean, formatCount(map.most)));
}

std::string describe(const GroupTimeline& timeline)
{
    return fmt::format(
        "{}: {} in {}. A group takes {} to {}, with a median of {}. The compute units are idle for {} of "
        "the time.",
        timeline.kernel, plural(timeline.groups, "work-group"), formatDuration(timeline.span),
        formatDuration(timeline.shortest), formatDuration(timeline.longest), formatDuration(timeline.median),
        formatShare(timeline.idleShare));
}

} // namespace kiln

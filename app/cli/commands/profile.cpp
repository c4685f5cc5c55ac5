#include "app/cli/findings.h"
#include "app/cli/job_command.h"
#include "app/cli/profile_text.h"
#include "core/devices/ceilings.h"
#include "core/formats/files.h"
#include "core/tools/profiling/profile_comparison.h"
#include "core/tools/profiling/profile_json.h"
#include "core/tools/profiling/profiler.h"

namespace kiln::cli {
namespace {

Json gridJson(const Grid& grid)
{
    return {{"columns", grid.columns}, {"rows", grid.rows}, {"values", grid.values}};
}

Json timelineJson(const GroupTimeline& timeline)
{
    return {{"kernel", timeline.kernel},        {"work_groups", timeline.groups}, {"span_ns", timeline.span},
            {"shortest_ns", timeline.shortest}, {"median_ns", timeline.median},   {"longest_ns", timeline.longest},
            {"idle_share", timeline.idleShare}, {"grid", gridJson(timeline.grid)}};
}

Json touchesJson(const TouchMap& map)
{
    return {{"buffer", map.buffer.name}, {"untouched", map.untouched}, {"most", map.most},
            {"total", map.total},        {"width", map.width},         {"scale", map.scale},
            {"grid", gridJson(map.grid)}};
}

class ProfileCommand : public JobCommand
{
    void declare(Flags& flags) override
    {
        declareJob(flags);
        flags.add("--as", "GPU", m_architecture, "Model this vendor's warps, sectors and banks (default: the device's)",
                  {.choices = gpuArchitectureNames});
        flags.add("--all", m_showsAll, "Print every kernel, line and access, not only the costliest");
        flags.add("--baseline", "FILE", m_baselineFile, "Compare with an earlier profile --json, or with a workspace",
                  {.ifEmpty = "A file's name is needed", .isInput = true});
        flags.add("--ceilings", m_measuresCeilings, "Measure the device's ceilings first, as peak does");
        flags.add("--timeline", m_wantsTimeline, "Also show when each work-group runs");
        flags.add("--touches", "BUFFER", m_buffer, "Also count how often each element of a buffer is accessed",
                  {.ifEmpty = "A buffer's name is needed"});
        declareReport(flags);
    }

    Profile readBaseline()
    {
        if (extensionOf(m_baselineFile) == ".kiln") {
            ProfileReport other =
                profileOnDevice(m_pipeline, {readJob(m_baselineFile, ""), m_target, m_architecture}, control());
            if (!other.report.outcome.ok())
                throw Error(other.report.outcome);
            return std::move(other.profile).value();
        }
        Profile baseline = loadProfile(m_baselineFile);
        if (const std::string own = architectureFor(m_target.device, m_architecture).name;
            baseline.architecture.name != own)
            refuse("It was modelled for {}, and this profile is for {}. Give both the same --as.",
                   inQuotes(baseline.architecture.name), inQuotes(own));
        return baseline;
    }

    void run() override
    {
        start();
        if (!m_baselineFile.empty())
            m_baseline = at("--baseline", [&] { return readBaseline(); });
        if (m_measuresCeilings)
            rememberPeaks(m_target.device, measurePeaks(m_target, control()));
        const ProfileRequest request{m_job, m_target, m_architecture};
        if (!m_buffer.empty()) {
            reach(Goal::Validate);
            m_touches = at("--touches", [&] { return mapTouches(m_pipeline, request, m_buffer, control()); });
        }
        ProfileReport result = profileOnDevice(m_pipeline, request, jobControl());
        m_profile = std::move(result.profile);
        if (m_profile)
            m_conclusion = m_profile->summary();
        if (m_profile && m_profile->peaks && m_profile->peaks->wasBusy)
            warn(std::string(Peaks::busyWarning));
        adopt(std::move(result.report));
        if (m_wantsTimeline)
            m_timelines = at("--timeline", [&] { return timeGroups(m_pipeline, request, control()); });
    }

    void addToReport(ReportContents& contents) const override { contents.profile = m_profile; }

    void printText() const override
    {
        if (m_profile) {
            printGuess();
            printOut("Measured on {} ({}), and modelled for {}.\n\n", m_device->name, m_device->id,
                     m_profile->architecture.title);
        }
        if (m_touches) {
            printOut("{}\nThe picture is the whole buffer, in rows of {}. A dot is untouched, and a full block touched "
                     "most.\n",
                     describe(*m_touches), plural(m_touches->width, "element"));
            printGrid(m_touches->grid);
        }
        for (const GroupTimeline& timeline : m_timelines) {
            printOut("{}\nTime runs to the right, and compute units downwards.\n", describe(timeline));
            printGrid(timeline.grid);
        }
        if (m_profile)
            printProfile(*m_profile, m_baseline ? &*m_baseline : nullptr, m_showsAll);
        if (m_profile && !m_profile->peaks)
            printOut("Note: Pass --ceilings once, to see each kernel's share of this device's ceilings.\n");
        printFindings(m_report.findings);
    }

    void addJson(Json& object) const override
    {
        object.update(profileToJson(m_profile.value_or(Profile())));
        for (std::size_t i = 0; m_profile && m_baseline && i < m_profile->kernels.size(); ++i) {
            const KernelProfile* before = counterpartOf(m_profile->kernels[i], *m_profile, *m_baseline);
            object["kernels"][i]["baseline"] = before ? metricsToJson(before->metrics) : Json();
        }
        object.update({{"findings", findingsJson(m_report.findings)},
                       {"touches", m_touches ? touchesJson(*m_touches) : Json()},
                       {"timelines", listOf(m_timelines, timelineJson)}});
    }

    std::string m_architecture, m_baselineFile, m_buffer;
    bool m_showsAll = false, m_measuresCeilings = false, m_wantsTimeline = false;

    std::optional<Profile> m_profile, m_baseline;
    std::optional<TouchMap> m_touches;
    std::vector<GroupTimeline> m_timelines;
};

} // namespace

std::unique_ptr<Command> makeProfile()
{
    return std::make_unique<ProfileCommand>();
}

} // namespace kiln::cli

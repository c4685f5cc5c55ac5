#include "core/session/profile_controller.h"

#include "core/devices/ceilings.h"

namespace kiln {

ProfileController::ProfileController(Document& document, DeviceList& devices, RunController& runs)
    : m_document(document)
    , m_devices(devices)
    , m_runs(runs)
{
    connect(&runs, &RunController::started, this, &ProfileController::abandon);
    connect(&runs, &RunController::finished, this, &ProfileController::abandon);
    connect(&devices, &DeviceList::ceilingsChanged, this, &ProfileController::recallCeilings);
    connect(&document, &Document::opened, this, [this] {
        m_state = {};
        m_target.reset();
        emit changed();
    });
}

void ProfileController::profile()
{
    const auto work = [architecture = m_architecture](const WorkContext& context) {
        const ProfileRequest request{context.job, context.target, architecture};
        return std::pair(profileOnDevice(context.pipeline, request, context.control), context.revision);
    };
    m_runs.startTool(work,
                     [this](std::pair<ProfileReport, std::uint64_t>&& result) { take(result.first, result.second); });
    m_state.isUnderWay = true;
    if (!m_runs.isBusy()) // there is no device
        abandon();
    emit changed();
    emit began();
}

void ProfileController::take(ProfileReport& result, std::uint64_t revision)
{
    Report& report = result.report;
    m_state.isUnderWay = false;
    m_state.outcome = report.outcome;
    if (result.profile) {
        if (!m_state.isPinned)
            m_state.baseline = std::move(m_state.profile);
        m_state.profile = std::move(result.profile);
        m_state.revision = revision;
        m_state.touches = {};
        m_state.timelines = {};
        m_state.buffers.clear();
        for (const BufferPlan& buffer : report.plan ? std::span(report.plan->buffers) : std::span<const BufferPlan>()) {
            if (!buffer.layout.image)
                m_state.buffers.push_back(buffer.layout.name);
        }
        m_target = report.target;
        m_state.device = m_target ? m_target->device.id : "";
        m_runs.setCountedWork(countedWorkOf(*m_state.profile), revision);
    }
    if (const auto run = takeRun(report, revision, "These are the data at the end of Profile."))
        m_runs.showRun(run);
    emit changed();
    m_runs.conclude(m_state.outcome.ok() ? Outcome{Status::Ok, m_state.profile->summary()} : m_state.outcome);
}

void ProfileController::abandon()
{
    if (!std::exchange(m_state.isUnderWay, false))
        return;
    const Report* report = m_runs.isBusy() ? nullptr : m_runs.report();
    m_state.outcome = {Status::Stopped,
                       report ? report->outcome.message : "Other work took the profile's place before its end."};
    emit changed();
}

void ProfileController::setArchitecture(std::string name)
{
    if (std::exchange(m_architecture, std::move(name)) != m_architecture && (m_state.profile || m_state.isUnderWay))
        profile();
}

void ProfileController::setPinned(bool isPinned)
{
    m_state.isPinned = isPinned && m_state.profile;
    if (m_state.isPinned)
        m_state.baseline = m_state.profile;
    emit changed();
}

const Profile* ProfileController::baseline() const
{
    const bool isAlike =
        m_state.profile && m_state.baseline && m_state.baseline->architecture == m_state.profile->architecture;
    return isAlike ? &*m_state.baseline : nullptr;
}

void ProfileController::setMarginFigure(std::optional<std::size_t> figure)
{
    m_marginFigure = figure;
    emit marginChanged();
}

// A worker of its own leaves the last run's data where they are.
template<typename Value, typename Work>
void ProfileController::observe(Detail<Value>& detail, Work work)
{
    if (!isCurrent() || !m_target)
        return;
    const auto run = [work, target = *m_target](const WorkContext& context) {
        Target own = target;
        own.driver = target.driver->clone();
        return work(context.pipeline, ProfileRequest{context.job, own}, context.control);
    };
    m_runs.startTask(this, run, [this, &detail](Value&& value, const Outcome& outcome) {
        detail = {outcome.ok() ? std::optional(std::move(value)) : std::nullopt, outcome.text()};
        emit detailChanged();
    });
    detail = {};
    emit detailChanged();
}

void ProfileController::mapTouches(const std::string& buffer)
{
    observe(m_state.touches, [buffer](Pipeline& pipeline, const ProfileRequest& request, const Control& control) {
        return kiln::mapTouches(pipeline, request, buffer, control);
    });
}

void ProfileController::timeGroups()
{
    observe(m_state.timelines, kiln::timeGroups);
}

void ProfileController::measureCeilings()
{
    if (!m_target)
        return;
    const auto work = [target = *m_target](const WorkContext& context) {
        rememberPeaks(target.device, measurePeaks(target, context.control));
    };
    m_runs.startTask(this, work, [this](const Outcome& outcome) {
        emit m_devices.ceilingsChanged();
        m_runs.conclude(outcome.ok() ? Outcome{Status::Ok, "The ceilings are measured."} : outcome);
    });
}

void ProfileController::recallCeilings()
{
    const auto known =
        m_target ? recallPeaks(m_target->device.fullName(), m_target->device.driverVersion) : std::nullopt;
    if (!known || !m_state.profile)
        return;
    applyCeilings(*m_state.profile, known->peaks);
    emit changed();
}

} // namespace kiln

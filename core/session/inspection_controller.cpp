#include "core/session/inspection_controller.h"

namespace kiln {

InspectionController::InspectionController(Document& document, const DeviceList& devices)
    : m_document(document)
    , m_devices(devices)
{
    connect(&m_delay, &QTimer::timeout, this, &InspectionController::inspect);
    connect(&document, &Document::opened, this, [this] {
        m_programs.clear();
        m_translations.clear();
        m_problem = {};
        m_isJustOpened = true;
    });
    connect(&document, &Document::revised, this, [this] {
        m_task.cancel();
        // The launch form waits for the first inspection, so that one starts before the window is painted.
        if (std::exchange(m_isJustOpened, false))
            inspect();
        else
            m_delay.start(std::chrono::milliseconds(m_programs.empty() ? 0 : 200));
    });
    connect(&devices, &DeviceList::currentChanged, this, [this] {
        m_hasDeviceChanged = true;
        if (!m_task.isActive()) // A running inspection's signatures are still worth showing meanwhile.
            inspect();
    });
}

void InspectionController::inspect()
{
    if (!m_document.isOpen())
        return;
    m_delay.stop();
    m_hasDeviceChanged = false;
    const Job job = m_document.snapshot();
    const Target* current = m_devices.current();
    const auto work = [this, job, target = current ? std::optional(*current) : std::nullopt](const TaskContext& task) {
        return m_pipeline.perform(Goal::Inspect, job, target ? &*target : nullptr, {task.stop()});
    };
    const auto done = [this, job](const Report& report) {
        m_problem = report.outcome;
        takeSignatures(job, report);
        if (m_hasDeviceChanged)
            inspect();
    };
    m_task = m_runner.run(work, done, TaskRunner::untilItEnds);
}

void InspectionController::takeSignatures(const Job& job, const Report& report)
{
    const bool isWhole = report.programs.size() == job.workspace->programs.size();
    if (isWhole && (!report.hasSourceErrors || m_programs.empty()))
        m_programs = report.programs;
    m_translations = report.translations;
    m_document.dependOn(isWhole || m_document.dependencies().empty() ? report.files : m_document.dependencies());
    // A variant's verification may have added checks, which are no guesses.
    if (report.workspace && report.workspace->checks == job.workspace->checks)
        m_document.adoptGuesses(job, report.workspace);
    emit inspected();
}

} // namespace kiln

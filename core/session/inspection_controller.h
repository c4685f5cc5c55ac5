#pragma once

#include "core/pipeline/pipeline.h"
#include "core/session/delay.h"
#include "core/session/device_list.h"
#include "core/session/document.h"

namespace kiln {

/// Reads the kernels' signatures and validates the workspace after each pause in typing, without running anything. It
/// has a libclang of its own, so that a slow parse never holds up a run.
class InspectionController : public QObject
{
    Q_OBJECT

public:
    InspectionController(Document& document, const DeviceList& devices);

    /// The last signatures that were read from sources without errors.
    const std::vector<ProgramInfo>& programs() const { return m_programs; }
    /// See Report::translations. They follow the edits.
    const std::vector<SourceFile>& translations() const { return m_translations; }
    /// What is wrong with the workspace as it stands.
    const Outcome& problem() const { return m_problem; }

    /// Takes the signatures from a report of the document's current revision.
    void takeSignatures(const Job& job, const Report& report);

signals:
    void inspected();

private:
    void inspect();

    Document& m_document;
    const DeviceList& m_devices;
    std::vector<ProgramInfo> m_programs;
    std::vector<SourceFile> m_translations;
    Outcome m_problem;
    bool m_isJustOpened = false;
    bool m_hasDeviceChanged = false; ///< since the running inspection began
    Delay m_delay;
    Pipeline m_pipeline;
    TaskRunner m_runner;
    Task m_task;
};

} // namespace kiln

#include "core/pipeline/stepped_run.h"

#include "core/building/builder.h"
#include "core/pipeline/runner.h"

namespace kiln {

SteppedRun::SteppedRun(const PreparedRun& run, Target target, StepSetup setup, Control control)
    : m_target(std::move(target))
    , m_control(std::move(control))
    , m_watch(run, m_control)
    , m_id(newRunId())
{
    if (!run.dataFiles.empty()) // otherwise the arrays that the caller may have sent stay
        sendData(run.dataFiles, *m_target.driver, m_control);
    setup.plan = run.plan;
    ask(ipc::BeginSteps{m_target.device.index, m_id, std::move(setup)});
}

RunResult SteppedRun::seek(std::uint64_t position, bool dropsProbes)
{
    m_id = newRunId();
    return ask(ipc::Seek{position, m_id, dropsProbes});
}

void SteppedRun::notice(ipc::Message& message)
{
    auto* progress = std::get_if<StepProgress>(&message);
    if (!progress)
        m_watch.notice(message);
    else if (onProgress)
        onProgress(*progress);
}

void SteppedRun::sendBuffer(const BufferLayout& buffer, const std::string& key, Driver& to) const
{
    const std::uint64_t step = std::max<std::uint64_t>((std::uint64_t{4} << 20) / buffer.type.size, 1);
    for (std::uint64_t first = 0; first == 0 || first < buffer.count(); first += step)
        to.ask(ipc::PutArray{key, buffer.bytes(), data().read(buffer.name, first, step)},
               {m_control.stop, m_control.timeout});
}

Target cloneTarget(const Target& target, const Report& report, const Control& control)
{
    Target clone{target.driver->clone(), target.device};
    rebuildOn(clone, report, control);
    return clone;
}

} // namespace kiln

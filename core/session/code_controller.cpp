#include "core/session/code_controller.h"

#include "core/session/device_list.h"
#include "core/session/document.h"

namespace kiln {

CodeController::CodeController(Document& document, const DeviceList& devices, QObject* parent)
    : QObject(parent)
    , m_document(document)
    , m_devices(devices)
{
    connect(&document, &Document::revised, this, [this] {
        m_analysis.cancel();
        m_description.cancel();
    });
}

template<typename Answer, typename... Arguments>
Task CodeController::ask(Answer (CodeReader::*read)(const CodeQuestion&, Arguments...), const std::string& file,
                         Reply<Answer> reply, Arguments... arguments)
{
    const Target* target = m_devices.current();
    CodeQuestion question{m_document.snapshot(), target ? target->device.dialect : Dialect(), file};
    if (target)
        question.target = *target;
    const auto work = [=, this](const TaskContext& task) {
        CodeQuestion stoppable = question;
        stoppable.stop = task.stop();
        return (m_reader.*read)(stoppable, arguments...);
    };
    return m_runner.run(work, std::move(reply), TaskRunner::untilItEnds);
}

void CodeController::analyse(const std::string& file, Reply<CodeAnalysis> reply)
{
    m_analysis = ask(&CodeReader::analyse, file, std::move(reply));
}

void CodeController::describe(const std::string& file, std::size_t offset, Reply<SymbolAnswer> reply)
{
    m_description = ask(&CodeReader::describe, file, std::move(reply), offset);
}

void CodeController::complete(const std::string& file, std::size_t offset, Reply<Completions> reply)
{
    m_completion = ask(&CodeReader::complete, file, std::move(reply), offset);
}

void CodeController::findOverloads(const std::string& file, TextSpan callee, std::size_t argument,
                                   Reply<Overloads> reply)
{
    m_overloads = ask(&CodeReader::overloads, file, std::move(reply), callee, argument);
}

} // namespace kiln

#pragma once

#include "core/session/task_runner.h"
#include "core/tools/assist/code_reader.h"

namespace kiln {

class DeviceList;
class Document;

/// Puts an editor's questions to a libclang of their own, so that neither typing nor a run waits for it. A question
/// replaces the last one of its kind, whose answer is then dropped.
class CodeController : public QObject
{
public:
    /// Called on the UI thread. The answer is empty unless the outcome is good.
    template<typename Answer>
    using Reply = std::function<void(Answer, const Outcome&)>;

    CodeController(Document& document, const DeviceList& devices, QObject* parent);

    /// These two answers are also dropped once the document has been revised.
    void analyse(const std::string& file, Reply<CodeAnalysis> reply);
    void describe(const std::string& file, std::size_t offset, Reply<SymbolAnswer> reply);
    /// These two hold while the user types on, until the caret leaves the word or the call, which the caller watches.
    void complete(const std::string& file, std::size_t offset, Reply<Completions> reply);
    void findOverloads(const std::string& file, TextSpan callee, std::size_t argument, Reply<Overloads> reply);

private:
    template<typename Answer, typename... Arguments>
    Task ask(Answer (CodeReader::*read)(const CodeQuestion&, Arguments...), const std::string& file,
             Reply<Answer> reply, Arguments... arguments);

    Document& m_document;
    const DeviceList& m_devices;
    CodeReader m_reader;
    TaskRunner m_runner;
    Task m_analysis, m_description, m_completion, m_overloads;
};

} // namespace kiln

#pragma once

#include "core/session/job_queue.h"
#include "core/tools/assist/code_reader.h"

#include <QObject>

namespace kiln {

class Session;

/// Puts an editor's questions to a libclang of their own, so that neither typing nor a run waits for it. A question
/// replaces the last one of its kind, whose answer is then dropped.
class CodeService : public QObject
{
public:
    /// Called on the UI thread. The answer is empty unless the outcome is good.
    template<typename Answer>
    using Reply = std::function<void(Answer, const Outcome&)>;

    explicit CodeService(Session& session, QObject* parent = nullptr);

    /// These two answers are also dropped once the document has been revised.
    void analyse(const std::string& file, Reply<CodeAnalysis> reply);
    void describe(const std::string& file, std::size_t offset, Reply<SymbolAnswer> reply);
    /// These two hold while the user types on, until the caret leaves the word or the call, which the caller watches.
    void complete(const std::string& file, std::size_t offset, Reply<Completions> reply);
    void findOverloads(const std::string& file, TextSpan callee, std::size_t argument, Reply<Overloads> reply);

private:
    enum class Validity { Revision, Caller };

    template<typename Answer, typename Work>
    void post(const std::string& topic, const std::string& file, Validity validity, Work work, Reply<Answer> reply);

    Session& m_session;
    std::map<std::string, std::uint64_t> m_generations; ///< by topic
    CodeReader m_reader;
    JobQueue m_queue; ///< last, since its thread must end first
};

} // namespace kiln

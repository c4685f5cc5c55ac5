#include "core/session/code_service.h"

#include "core/session/session.h"

namespace kiln {

CodeService::CodeService(Session& session, QObject* parent)
    : QObject(parent)
    , m_session(session)
{
}

template<typename Answer, typename Work>
void CodeService::post(const std::string& topic, const std::string& file, Validity validity, Work work,
                       Reply<Answer> reply)
{
    const Target* target = m_session.devices().current();
    const auto isWanted = [this, topic, validity, generation = ++m_generations[topic],
                           revision = m_session.document().revision()] {
        return generation == m_generations[topic]
            && (validity == Validity::Caller || revision == m_session.document().revision());
    };
    CodeQuestion question{m_session.document().snapshot(), target ? target->device.dialect : Dialect(), file};
    if (target)
        question.target = *target;
    m_queue.post(topic, [this, isWanted, work, question = std::move(question),
                         reply = std::move(reply)](const std::stop_token& stop) mutable {
        question.stop = stop;
        Answer answer;
        const Outcome outcome = attempt([&] { answer = work(question); });
        QMetaObject::invokeMethod(this, [isWanted, reply, outcome, answer = std::move(answer)]() mutable {
            if (isWanted())
                reply(std::move(answer), outcome);
        });
    });
}

void CodeService::analyse(const std::string& file, Reply<CodeAnalysis> reply)
{
    const auto work = [this](const CodeQuestion& question) { return m_reader.analyse(question); };
    post("analyse", file, Validity::Revision, work, std::move(reply));
}

void CodeService::describe(const std::string& file, std::size_t offset, Reply<SymbolAnswer> reply)
{
    const auto work = [=, this](const CodeQuestion& question) { return m_reader.describe(question, offset); };
    post("describe", file, Validity::Revision, work, std::move(reply));
}

void CodeService::complete(const std::string& file, std::size_t offset, Reply<Completions> reply)
{
    const auto work = [=, this](const CodeQuestion& question) { return m_reader.complete(question, offset); };
    post("complete", file, Validity::Caller, work, std::move(reply));
}

void CodeService::findOverloads(const std::string& file, TextSpan callee, std::size_t argument, Reply<Overloads> reply)
{
    const auto work = [=, this](const CodeQuestion& question) {
        return m_reader.overloads(question, callee, argument);
    };
    post("overloads", file, Validity::Caller, work, std::move(reply));
}

} // namespace kiln

#include "app/recorder/process.h"

#include <pthread.h>

namespace kiln::recorder {
namespace {

/// A child starts afresh: it must not write to its parent's log, and the lock may be held by a thread that it lacks.
Process& thisProcess()
{
    static Process* process = [] {
        ::pthread_atfork(nullptr, nullptr, [] { process = new Process; });
        return new Process;
    }();
    return *process;
}

} // namespace

Name& Process::nameOf(const std::string& text)
{
    const auto number = static_cast<std::uint32_t>(names.size());
    const auto [entry, isNew] = names.try_emplace(text, Name{text, number});
    if (isNew)
        log.add(recording::NameRecord{number}, text);
    return entry->second;
}

void Process::note(const std::string& text)
{
    if (notes.insert(text).second)
        log.add(recording::NoteRecord{now()}, text);
}

Locked::Locked()
    : m_process(thisProcess())
    , m_lock(m_process.mutex)
{
}

} // namespace kiln::recorder

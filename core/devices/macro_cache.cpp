#include "core/devices/macro_cache.h"

namespace kiln {

MacroValues MacroCache::lookUp(const Key& key, const std::set<std::string>& names, const Ask& ask, bool retries,
                               const std::stop_token& stop)
{
    std::unique_lock turn(m_turn, std::defer_lock);
    for (;;) {
        MacroValues known;
        std::set<std::string> missing;
        std::unique_lock lock(m_mutex);
        Entry& entry = m_entries[key];
        for (const std::string& name : names) {
            if (const auto found = entry.values.find(name); found != entry.values.end())
                known.insert(*found);
            else
                missing.insert(name);
        }
        if (missing.empty())
            return known;
        if (!entry.failure.ok() && !retries)
            throw Error(entry.failure);
        lock.unlock();

        if (!turn.owns_lock()) { // the thread whose turn it is may be asking for the same names
            if (!turn.try_lock_for(std::chrono::milliseconds(20)) && stop.stop_requested())
                throw Error({Status::Stopped, "Stopped."});
            continue;
        }
        MacroValues answers;
        const Outcome outcome = attempt([&] { answers = ask(missing); });
        lock.lock();
        if (outcome.status != Status::Stopped)
            entry.failure = outcome;
        if (!outcome.ok())
            throw Error(outcome);
        entry.values.insert(answers.begin(), answers.end());
        known.merge(answers);
        return known;
    }
}

} // namespace kiln

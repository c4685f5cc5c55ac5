#pragma once

#include "core/model/error.h"

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <stop_token>
#include <vector>

namespace kiln {

/// What each macro expands to, by name. The value is absent for a macro that is not defined.
using MacroValues = std::map<std::string, std::optional<std::string>>;

/// What one driver has said about its macros. Any thread may use it.
class MacroCache
{
public:
    /// A device's index and the build options, which can change the macros too.
    using Key = std::pair<std::uint32_t, std::vector<std::string>>;
    using Ask = std::function<MacroValues(const std::set<std::string>& names)>;

    /// Calls `ask` for the names that are not cached. Only one thread asks at a time, so each name is asked once. After
    /// `ask` has failed for a key, the same Error is thrown again at once, unless the caller `retries`.
    MacroValues lookUp(const Key& key, const std::set<std::string>& names, const Ask& ask, bool retries,
                       const std::stop_token& stop);

private:
    struct Entry
    {
        MacroValues values;
        Outcome failure;
    };

    std::mutex m_mutex; ///< guards m_entries, and is never held while a driver works
    std::timed_mutex m_turn;
    std::map<Key, Entry> m_entries;
};

} // namespace kiln

#pragma once

#include <fmt/format.h>

#include <array>
#include <stdexcept>
#include <string>
#include <string_view>

namespace kiln {

enum class Status { Ok, Failed, Invalid, BuildError, Crashed, Timeout, Disconnected, Stopped };

/// The name of a status in JSON and CSV files.
constexpr std::string_view statusName(Status status)
{
    constexpr std::array names{"ok", "failed", "invalid", "build_error", "crashed", "timeout", "crashed", "stopped"};
    return names.at(static_cast<std::size_t>(status));
}

/// How a piece of work ended, in words for the user.
struct Outcome
{
    Status status = Status::Ok;
    std::string message;
    std::string place; ///< the workspace entry at fault, as in "steps[0].args.n"; may be empty

    bool ok() const { return status == Status::Ok; }
    std::string text() const { return place.empty() ? message : place + ": " + message; }
};

/// The one exception that core code throws. Its message says what happened and what to do.
class Error : public std::runtime_error
{
public:
    explicit Error(Outcome outcome)
        : std::runtime_error(outcome.text())
        , m_outcome(std::move(outcome))
    {
    }

    const Outcome& outcome() const { return m_outcome; }

private:
    Outcome m_outcome;
};

/// Refuses the user's input.
template<typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args)
{
    throw Error({Status::Invalid, fmt::format(format, std::forward<Args>(args)...)});
}

/// Joins "steps[0]" and "args" to "steps[0].args", and "steps" and "[0]" to "steps[0]".
inline std::string joinPlace(std::string_view outer, std::string_view inner)
{
    const bool dot = !outer.empty() && !inner.empty() && inner.front() != '[';
    return std::string(outer).append(dot ? "." : "").append(inner);
}

inline std::string indexPlace(std::size_t index)
{
    return fmt::format("[{}]", index);
}

/// Runs `work`; an Error that leaves it gets `place`, a text or a StepPath, in front of its own.
template<typename Work>
decltype(auto) at(const auto& place, Work&& work)
{
    try {
        return work();
    } catch (const Error& error) {
        Outcome outcome = error.outcome();
        outcome.place = joinPlace(place, outcome.place);
        throw Error(std::move(outcome));
    }
}

/// Runs `work` at a boundary that no exception may cross, and tells how it ended.
template<typename Work>
Outcome attempt(Work&& work)
{
    try {
        work();
        return {};
    } catch (const Error& error) {
        return error.outcome();
    } catch (const std::bad_alloc&) {
        return {Status::Invalid, "This machine ran out of memory. Use smaller sizes."};
    } catch (const std::exception& error) {
        return {Status::Invalid, error.what()};
    }
}

} // namespace kiln

#include "core/edits/turns.h"

#include "core/model/error.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/model/workspace_text.h"

namespace kiln {
namespace {

/// Goes through nested loops from either end, for no longer than a keystroke may take.
class TurnWalk
{
public:
    TurnWalk(std::size_t wanted, bool isBackwards)
        : m_wanted(wanted)
        , m_isBackwards(isBackwards)
    {
    }

    void enter(std::span<const RepeatSpec* const> loops, Scope scope, std::vector<Scope>& found)
    {
        if (loops.empty()) {
            found.push_back(std::move(scope));
            --m_wanted;
            return;
        }
        const RepeatSpec& loop = *loops.front();
        const std::uint64_t count = evaluate(loop.count, scope).toSize();
        // A loop without a counter has the same values in every turn.
        for (std::uint64_t turn = 0; turn < (loop.counter.empty() ? std::min<std::uint64_t>(count, 1) : count);
             ++turn) {
            if (m_wanted == 0 || --m_patience < 0)
                return;
            scope.numbers[loop.counter] = m_isBackwards ? count - 1 - turn : turn;
            enter(loops.subspan(1), scope, found);
        }
    }

private:
    std::size_t m_wanted;
    bool m_isBackwards;
    int m_patience = 1000; ///< inner loops may be empty for any number of turns
};

/// "N" of "round_up(N, 64)", so that a second fix replaces the first.
Formula unrounded(const Formula& formula)
{
    constexpr std::string_view call = "round_up(";
    if (!formula.starts_with(call) || !formula.ends_with(')'))
        return formula;
    const std::string inner = formula.substr(call.size(), formula.size() - call.size() - 1);
    int depth = 0;
    const bool isOneCall = std::ranges::all_of(inner, [&](char c) { return (depth += (c == '(') - (c == ')')) >= 0; });
    const std::vector<Formula> arguments = splitFormulas(inner);
    return isOneCall && arguments.size() == 2 ? arguments.front() : formula;
}

} // namespace

bool Turns::vary(const std::vector<Formula>& formulas) const
{
    const std::vector<std::string> names = namesIn(joinFormulas(formulas));
    return scopes.size() > 1 && std::ranges::find_first_of(names, counters) != names.end();
}

std::string Turns::describe(const Scope& turn) const
{
    std::vector<std::string> parts;
    parts.reserve(counters.size());
    for (const std::string& counter : counters)
        parts.push_back(counter + " = " + turn.numbers.at(counter).text());
    return joinFormulas(parts);
}

Turns turnsOf(const Workspace& workspace, const StepPath& path)
{
    Turns turns;
    const std::vector<const RepeatSpec*> loops = loopsAround(workspace, path);
    for (const RepeatSpec* loop : loops) {
        if (!loop->counter.empty() && !contains(turns.counters, loop->counter))
            turns.counters.push_back(loop->counter);
    }
    Scope scope;
    attempt([&] { scope = resolveParams(workspace.params); });
    attempt([&] { TurnWalk(64, false).enter(loops, scope, turns.scopes); });
    if (turns.scopes.size() > 1)
        attempt([&] { TurnWalk(1, true).enter(loops, scope, turns.scopes); });
    if (turns.scopes.empty()) {
        for (const std::string& counter : turns.counters)
            scope.numbers[counter] = 0;
        turns.scopes.push_back(std::move(scope));
    }
    return turns;
}

std::vector<Formula> roundedGlobal(const LaunchSpec& launch, const KernelInfo& kernel, const Turns& turns)
{
    std::vector<Formula> local = launch.local;
    for (std::size_t d = 0; launch.local.empty() && d < kernel.requiredGroup.size(); ++d)
        local.push_back(std::to_string(kernel.requiredGroup[d]));
    std::vector<Formula> global = launch.global;
    for (std::size_t d = 0; d < std::min(global.size(), local.size()); ++d) {
        const auto leavesRest = [&](const Scope& turn) {
            const std::uint64_t group = evaluate(local[d], turn).toSize();
            return group > 0 && evaluate(global[d], turn).toSize() % group != 0;
        };
        attempt([&] {
            if (std::ranges::any_of(turns.scopes, leavesRest))
                global[d] = fmt::format("round_up({}, {})", unrounded(global[d]), local[d]);
        });
    }
    return global;
}

} // namespace kiln

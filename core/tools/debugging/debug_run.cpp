#include "core/tools/debugging/debug_run.h"

#include "core/model/plan_walker.h"
#include "core/model/text.h"
#include "core/pipeline/step_instances.h"

namespace kiln {
namespace {

void checkItemIsIn(const Shape& item, const LaunchValues& values, const std::string& kernel)
{
    Shape first = values.offset;
    first.resize(values.global.size());
    Shape last;
    bool isInside = item.size() == first.size();
    for (std::size_t d = 0; d < first.size(); ++d) {
        last.push_back(first[d] + values.global[d] - 1);
        isInside = isInside && item[d] >= first[d] && item[d] <= last[d];
    }
    if (!isInside && !item.empty())
        refuse("{} has no work-item {}. Its global ids go from {} to {}.", kernel, formatItem(item), formatItem(first),
               formatItem(last));
}

/// Finds the launch's command, by the loops' counters if the instance has any.
Command launchAtInstance(const Plan& plan, const StepInstance& instance)
{
    std::uint64_t turns = 0;
    for (CommandOrder order(plan); std::optional<Command> command = order.next();) {
        if (command->step->label != instance.label || instance.label >= plan.launches.size())
            continue;
        ++turns;
        const auto isSame = [](const Number& value, const auto& counter) { return value.toSize() == counter.second; };
        if (instance.counters.empty() ? command->turn == instance.turn
                                      : std::ranges::equal(command->counters, instance.counters, isSame))
            return std::move(*command);
    }
    if (turns == 0)
        refuse("That launch does not run: it is disabled, or its loop is empty.");
    refuse("That launch has {}, counted from 0.", plural(turns, "turn"));
}

} // namespace

DebugRun::DebugRun(Simulation simulation, std::shared_ptr<const Workspace> workspace, bool isPartial)
    : m_simulation(std::move(simulation))
    , m_workspace(std::move(workspace))
    , m_isPartial(isPartial)
{
}

DebugState DebugRun::start(DebugCommand command)
{
    const Plan& plan = m_simulation.run().plan;
    const Command launch = launchAtInstance(plan, command.from);
    const LaunchValues values = evaluateLaunch(plan.launches[command.from.label], launch.counters);
    if (values.isEmpty())
        refuse("That launch has no work-items.");
    if (command.item == Shape{0} || (command.action == DebugCommand::Action::Enter && command.item.empty())) {
        command.item = values.offset; // the first, in any number of dimensions
        command.item.resize(values.global.size());
    }
    checkItemIsIn(command.item, values, plan.launches[command.from.label].kernel);
    command.from.turn = launch.turn;
    m_control.announce("Starting the simulator");
    m_steps.emplace(m_simulation.run(), m_simulation.start(m_isPartial, m_control), m_simulation.setup(),
                    Control{m_control.stop, m_control.timeout, {}, m_control.onOutput});
    m_steps->onProgress = [this](const StepProgress& progress) {
        m_control.announce(fmt::format("Simulating: {:.0f}%", 100 * progress.fraction));
    };
    return m_steps->debug(std::move(command));
}

DebugState DebugRun::perform(const DebugCommand& given, const Control& control)
{
    const std::stop_callback forward(control.stop, [this] { m_stop.request_stop(); });
    m_caller = &control;
    m_control = {m_stop.get_token(), control.timeout,
                 [this](const std::string& activity) { m_caller->announce(activity); },
                 [this](const ipc::Output& output) {
                     if (m_caller->onOutput)
                         m_caller->onOutput(output);
                 }};
    DebugCommand command = given;
    if (command.item == Shape{0} && m_steps)
        command.item.resize(m_simulation.run().plan.launches[m_instance.label].global.size());
    DebugState state = m_steps ? m_steps->debug(command) : start(command);
    if (state.reason == DebugState::Reason::Missed) {
        m_isPartial = false;
        command.from = state.instance;
        state = start(command);
    }
    if (state.reason != DebugState::Reason::Over)
        m_instance = state.instance = completed(state.instance, m_simulation.run().plan, *m_workspace);
    return state;
}

void DebugRun::checkItem(const Shape& item, const StepInstance& instance) const
{
    const LaunchPlan& launch = m_simulation.run().plan.launches[instance.label];
    std::vector<Number> counters;
    for (const auto& counter : instance.counters)
        counters.emplace_back(counter.second);
    if (item != Shape{0} || !launch.offset.empty())
        checkItemIsIn(item, evaluateLaunch(launch, counters), launch.kernel);
}

std::string describeEnd(const DebugCommand& last, bool hasNeverStopped)
{
    return fmt::format("{} came to no {}breakpoint or fault before the end.",
                       last.item.empty() ? "The run" : "Work-item " + formatItem(last.item),
                       hasNeverStopped ? "" : "further ");
}

Shape parseItem(std::string_view text)
{
    Shape item;
    const std::string numbers = lowerCase(replaced(replaced(replaced(trimmed(text), "(", " "), ")", " "), ",", " "));
    for (const std::string& number : split(numbers == "any" ? "" : numbers, ' ')) {
        if (number.size() > 18 || number.find_first_not_of("0123456789") != std::string::npos || item.size() == 3)
            refuse("{} is no work-item. Write its global id, as 5 or as 5, 2.", inQuotes(text));
        item.push_back(std::stoull(number));
    }
    return item;
}

int lineAfterEdit(std::string_view from, std::string_view to, int line)
{
    // All edits count as one stretch, from the first difference to the last.
    const auto head = std::ranges::mismatch(from, to).in1 - from.begin();
    const auto tail =
        std::mismatch(from.rbegin(), from.rend() - head, to.rbegin(), to.rend() - head).first - from.rbegin();
    const auto lineAt = [](std::string_view text, std::ptrdiff_t at) {
        return static_cast<int>(std::count(text.begin(), text.begin() + at, '\n')) + 1;
    };
    const int last = lineAt(from, std::ssize(from) - tail);
    return line < lineAt(from, head) ? line : line >= last ? line - last + lineAt(to, std::ssize(to) - tail) : 0;
}

} // namespace kiln

#include "core/engine/simulation/debugger.h"

#include "core/engine/simulation/debug_values.h"

#include <fmt/format.h>

#include <utility>

namespace kiln {

using DebugAction = DebugCommand::Action;
using ItemState = plugin_api::StoppedItem::State;

Debugger::Debugger(const SimulatedLaunch& launch, DebugCommand first, StepInstance lastLaunch,
                   AwaitCommand awaitCommand)
    : m_launch(launch)
    , m_command(std::move(first))
    , m_firstLaunch(m_command.from)
    , m_lastLaunch(std::move(lastLaunch))
    , m_awaitCommand(std::move(awaitCommand))
    , m_followed(m_command.item)
{
    // The rest of the last launch could take minutes, and nothing in it would stop.
    launch.plugin->onItemEnded = [this](const Shape& item) {
        if (m_isArmed && isLaunchOf(m_lastLaunch) && m_launch.forUser(item) == m_followed) {
            for (;;)
                m_awaitCommand({.item = m_followed});
        }
    };
}

bool Debugger::isLaunchOf(const StepInstance& instance) const
{
    return m_launch.instance.label == instance.label && m_launch.instance.turn == instance.turn;
}

bool Debugger::hasItem(const Shape& item) const
{
    const LaunchValues& values = m_launch.values;
    for (std::size_t d = 0; d < item.size() && d < values.global.size(); ++d) {
        if (item[d] - (values.offset.empty() ? 0 : values.offset[d]) >= values.global[d])
            return false;
    }
    return item.size() == values.global.size();
}

void Debugger::beginLaunch()
{
    m_isArmed = m_isArmed || isLaunchOf(m_firstLaunch);
    m_isNewLaunch = true;
    m_awaitsBarrier = false;
    m_fault.reset();
}

void Debugger::noteFault(const Finding& finding)
{
    if (!m_fault)
        m_fault = finding;
}

void Debugger::placeBreakpoints()
{
    std::set<Breakpoint> code;
    for (const Site& staged : m_command.breakpoints.empty() ? std::vector<Site>() : m_launch.plugin->linesWithCode())
        code.insert({m_launch.forUser(staged).file, staged.line});
    m_breakpoints.clear();
    m_script = "delete\ny\n";
    for (const Breakpoint& wanted : m_command.breakpoints) {
        if (const auto line = code.lower_bound(wanted); line != code.end() && line->file == wanted.file) {
            m_breakpoints.insert(*line);
            m_script += fmt::format("break {}\n", line->line);
        }
    }
}

std::string Debugger::switchTo(const Shape& item)
{
    std::string line = "workitem";
    for (std::size_t d = 0; d < item.size(); ++d)
        line += fmt::format(" {}", item[d] - (m_launch.values.offset.empty() ? 0 : m_launch.values.offset[d]));
    m_hasSwitched = true;
    return line;
}

std::string Debugger::resume(const plugin_api::StoppedItem& now)
{
    const bool isMine = m_followed.empty() || now.site.item == m_followed;
    const bool steps = m_command.action != DebugAction::Continue && isMine && now.state != ItemState::Finished;
    if (steps && now.state == ItemState::AtBarrier) { // it can go on only when the others arrive
        m_launch.plugin->wakeAfterBarrier();
        m_awaitsBarrier = true;
    }
    const bool entersCalls = m_command.action == DebugAction::StepIn || m_command.action == DebugAction::Enter;
    return std::exchange(m_script, {})
         + (!steps || now.state == ItemState::AtBarrier ? "continue"
            : entersCalls                               ? "step"
                                                        : "next");
}

std::optional<DebugState::Reason> Debugger::reasonToStop(const plugin_api::StoppedItem& now, bool hasJustSwitched)
{
    if (m_fault && m_fault->sites.front().item == now.site.item && now.state != ItemState::Finished)
        return Reason::Fault;
    if (now.state == ItemState::Finished)
        return m_command.action == DebugAction::Continue ? std::nullopt : std::optional(Reason::ItemEnded);
    if (now.site.line == 0 || now.isPrologue)
        return {};
    const bool isRepeat = !hasJustSwitched && std::exchange(m_undone, nullptr) == now.instruction;
    if (now.isNewLine && !isRepeat && m_breakpoints.contains({now.site.file, now.site.line}))
        return Reason::Breakpoint;
    const bool hasMoved = now.site.line != m_from.site.line || now.site.file != m_from.site.file;
    const bool stops = m_command.action == DebugAction::Enter
                    || (m_command.action != DebugAction::Continue && now.depth < m_from.depth)
                    || (m_command.action == DebugAction::StepIn && (hasMoved || now.depth > m_from.depth))
                    || (m_command.action == DebugAction::StepOver && hasMoved && now.depth == m_from.depth);
    return stops ? std::optional(Reason::Step) : std::nullopt;
}

void Debugger::stop(Reason reason, const plugin_api::StoppedItem& now)
{
    DebugState state{reason,
                     reason == Reason::Fault ? m_fault->message : "",
                     m_launch.instance,
                     now.site.item,
                     m_launch.forUser(now.localItem),
                     m_launch.forUser(now.group)};
    do {
        if (reason != Reason::Missed)
            inspectStop(m_launch, m_command, state);
        m_command = m_awaitCommand(state);
    } while (m_command.action == DebugAction::Look || reason == Reason::Missed);
    placeBreakpoints();
    m_from = now;
    const bool goesToItem = m_command.action == DebugAction::Continue || m_command.action == DebugAction::Enter;
    m_followed = goesToItem ? m_command.item : now.site.item;
    // A step from the end goes on to the next breakpoint.
    if (now.state == ItemState::Finished && !goesToItem) {
        m_command.action = DebugAction::Continue;
        m_followed = m_command.item;
    }
}

std::string Debugger::answerPrompt()
{
    if (!m_isArmed)
        return "continue";
    plugin_api::StoppedItem now = m_launch.plugin->stoppedItem();
    now.site = m_launch.forUser(now.site);
    const bool hasJustSwitched = std::exchange(m_hasSwitched, false);
    const bool isElsewhere = !m_followed.empty() && now.site.item != m_followed;
    if (std::exchange(m_isNewLaunch, false)) {
        placeBreakpoints();
        if (isElsewhere && hasItem(m_followed))
            return switchTo(m_followed);
    }
    if (hasJustSwitched && (isElsewhere || now.state == ItemState::Finished))
        stop(Reason::Missed, now);
    if (m_awaitsBarrier && !m_launch.plugin->isAboutToWake()) {
        m_awaitsBarrier = false;
        if (isElsewhere)
            return switchTo(m_followed);
    }
    for (auto reason = isElsewhere ? std::nullopt : reasonToStop(now, hasJustSwitched); reason;) {
        stop(*reason, now);
        m_fault.reset();
        m_undone = hasJustSwitched ? now.instruction : nullptr;
        if (m_command.action != DebugAction::Enter)
            break;
        if (m_followed != now.site.item && hasItem(m_followed))
            return switchTo(m_followed);
    }
    m_fault.reset();
    return resume(now);
}

} // namespace kiln

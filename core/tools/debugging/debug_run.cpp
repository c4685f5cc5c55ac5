#include "core/tools/debugging/debug_run.h"

#include "core/model/text.h"
#include "core/tools/debugging/debug_values.h"
#include "core/tools/debugging/last_writer.h"

namespace kiln {
namespace {

using DebugAction = DebugCommand::Action;
using StepKind = Trace::Step::Kind;

/// A record that is made for some step begins this many before it, so that stepping back needs no other.
constexpr std::uint64_t stepsBefore = 256;

/// The id 0 stands for the first work-item, in any number of dimensions.
std::optional<std::uint64_t> numberOfItem(const Shape& item, const LaunchValues& values)
{
    if (item == Shape{0})
        return 0;
    if (item.size() != values.global.size())
        return {};
    std::uint64_t number = 0;
    for (std::size_t d = item.size(); d-- > 0;) {
        if (item[d] - values.offset[d] >= values.global[d])
            return {};
        number = number * values.global[d] + item[d] - values.offset[d];
    }
    return number;
}

std::uint64_t requiredNumberOf(const Shape& item, const LaunchValues& values, const std::string& kernel)
{
    if (const auto number = item.empty() ? 0 : numberOfItem(item, values))
        return *number;
    refuse("{} has no work-item {}. Its global ids go from {} to {}.", kernel, formatItem(item),
           formatItem(idOfItem(0, values)), formatItem(idOfItem(elementCount(values.global) - 1, values)));
}

std::vector<SourceExpression> expressionsOf(const DebugCommand& command)
{
    std::vector<SourceExpression> expressions;
    expressions.reserve(command.watches.size());
    for (const std::string& watch : command.watches)
        expressions.push_back({watch});
    for (const Breakpoint& breakpoint : command.breakpoints) {
        if (!breakpoint.condition.empty())
            expressions.push_back({breakpoint.condition, breakpoint.file, breakpoint.line});
    }
    return expressions;
}

} // namespace

DebugRun::DebugRun(PreparedRun run, Report report, const Target& target, const Control& control,
                   Instrumenter& instrumenter)
    : m_instrumenter(instrumenter)
    , m_replay(std::move(run), std::move(report), target, control)
{
}

void DebugRun::checkItem(const Shape& item, const StepInstance& instance) const
{
    requiredNumberOf(item, m_replay.valuesAt(m_replay.positionOf({instance.label, instance.turn})), instance.name);
}

const Replay::Copy& DebugRun::copyAt(std::uint64_t position)
{
    return m_replay.copyOf(m_instrumenter, m_replay.plan().launches[m_replay.labelAt(position)].program,
                           Instrumentation::Trace, expressionsOf(m_command));
}

// A faulty condition is refused at the start. Later, its breakpoint always stops, so that the place is not lost.
std::vector<std::uint8_t> DebugRun::breaksFor(const TraceLayout& layout)
{
    std::vector<std::uint8_t> breaks(layout.sites.size(), TraceRequest::Never);
    std::size_t expression = m_command.watches.size();
    m_badCondition.clear();
    for (const Breakpoint& breakpoint : m_command.breakpoints) {
        const int line = lineWithCode(layout.sites, breakpoint.file, breakpoint.line);
        const PlacedExpression* condition =
            breakpoint.condition.empty() ? nullptr : &layout.expressions.at(expression++);
        const bool isFaulty = condition && line > 0 && !condition->error.empty();
        if (isFaulty)
            m_badCondition =
                fmt::format("The condition {} at line {}: {}", inQuotes(breakpoint.condition), line, condition->error);
        if (isFaulty && !m_hasStopped)
            refuse("{}", m_badCondition);
        for (std::size_t i = 0; i < breaks.size(); ++i) {
            if (layout.sites[i].line == line && layout.sites[i].file == breakpoint.file
                && breaks[i] != TraceRequest::Always)
                breaks[i] = condition && !isFaulty ? TraceRequest::IfItHolds : TraceRequest::Always;
        }
    }
    return breaks;
}

void DebugRun::record(TraceRequest request)
{
    const Replay::Copy& copy = copyAt(m_position);
    request.item = m_item;
    request.breaks = m_breaks = breaksFor(copy.layout);
    Trace trace(copy.layout, m_replay.trace(copy, m_position, true, request), request.firstStep);
    if (m_trace)
        compareWith(*m_trace, trace);
    m_trace = std::move(trace);
    m_traced = copy.options.expressions;
}

void DebugRun::compareWith(const Trace& earlier, const Trace& later)
{
    const std::uint64_t end = std::min(earlier.end(), later.end());
    if (earlier.first() == later.first() && earlier.fingerprint(end) != later.fingerprint(end))
        m_note = "The work-item got other values when the launch ran again. Look for a race, an atomic or an unset "
                 "variable.";
}

void DebugRun::enter(std::uint64_t item)
{
    m_item = item;
    m_step = 0;
    m_trace.reset();
    m_peeked.clear();
    m_note.clear();
}

bool DebugRun::reach(std::uint64_t step)
{
    if (m_trace && (m_trace->has(step) || (step >= m_trace->end() && !m_trace->record().hasMore)))
        return m_trace->has(step);
    // Large steps fill the log early, so the wanted one may need a record that begins nearer.
    const bool isBack = m_trace && step < m_trace->first();
    for (const std::uint64_t before :
         {isBack ? TraceRequest::mostSteps / 2 : stepsBefore, stepsBefore, std::uint64_t{0}}) {
        record({.firstStep = step - std::min(step, before)});
        if (m_trace->has(step) || !m_trace->record().hasMore)
            break;
    }
    return m_trace->has(step);
}

void DebugRun::returnToStep()
{
    if (!reach(m_step))
        refuse("The work-item went another way when the launch ran again. Look for a race, an atomic or an unset "
               "variable.");
}

std::optional<DebugState::Reason> DebugRun::stopAt(std::uint64_t step) const
{
    const Trace::Step& at = (*m_trace)[step];
    if (at.kind == StepKind::Fault)
        return Reason::Fault;
    const std::uint8_t wish = m_breaks[at.site];
    const bool stops =
        wish == TraceRequest::Always ? at.isVisit : wish == TraceRequest::IfItHolds && at.holds && !at.followsHolding;
    return stops ? std::optional(Reason::Breakpoint) : std::nullopt;
}

DebugState::Reason DebugRun::step(DebugAction action)
{
    const bool isBack = action >= DebugAction::StepBack;
    const bool entersCalls = action == DebugAction::StepIn || action == DebugAction::StepBackIn;
    const bool staysInFrame = action == DebugAction::StepOver || action == DebugAction::StepBack;
    const std::uint8_t depth = (*m_trace)[m_step].depth;
    const std::uint64_t start = m_step;
    while (isBack ? m_step > 0 && reach(m_step - 1) : reach(m_step + 1)) {
        const Trace::Step& at = (*m_trace)[isBack ? --m_step : ++m_step];
        if (const auto reason = stopAt(m_step))
            return *reason;
        const bool isLast = m_step + 1 == m_trace->end() && !m_trace->record().hasMore && !m_trace->record().isEndless;
        if (isLast && !isBack)
            return Reason::ItemEnded;
        if (action != DebugAction::ContinueBack
            && ((at.depth < depth) || (entersCalls && (at.isVisit || at.kind == StepKind::Return))
                || (staysInFrame && at.depth == depth && at.isVisit)))
            return Reason::Step;
    }
    returnToStep();
    return isBack || m_step != start ? Reason::Step : continueInRun(false);
}

std::optional<DebugState::Reason> DebugRun::continueInItem(std::uint64_t from)
{
    for (;;) {
        for (; m_trace && m_trace->has(from); ++from) {
            if (const auto reason = stopAt(from)) {
                m_step = from;
                return reason;
            }
        }
        if (m_trace && !m_trace->record().hasMore)
            return {};
        record({.firstStep = from - std::min(from, stepsBefore), .stopsFrom = from});
        const std::optional<std::uint64_t> next = m_trace->record().nextStop;
        if (!next || *next < from || !reach(*next))
            return {};
        from = *next;
    }
}

std::optional<DebugState::Reason> DebugRun::continueInLaunch(std::uint64_t firstItem)
{
    for (std::uint64_t item = firstItem; item < elementCount(m_replay.valuesAt(m_position).global); ++item) {
        const Replay::Copy& copy = copyAt(m_position);
        const TraceRecord found =
            m_replay.trace(copy, m_position, true, {.item = item, .isSearch = true, .breaks = breaksFor(copy.layout)});
        if (!found.foundItem)
            break;
        enter(item = *found.foundItem);
        if (const auto reason = continueInItem(0))
            return reason;
    }
    return {};
}

DebugState::Reason DebugRun::continueInRun(bool isFirst)
{
    const Shape& wanted = m_command.item;
    std::optional<Reason> reason = isFirst ? std::nullopt : continueInItem(m_step + 1);
    if (!reason && !isFirst && wanted.empty())
        reason = continueInLaunch(m_item + 1);
    for (std::uint64_t position = m_position + (isFirst ? 0 : 1); !reason && position < m_replay.length(); ++position) {
        if (m_trace && m_trace->record().isCut) // The plain kernel may never end.
            break;
        const LaunchPlan* launch = m_replay.launchAt(position);
        if (!launch || (position > m_position && !m_replay.hasSource(launch->program)))
            continue;
        m_position = position;
        if (wanted.empty()) {
            reason = continueInLaunch(0);
        } else if (const auto number = numberOfItem(wanted, m_replay.valuesAt(position))) {
            enter(*number);
            reason = continueInItem(0);
        }
    }
    if (reason)
        return *reason;
    m_note = m_trace && m_trace->record().isCut
               ? fmt::format("A work-item's loops went past {} turns, or {} with a barrier, where the debugger ends.",
                             formatCount(TraceRequest::mostTurns), formatCount(TraceRequest::mostBarrierTurns))
               : fmt::format("{} came to no {}breakpoint or fault before the end.",
                             wanted.empty() ? "The run" : "Work-item " + formatItem(wanted),
                             m_hasStopped ? "further " : "");
    return Reason::Over;
}

DebugState::Reason DebugRun::goToWriter()
{
    const LastWriter writer =
        findLastWriter(m_replay, m_command.element,
                       [this](std::uint64_t position) -> const Replay::Copy& { return copyAt(position); });
    enter(writer.item);
    m_note = writer.note;
    if (!writer.position)
        return Reason::Over;
    m_position = *writer.position;
    record({.watched = writer.element});
    const std::optional<std::uint64_t> store = m_trace->record().lastStore;
    if (!store || !reach(*store))
        refuse("Another work-item wrote the element when the launch ran again. Look for a race or an atomic.");
    m_step = *store;
    return Reason::Store;
}

DebugState::Reason DebugRun::move(bool isFirst)
{
    const DebugAction action = m_command.action;
    if (action == DebugAction::FindWriter)
        return goToWriter();
    if (isFirst) {
        m_position = m_replay.positionOf(m_command.from);
        if (!m_replay.launchAt(m_position))
            refuse("That launch has no work-items.");
    }
    if (isFirst || action == DebugAction::Enter) {
        enter(requiredNumberOf(m_command.item, m_replay.valuesAt(m_position), m_replay.launchAt(m_position)->kernel));
        if (action == DebugAction::Continue)
            return continueInRun(true);
        if (!reach(0))
            refuse("The kernel has no line of yours to stop at.");
        return stopAt(0).value_or(Reason::Step);
    }
    if (m_traced != expressionsOf(m_command)) {
        record({.firstStep = m_trace->first()});
        returnToStep();
    }
    m_breaks = breaksFor(m_trace->layout());
    return action == DebugAction::Look     ? m_reason
         : action == DebugAction::Continue ? continueInRun(false)
                                           : step(action);
}

DebugState DebugRun::perform(const DebugCommand& command, const Control& control)
{
    m_replay.setControl(control);
    m_command = command;
    m_reason = move(!m_hasStopped);
    if (m_reason == Reason::Over)
        return {.note = m_note};
    m_hasStopped = true;
    return stateFor(m_reason);
}

DebugState DebugRun::stateFor(Reason reason)
{
    const TraceRecord& record = m_trace->record();
    const LaunchValues values = m_replay.valuesAt(m_position);
    DebugState state{.reason = reason, .instance = m_replay.instanceAt(m_position), .item = idOfItem(m_item, values)};
    if (const std::uint32_t fault = (*m_trace)[m_step].fault; reason == Reason::Fault)
        state.fault = fault < record.faults.size() ? record.faults[fault] : "An access lies outside its memory.";
    for (std::size_t d = 0; d < std::min(state.item.size(), record.local.size()); ++d) {
        state.localItem.push_back((state.item[d] - values.offset[d]) % record.local[d]);
        state.group.push_back((state.item[d] - values.offset[d]) / record.local[d]);
    }
    const MirrorReader reader{m_trace->layout(), copyAt(m_position).launch.program.regions, m_trace->mirrorAt(m_step)};
    const std::vector<const TraceSite*> stack = m_trace->stackAt(m_step);
    for (const TraceSite* site : stack)
        state.frames.push_back(reader.frameAt(*site));
    state.watches = reader.watchesAt(*stack[std::min<std::size_t>(m_command.frame, stack.size() - 1)]);
    addMemories(state);
    state.note = m_badCondition.empty() ? m_note : m_badCondition;
    if (state.note.empty() && record.isCut && !record.isEndless)
        state.note =
            "Another work-item's loop was too long, so the others left theirs early. Values from them may be wrong.";
    if (state.note.empty() && m_trace->layout().hasAtomics)
        state.note = "The kernel uses atomics, so another run may give this work-item other values.";
    return state;
}

// What the other work-items do to memory is not in the record, so the launch runs again to look at it.
void DebugRun::addMemories(DebugState& state)
{
    const Replay::Copy& copy = copyAt(m_position);
    const auto& sizes = m_trace->record().regionBytes;
    for (const TracedMemory& memory : copy.layout.memories) {
        const Region& region = copy.launch.program.regions[memory.region];
        if (memory.kernel != state.instance.name || findNamed(state.memories, region.name))
            continue;
        const auto given = std::ranges::find(sizes, memory.region, &std::pair<std::uint32_t, std::uint64_t>::first);
        const std::uint64_t size = memory.element.size, first = m_command.window.first;
        const std::uint64_t count = (given == sizes.end() ? region.bytes : given->second) / size;
        state.memories.push_back({region.name, memory.element.name, region.space, count});
        const std::uint64_t shown =
            std::min({count - std::min(first, count), MemoryWindow::length, TraceRequest::Peek::mostBytes / size});
        if (region.name != m_command.window.name || shown == 0)
            continue;
        const TraceRequest::Peek peek{memory.region, static_cast<std::uint32_t>(shown * size), first * size,
                                      m_step - std::min<std::uint64_t>(m_step, TraceRequest::Peek::steps / 4)};
        if (m_peeked.empty() || m_peek.region != peek.region || m_peek.firstByte != peek.firstByte
            || m_step - m_peek.firstStep >= TraceRequest::Peek::steps) {
            state.lacksElements = m_command.action != DebugAction::Look;
            if (state.lacksElements)
                continue;
            m_peek = peek;
            TraceRecord again =
                m_replay.trace(copy, m_position, true, {.item = m_item, .firstStep = m_trace->first(), .peek = peek});
            m_peeked = std::exchange(again.peeked, {});
            compareWith(*m_trace, Trace(copy.layout, std::move(again), m_trace->first()));
        }
        const std::span bytes = std::span(m_peeked).subspan((m_step - m_peek.firstStep) * peek.bytes, peek.bytes);
        for (std::uint64_t i = 0; i < shown; ++i)
            state.elements.push_back(
                debugValueOf(elementName(region, first + i), memory.element, bytes.subspan(i * size, size)));
    }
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

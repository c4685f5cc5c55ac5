#include "core/engine/stepping/non_finite.h"

#include "core/data/numbers.h"

#include <cmath>

namespace kiln {
namespace {

bool isMarked(const std::vector<bool>& marks, std::uint64_t element)
{
    return element < marks.size() && marks[element];
}

std::uint64_t firstMarked(const std::vector<bool>& marks)
{
    return static_cast<std::uint64_t>(std::ranges::find(marks, true) - marks.begin());
}

} // namespace

NonFiniteWatch::NonFiniteWatch(const cl::Queue& queue, const Plan& plan, std::span<const ResidentBuffer> buffers,
                               bool allowsInfinity)
    : m_queue(queue)
    , m_plan(plan)
    , m_buffers(buffers)
    , m_allowsInfinity(allowsInfinity)
{
    for (const ResidentBuffer& buffer : buffers) {
        const Marks& marks = m_marks.emplace_back(scan(buffer));
        if (!marks.nan.empty() || !marks.infinite.empty())
            m_notes.push_back(fmt::format("{}[{}] is {} before any step has run.", buffer.layout.name,
                                          firstMarked(marks.nan.empty() ? marks.infinite : marks.nan),
                                          marks.nan.empty() ? "infinite" : "NaN"));
    }
}

NonFiniteWatch::Marks NonFiniteWatch::scan(const ResidentBuffer& buffer) const
{
    const Type& type = buffer.layout.type;
    Marks marks;
    if (std::ranges::none_of(type.components, isFloating, &Component::scalar))
        return marks;
    Block block;
    const auto mark = [&](const Column& column, std::uint64_t first) {
        const std::span<const double> numbers = load(column, block);
        if (finiteRangeOf(numbers))
            return;
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            if (std::isfinite(numbers[i]) || (m_allowsInfinity && !std::isnan(numbers[i])))
                continue;
            std::vector<bool>& kind = std::isnan(numbers[i]) ? marks.nan : marks.infinite;
            kind.resize(buffer.layout.count());
            kind[first + i] = true;
        }
    };
    forEachChunk(buffer.layout, [&](std::uint64_t first, std::span<std::byte> bytes) {
        m_queue.read(buffer.memory, first * type.size, bytes);
        for (std::size_t component = 0; component < type.components.size(); ++component) {
            const Column all = columnOf(type, component, bytes);
            for (std::size_t done = 0; isFloating(all.scalar) && done < all.count; done += blockLength)
                mark(all.part(done, blockLength), first + done);
        }
    });
    return marks;
}

// If an input of the same length holds such a number at the same index, the launch only passed it on. If an input holds
// one elsewhere, the launch may have passed it on.
std::optional<NonFiniteWatch::NonFiniteSource> NonFiniteWatch::sourceIn(const Command& command, std::uint32_t name,
                                                                        const Marks& now, bool isNan) const
{
    const auto kind = isNan ? &Marks::nan : &Marks::infinite;
    const std::vector<bool>& marks = now.*kind;
    std::vector<const std::vector<bool>*> known{&(m_marks[command.holders[name]].*kind)};
    std::string source;
    for (const ArgumentPlan& argument : m_plan.launches[command.step->label].arguments) {
        const auto* input = std::get_if<ArgumentPlan::Buffer>(&argument.form);
        const std::vector<bool>* held =
            input && input->isRead ? &(m_marks[command.holders[input->index]].*kind) : nullptr;
        if (!held || held->empty())
            continue;
        source = fmt::format("{}[{}]", m_buffers[input->index].layout.name, firstMarked(*held));
        if (held->size() == marks.size())
            known.push_back(held);
    }
    std::uint64_t first = 0;
    std::uint64_t count = 0;
    for (std::uint64_t i = 0; i < marks.size(); ++i) {
        if (marks[i] && std::ranges::none_of(known, [&](const auto* held) { return isMarked(*held, i); })
            && count++ == 0)
            first = i;
    }
    if (count == 0)
        return {};
    const std::string& buffer = m_buffers[name].layout.name;
    const std::string_view what = isNan ? "NaN" : "infinite";
    Finding finding{.kind = FindingKind::Nan,
                    .message = fmt::format("{}[{}] becomes {}.", buffer, first, what),
                    .buffer = buffer,
                    .isBuffer = true,
                    .index = first,
                    .count = count};
    if (!source.empty())
        finding.advice = fmt::format("{} was {} already, so the kernel may only have passed that on.", source, what);
    return NonFiniteSource{std::move(finding), source.empty()};
}

std::optional<NonFiniteWatch::NonFiniteSource> NonFiniteWatch::inspect(const Command& command,
                                                                       std::span<const std::uint32_t> changed)
{
    std::vector<Marks> now;
    for (const std::uint32_t name : changed)
        now.push_back(scan(m_buffers[command.holders[name]]));
    std::optional<NonFiniteSource> best;
    for (std::size_t i = 0; command.step->is<PlanStep::Launch>() && i < now.size(); ++i) {
        for (const bool isNan : {true, false}) {
            std::optional<NonFiniteSource> source = sourceIn(command, changed[i], now[i], isNan);
            const bool isEarlier = source && best && source->isCertain == best->isCertain
                                && source->finding.buffer == best->finding.buffer
                                && source->finding.index < best->finding.index;
            if (source && (!best || isEarlier || (source->isCertain && !best->isCertain)))
                best = std::move(source);
        }
    }
    for (std::size_t i = 0; i < now.size(); ++i)
        m_marks[command.holders[changed[i]]] = std::move(now[i]);
    return best;
}

} // namespace kiln

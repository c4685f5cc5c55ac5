#include "widgets/timeline/event_text.h"

#include "core/model/overloaded.h"
#include "core/model/text.h"
#include "core/pipeline/finished_run.h"

namespace kiln {
namespace {

using Lines = std::vector<std::string>;

constexpr std::size_t mostNumbers = 8, mostArguments = 16;

std::string duration(std::int64_t nanoseconds)
{
    return formatDuration(static_cast<double>(nanoseconds));
}

void addRates(Lines& lines, const Event& event, double bytes, double flops)
{
    const auto time = static_cast<double>(event.duration());
    if (bytes >= 1 && bytes < 0x1p63)
        lines.push_back(formatBytes(static_cast<std::uint64_t>(bytes))
                        + (time > 0 ? " at " + formatRate(bytes / time, "GB/s") : ""));
    if (flops > 0 && time > 0)
        lines.push_back(formatRate(flops / time, "GFLOP/s"));
}

std::string argumentText(const Plan& plan, const ArgumentPlan& argument, const Bytes& data, std::uint64_t localBytes)
{
    const Overloaded text{
        [](const ArgumentPlan::Null&) { return std::string("null"); },
        [&](const ArgumentPlan::Buffer& buffer) {
            const BufferLayout& layout = plan.buffers.at(buffer.index).layout;
            return fmt::format("{} ({})", layout.name, formatBytes(layout.bytes()));
        },
        [&](const ArgumentPlan::Local&) { return formatBytes(localBytes) + " of local memory"; },
        [&](const ArgumentPlan::Data& value) {
            Lines numbers;
            for (const Slot& slot : std::span(value.numbers).first(std::min(value.numbers.size(), mostNumbers)))
                numbers.push_back(formatScalar(slot.scalar, data.data() + slot.offset));
            if (value.numbers.size() > mostNumbers)
                numbers.emplace_back("…");
            return numbers.size() == 1 ? numbers[0] : fmt::format("({})", fmt::join(numbers, ", "));
        },
        [](const Sampler& sampler) {
            return fmt::format("{}, {}{}", samplerFilterNames().at(static_cast<std::size_t>(sampler.filter)),
                               samplerAddressNames().at(static_cast<std::size_t>(sampler.address)),
                               sampler.normalized ? ", normalized" : "");
        },
    };
    return std::visit(text, argument.form);
}

void addLaunch(Lines& lines, const Plan& plan, const Event& event, std::span<const Number> counters)
{
    const LaunchPlan& launch = plan.launches[event.label];
    const auto amount = [&](const std::optional<Expression>& formula) {
        return formula ? formula->evaluate(counters).real() : 0;
    };
    addRates(lines, event, amount(launch.bytes), amount(launch.flops));
    const LaunchValues values = evaluateLaunch(launch, counters);
    std::string sizes = fmt::format("global {}", fmt::join(values.global, " × "));
    if (!values.local.empty())
        sizes += fmt::format(", local {}", fmt::join(values.local, " × "));
    if (!values.offset.empty())
        sizes += fmt::format(", offset ({})", fmt::join(values.offset, ", "));
    lines.push_back(std::move(sizes));
    for (std::size_t i = 0; i < std::min(launch.arguments.size(), mostArguments); ++i)
        lines.push_back(fmt::format("    {} = {}", launch.arguments[i].name,
                                    argumentText(plan, launch.arguments[i], values.data[i], values.localBytes[i])));
    if (launch.arguments.size() > mostArguments)
        lines.push_back(fmt::format("    and {} more", launch.arguments.size() - mostArguments));
}

/// "steps[1].steps[0], k = 7, on the queue upload"
std::string placeText(const FinishedRun& run, const EventLabel& label, std::span<const Number> counters)
{
    std::string text = label.path.empty() ? "Kiln's own transfer, outside the steps" : placeOfStep(label.path);
    const Workspace none;
    const std::vector<std::string> names = countersAround(run.workspace ? *run.workspace : none, label.path);
    for (std::size_t i = 0; i < counters.size(); ++i)
        text += fmt::format(", {} {}", names.at(i).empty() ? "turn" : names[i] + " =", counters[i].text());
    return label.queue.empty() ? text : fmt::format("{}, on the queue {}", text, inQuotes(label.queue));
}

void addPhases(Lines& lines, const Strip& strip, std::uint32_t position, const EventLabel& label)
{
    const Event& event = strip.eventAt(position);
    lines.push_back(fmt::format("Queued for {}, submitted for {}, running for {}",
                                duration(event.submitted - event.queued), duration(event.started - event.submitted),
                                duration(event.duration())));
    lines.push_back(fmt::format("Started at {}, finished at {}", tickLabel(static_cast<double>(event.started), 1, 1e6),
                                tickLabel(static_cast<double>(event.ended), 1, 1e6)));
    // No launch takes a millisecond to start on an idle queue, unless the driver has work to do.
    const std::int64_t stall = event.started - std::max(event.submitted, strip.waitsFrom(strip.rankOf(position)));
    if (label.kind == EventKind::Kernel && event.turn == 0 && label.after.empty() && stall > 1'000'000)
        lines.emplace_back("A first launch: the driver may have compiled the kernel before it started.");
}

} // namespace

std::string formatExactly(std::int64_t nanoseconds)
{
    if (nanoseconds < 1000)
        return duration(nanoseconds);
    return fmt::format("{} ({} ns)", duration(nanoseconds), formatCount(static_cast<std::uint64_t>(nanoseconds)));
}

std::string describeEvent(const TimelineIndex& index, const Pick& pick)
{
    const Event& event = index.eventOf(pick);
    const EventLabel* label = index.labelOf(event);
    const std::string& title = index.titles()[event.label];
    if (!label)
        return fmt::format("{}: {}\nOn the host, from {}", title, formatExactly(event.duration()),
                           duration(event.started));
    const FinishedRun& run = index.run();
    const bool isSignal = label->kind == EventKind::Signal;
    Lines lines{isSignal ? fmt::format("{} at {}", title, duration(event.started))
                         : fmt::format("{}: {}", title, formatExactly(event.duration()))};
    const Outcome outcome = attempt([&] {
        if (run.describeRecorded)
            return lines.push_back(run.describeRecorded(pick.position));
        const bool isPlanned = run.plan && !label->path.empty();
        const std::vector<Number> counters = isPlanned ? countersOf(*run.plan, event) : std::vector<Number>();
        if (isPlanned && event.label < run.plan->launches.size())
            addLaunch(lines, *run.plan, event, counters);
        else
            addRates(lines, event, static_cast<double>(label->bytes), static_cast<double>(label->flops));
        lines.push_back(placeText(run, *label, counters));
    });
    if (!outcome.ok())
        lines.push_back(outcome.text());
    Lines awaited;
    for (const std::uint32_t other : label->after)
        awaited.push_back(index.titles()[other]);
    if (!awaited.empty())
        lines.push_back(fmt::format("After {}", fmt::join(awaited, ", ")));
    if (!isSignal)
        addPhases(lines, index.rows()[pick.row].strip, pick.position, *label);
    return fmt::format("{}", fmt::join(lines, "\n"));
}

} // namespace kiln

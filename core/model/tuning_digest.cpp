#include "core/model/tuning_digest.h"

#include "core/model/text.h"
#include "core/model/variant_results.h"

#include <cmath>
#include <map>
#include <utility>

namespace kiln {
namespace {

std::size_t bandCount(const TuneAxis& axis)
{
    return std::min<std::size_t>(axis.values.size(), 16);
}

/// Gives a variant its band on one axis.
auto banding(const Search& search, std::size_t number)
{
    const TuneAxis& axis = search.axes[number];
    std::map<std::string_view, std::size_t> bands;
    for (std::size_t i = 0; i < axis.values.size(); ++i)
        bands[axis.values[i]] = i * bandCount(axis) / axis.values.size();
    return [bands, number](const VariantResult& variant) { return bands.at(variant.values[number]); };
}

/// `groupOf` gives each variant a number below `count`.
template<typename GroupOf>
std::vector<VariantGroup> grouped(const Search& search, std::size_t count, const GroupOf& groupOf)
{
    std::vector<VariantGroup> groups(count);
    std::map<std::size_t, std::vector<double>> times;
    for (const VariantResult& variant : search.results) {
        const std::size_t number = groupOf(variant);
        VariantGroup& group = groups.at(number);
        ++group.tried;
        if (!variant.ok())
            continue;
        ++group.right;
        times[number].push_back(variant.time.median);
        if (!group.best || ranksBefore(variant, *group.best))
            group.best = &variant;
    }
    for (auto& [number, all] : times) {
        std::ranges::sort(all);
        groups[number].median = (all[(all.size() - 1) / 2] + all[all.size() / 2]) / 2;
    }
    return groups;
}

std::string roughCount(double count)
{
    return count < 1e15 ? formatCount(static_cast<std::uint64_t>(count)) : fmt::format("{:.1e}", count);
}

std::string againstUntuned(const VariantResult& best, const VariantResult& untuned)
{
    const double ratio = untuned.time.median / std::max(best.time.median, 1.0);
    const std::string time = formatDuration(untuned.time.median);
    if (!untuned.ok())
        return fmt::format("The untuned variant fails: {}", untuned.outcome.message);
    if (untuned.values == best.values)
        return "That is the untuned variant.";
    if (untuned.finalRank == FinalRank::Best && best.finalRank != FinalRank::Tied)
        return fmt::format("The untuned variant is faster, at {}: keep it.", time);
    if (untuned.finalRank >= FinalRank::Tied)
        return fmt::format("It ties with the untuned variant, at {}, so there is nothing to gain.", time);
    return ratio >= 1 ? fmt::format("That is {:.3g} times as fast as the untuned {}.", ratio, time)
                      : fmt::format("The untuned variant takes only {}.", time);
}

} // namespace

bool ranksBefore(const VariantResult& a, const VariantResult& b)
{
    return std::tuple(a.outcome.status, b.finalRank, a.time.median)
         < std::tuple(b.outcome.status, a.finalRank, b.time.median);
}

std::vector<const VariantResult*> ranking(const Search& search)
{
    std::vector<const VariantResult*> order;
    order.reserve(search.results.size());
    for (const VariantResult& variant : search.results)
        order.push_back(&variant);
    std::ranges::stable_sort(order, [](const auto* a, const auto* b) { return ranksBefore(*a, *b); });
    return order;
}

const VariantResult* bestOf(const Search& search)
{
    const auto best = std::ranges::min_element(search.results, ranksBefore);
    return best != search.results.end() && best->ok() ? &*best : nullptr;
}

bool isUntunedAsGood(const Search& search)
{
    return search.untuned && search.untuned->finalRank >= FinalRank::Tied;
}

std::vector<std::string> bandsOf(const TuneAxis& axis)
{
    const std::size_t count = bandCount(axis);
    const auto start = [&](std::size_t band) { return (band * axis.values.size() + count - 1) / count; };
    std::vector<std::string> bands;
    for (std::size_t band = 0; band < count; ++band) {
        const std::size_t first = start(band), last = start(band + 1) - 1;
        bands.push_back(axis.values[first] + (first == last ? "" : "–" + axis.values[last]));
    }
    return bands;
}

std::vector<ParamEffect> effectsOf(const Search& search)
{
    std::vector<ParamEffect> effects;
    for (std::size_t axis = 0; axis < search.axes.size(); ++axis) {
        ParamEffect effect{axis, grouped(search, bandCount(search.axes[axis]), banding(search, axis))};
        std::vector<double> times;
        for (const VariantGroup& group : effect.groups) {
            if (group.best)
                times.push_back(std::max(group.best->time.median, 1.0));
        }
        effect.spread = times.empty() ? 1 : std::ranges::max(times) / std::ranges::min(times);
        effects.push_back(std::move(effect));
    }
    std::ranges::stable_sort(effects, std::greater(), &ParamEffect::spread);
    return effects;
}

std::vector<std::vector<VariantGroup>> gridOf(const Search& search, std::size_t rowAxis, std::size_t columnAxis)
{
    const auto row = banding(search, rowAxis), column = banding(search, columnAxis);
    const std::size_t width = bandCount(search.axes[columnAxis]);
    const auto cells = grouped(search, bandCount(search.axes[rowAxis]) * width,
                               [&](const VariantResult& variant) { return row(variant) * width + column(variant); });
    std::vector<std::vector<VariantGroup>> grid((cells.size() + width - 1) / width);
    for (std::size_t i = 0; i < cells.size(); ++i)
        grid[i / width].push_back(cells[i]);
    return grid;
}

std::string describe(const std::vector<TuneAxis>& axes, const VariantResult& variant)
{
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < axes.size(); ++i)
        parts.push_back(fmt::format("{} = {}", axes[i].name, variant.values.at(i)));
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string describe(const SpaceSize& size)
{
    const std::string all = roughCount(size.combinations);
    if (size.variants == size.combinations)
        return all + (size.variants == 1 ? " variant" : " variants");
    if (size.isExact)
        return fmt::format("{}, of {} combinations", plural(static_cast<std::uint64_t>(size.variants), "variant"), all);
    if (size.variants == 0)
        return fmt::format("a very small share of {} combinations", all);
    const double unit = std::pow(10, std::floor(std::log10(size.variants)) - 1);
    return fmt::format("about {} variants, of {} combinations", roughCount(std::round(size.variants / unit) * unit),
                       all);
}

std::string describeTime(const VariantResult& variant)
{
    return variant.hasInterval() ? describe(variant.time) : formatDuration(variant.time.median);
}

std::string describeRates(const VariantResult& variant)
{
    std::vector<std::string> rates;
    if (variant.gigabytesPerSecond() > 0)
        rates.push_back(formatRate(variant.gigabytesPerSecond(), "GB/s"));
    if (variant.gigaflopsPerSecond() > 0)
        rates.push_back(formatRate(variant.gigaflopsPerSecond(), "GFLOP/s"));
    return fmt::format("{}", fmt::join(rates, ", "));
}

std::string_view shortVerdict(const VariantResult& variant)
{
    switch (variant.outcome.status) {
    case Status::Ok:
        return variant.finalRank == FinalRank::Best     ? "best"
             : variant.finalRank == FinalRank::Tied     ? "tie"
             : variant.finalRank == FinalRank::Finalist ? "finalist"
             : variant.wasDropped                       ? "dropped"
                                                        : "ok";
    default: return shortVerdict(variant.outcome);
    }
}

std::string describeProgress(const Search& search)
{
    std::map<std::string_view, std::uint64_t> counts;
    for (const VariantResult& variant : search.results) {
        if (!variant.ok())
            ++counts[shortVerdict(variant)];
        if (variant.isResumed)
            ++counts["resumed"];
    }
    std::string text =
        search.results.size() < search.planned
            ? fmt::format("{} of {}", formatCount(search.results.size()), plural(search.planned, "variant"))
            : plural(search.results.size(), "variant");
    text +=
        fmt::format(" in {:.1f} s ({})", search.seconds, strategyNames.at(static_cast<std::size_t>(search.strategy)));
    for (const char* separator = ":"; const auto& [what, count] : counts)
        text += fmt::format("{} {} {}", std::exchange(separator, ","), formatCount(count), what);
    return text + ".";
}

std::string describeWinner(const Search& search)
{
    const VariantResult* best = bestOf(search);
    if (!best)
        return {};
    std::string text = fmt::format("{}: {}, at {}.", best->finalRank == FinalRank::None ? "Best so far" : "Best",
                                   describe(search.axes, *best), describeTime(*best));
    if (search.untuned)
        text += " " + againstUntuned(*best, *search.untuned);
    const auto ties = std::ranges::count_if(search.results, [&](const VariantResult& other) {
        return &other != best && other.finalRank == FinalRank::Tied;
    });
    if (ties > 0)
        text += fmt::format(" {} cannot be told from it.", plural(static_cast<std::uint64_t>(ties), "other variant"));
    return text;
}

Outcome failuresOf(const Sweep& sweep)
{
    constexpr std::size_t mostReasons = 2;
    Outcome outcome;
    std::vector<std::string> reasons, others;
    for (const SweepLine& line : sweep.lines) {
        std::vector<std::string> sizes;
        for (const VariantResult& point : line.points) {
            if (point.ok())
                continue;
            if (reasons.empty())
                outcome.status = point.outcome.status;
            if (reasons.size() < mostReasons)
                reasons.push_back(
                    fmt::format("At {} ({}): {}", describe({sweep.axis}, point), line.label, point.outcome.message));
            else
                sizes.push_back(fmt::format("{} ({})", point.values.front(), shortVerdict(point)));
        }
        if (!sizes.empty())
            others.push_back(
                fmt::format("Also at {} = {}, on {}.", sweep.axis.name, fmt::join(sizes, ", "), line.label));
    }
    reasons.insert(reasons.end(), others.begin(), others.end());
    outcome.message = fmt::format("{}", fmt::join(reasons, "\n"));
    return outcome;
}

} // namespace kiln

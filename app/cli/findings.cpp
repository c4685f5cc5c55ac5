#include "app/cli/findings.h"

namespace kiln::cli {
namespace {

void printFinding(const Finding& finding)
{
    const auto placeOf = [](const Site& site) {
        const std::string column = site.column > 0 ? fmt::format(":{}", site.column) : "";
        return site.line > 0 ? fmt::format("{}:{}{}: ", site.file, site.line, column) : "";
    };
    printOut("{}{}: {}\n", placeOf(finding.site()), lowerCase(findingTitle(finding.kind)), finding.message);
    for (std::size_t i = 1; i < finding.sites.size(); ++i) {
        const Site& site = finding.sites[i];
        printOut("{}note: {} {}\n", placeOf(site), site.item.empty() ? "others" : "work-item " + formatItem(site.item),
                 site.role);
    }
    if (finding.instance)
        printOut("    In {}{}.\n", describe(*finding.instance),
                 finding.count > 0 ? fmt::format("; {} in all", formatCount(finding.count)) : "");
    if (!finding.advice.empty())
        printOut("    {}\n", finding.advice);
    printOut("\n");
}

Json siteJson(const Site& site)
{
    return {{"file", orNull(site.file)},
            {"line", orNull(site.line)},
            {"column", orNull(site.column)},
            {"work_item", orNull(site.item)}};
}

Json findingJson(const Finding& finding)
{
    Json object{{"kind", findingKindName(finding.kind)}};
    object.update(siteJson(finding.site()));
    object.update({{"buffer", orNull(finding.buffer)},
                   {"index", orNull(finding.index)},
                   {"space", finding.buffer.empty() ? Json() : Json(spaceName(finding.space))},
                   {"count", orNull(finding.count)},
                   {"message", finding.message},
                   {"advice", finding.advice},
                   {"other", finding.sites.size() > 1 ? siteJson(finding.sites[1]) : Json()}});
    object.update(instanceJson(finding.instance));
    return object;
}

} // namespace

void printFindings(const std::vector<Finding>& findings)
{
    std::ranges::for_each(findings, printFinding);
}

Json findingsJson(const std::vector<Finding>& findings)
{
    return listOf(findings, findingJson);
}

Json numberJson(const Number& number)
{
    if (!number.isInteger())
        return number.real();
    return number.integer() < 0 ? Json(static_cast<std::int64_t>(number.integer()))
                                : Json(static_cast<std::uint64_t>(number.integer()));
}

Json instanceJson(const std::optional<StepInstance>& instance)
{
    Json counters = Json::object();
    for (const auto& [name, value] : instance.value_or(StepInstance()).counters) {
        if (!name.empty())
            counters[name] = value;
    }
    return {{"step", instance ? Json(placeOfStep(instance->path)) : Json()},
            {"kernel", instance ? Json(instance->name) : Json()},
            {"iteration", instance ? Json(instance->turn) : Json()},
            {"counters", std::move(counters)}};
}

} // namespace kiln::cli

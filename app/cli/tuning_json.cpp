#include "app/cli/tuning_json.h"

#include "core/formats/tuning_json.h"
#include "core/model/tuning_digest.h"

namespace kiln::cli {

void putSearch(Json& object, const Search& search)
{
    const auto variant = [&](const VariantResult* result) {
        return result ? variantToJson(search.axes, *result) : Json();
    };
    object["best"] = variant(bestOf(search));
    object["untuned"] = variant(search.untuned ? &*search.untuned : nullptr);
    object["results"] = listOf(search.results, [&](const VariantResult& result) { return variant(&result); });
    if (search.axes.empty())
        return;
    object["effects"] = listOf(effectsOf(search), [&](const ParamEffect& effect) {
        return Json{{"param", search.axes[effect.axis].name}, {"spread", effect.spread}};
    });
    object["summary"] = describeWinner(search);
    object["verification"] = search.verification;
    object["strategy"] = strategyNames.at(static_cast<std::size_t>(search.strategy));
    object["space"] = {
        {"combinations", search.size.combinations}, {"variants", search.size.variants}, {"exact", search.size.isExact}};
    object["builds"] = search.builds;
    object["workers"] = search.workers;
    object["seconds"] = search.seconds;
}

void putSweep(Json& object, const Sweep& sweep)
{
    object["lines"] = listOf(sweep.lines, [&](const SweepLine& line) {
        return Json{{"label", line.label},
                    {"device", line.device},
                    {"points", listOf(line.points,
                                      [&](const VariantResult& point) { return variantToJson({sweep.axis}, point); })}};
    });
}

} // namespace kiln::cli

#include "core/tools/tuning/space_spec.h"

#include "core/model/limits.h"
#include "core/model/params.h"
#include "core/model/text.h"

namespace kiln {
namespace {

void checkValueCount(std::size_t count)
{
    if (count > limits::tunedValues)
        refuse("A param takes at most {} values. Use a larger step.", formatCount(limits::tunedValues));
}

std::vector<std::string> valuesOfRange(const Value& range, const Scope& scope)
{
    const std::vector<std::string> keys{"from", "to", "step", "times", "note"};
    for (const Field& field : *range.fields()) {
        if (!contains(keys, field.name))
            refuse("A range has no key {}. {}", inQuotes(field.name), suggestion(field.name, keys));
    }
    const auto number = [&](const char* key, const char* fallback) {
        const Value* given = range.field(key);
        if (given ? !given->word() : !fallback)
            refuse("A range needs a number for \"{}\".", key);
        return at(key, [&] { return evaluate(given ? *given->word() : fallback, scope); });
    };
    if (range.field("step") && range.field("times"))
        refuse(R"(A range takes "step" or "times", not both.)");
    const Number from = number("from", nullptr), to = number("to", nullptr);
    const Number step = number("step", "1"), times = number("times", "2");
    const bool isGeometric = range.field("times") != nullptr;
    if (isGeometric ? !(times.real() > 1 && from.real() > 0) : !(step.real() > 0))
        refuse(R"(A range must rise: "step" above 0, or "times" above 1 and "from" above 0.)");
    // Each value is computed from the start, so that a fraction's rounding error does not add up.
    const Expression term = Expression::parse(isGeometric ? "from * pow(times, i)" : "from + step * i",
                                              {{{"from", from}, {"step", step}, {"times", times}}, {}, {"i"}});
    std::vector<std::string> values;
    for (;; checkValueCount(values.size())) {
        const Number value = term.evaluate(std::array{Number(values.size())});
        if (!(value.real() <= to.real() + (value.isInteger() ? 0 : 1e-9 * std::abs(value.real() - from.real()))))
            return values;
        values.push_back(value.isInteger() ? value.text() : evaluate(fmt::format("{:.15g}", value.real()), {}).text());
    }
}

std::string valueOfItem(const Value& item, const Param& param, const Scope& scope)
{
    const Value* text = item.field("text");
    const std::string* word = text && param.isText ? text->word() : item.word();
    if (!word)
        refuse("{} takes {} here.", param.name, param.isText ? "a text" : "a number");
    return param.isText ? *word : evaluate(*word, scope).text();
}

/// A value is worked out once, so it cannot follow what varies.
void refuseVarying(const Value& value, const std::set<std::string>& varying)
{
    for (const std::string& name : value.word() ? namesIn(*value.word()) : std::vector<std::string>()) {
        if (varying.contains(name))
            refuse("A value cannot use {}, which changes with the variant. Tune a factor, and multiply in params.",
                   name);
    }
    for (const Value& item : value.list() ? *value.list() : Value::List())
        refuseVarying(item, varying);
    for (const Field& field : value.fields() ? *value.fields() : Value::Fields())
        refuseVarying(field.value, varying);
}

} // namespace

TuneAxis axisOf(const Workspace& workspace, const std::string& name, const Value& values)
{
    const Param* param = findNamed(workspace.params, name);
    if (!param)
        refuse("There is no param {}. {}", inQuotes(name), suggestion(name, namesOf(workspace.params)));
    const Scope scope = resolveParams(workspace.params);
    std::vector<std::string> all;
    if (values.fields() && !param->isText) {
        all = valuesOfRange(values, scope);
    } else if (const Value::List* list = values.list()) {
        checkValueCount(list->size());
        for (const Value& item : *list)
            all.push_back(at(indexPlace(all.size()), [&] { return valueOfItem(item, *param, scope); }));
    } else {
        all = {valueOfItem(values, *param, scope)};
    }
    if (all.empty())
        refuse("{} has no value to try.", name);
    TuneAxis axis{name, {}, param->isText};
    std::set<std::string> seen;
    std::ranges::copy_if(all, std::back_inserter(axis.values),
                         [&](const auto& one) { return seen.insert(one).second; });
    return axis;
}

Space spaceOf(const Workspace& workspace)
{
    if (!workspace.tune || workspace.tune->space.empty())
        throw Error({Status::Invalid, "There is no param to tune. Give one some values.", "tune.space"});
    resolveParams(workspace.params); // so that their errors keep their own places
    const std::vector<std::string> tuned = namesOf(workspace.tune->space);
    const std::set<std::string> varying = withDependents({tuned.begin(), tuned.end()}, workspace.params);
    std::vector<TuneAxis> axes;
    for (const Field& field : workspace.tune->space) {
        at(joinPlace("tune.space", field.name), [&] {
            if (!axes.emplace_back(axisOf(workspace, field.name, field.value)).isText)
                refuseVarying(field.value, varying);
        });
    }
    return {std::move(axes), workspace.tune->where, workspace.params};
}

} // namespace kiln

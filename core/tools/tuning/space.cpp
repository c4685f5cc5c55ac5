#include "core/tools/tuning/space.h"

#include "core/model/params.h"
#include "core/model/text.h"

#include <utility>

namespace kiln {
namespace {

constexpr std::size_t mostLooks = 100'000; // at combinations, to list a space or to estimate its size

/// Conditions compare texts by these numbers.
Number numberFor(std::string_view text)
{
    return std::hash<std::string_view>()(text) >> 1;
}

/// Replaces each 'text' in the formula with its number.
Formula withTextsNumbered(Formula formula)
{
    for (auto open = formula.find('\''); open != Formula::npos; open = formula.find('\'')) {
        const auto close = formula.find('\'', open + 1);
        if (close == Formula::npos)
            refuse("A text lacks its closing quote.");
        formula.replace(open, close - open + 1, numberFor(formula.substr(open + 1, close - open - 1)).text());
    }
    return formula;
}

} // namespace

std::set<std::string> withDependents(std::set<std::string> names, const std::vector<Param>& params)
{
    const auto isKnown = [&](const std::string& name) { return names.contains(name); };
    for (std::size_t before = 0; std::exchange(before, names.size()) != names.size();) {
        for (const Param& param : params) {
            if (!param.isText && std::ranges::any_of(namesIn(param.value), isKnown))
                names.insert(param.name);
        }
    }
    return names;
}

Space::Space(std::vector<TuneAxis> axes, const std::vector<Formula>& where, const std::vector<Param>& params)
    : m_axes(std::move(axes))
{
    for (const TuneAxis& axis : m_axes) {
        std::vector<Number>& numbers = m_numbers.emplace_back();
        for (const std::string& value : axis.values)
            numbers.push_back(axis.isText ? numberFor(value) : evaluate(value, {}));
    }
    compile(where, params);
    measure();
}

void Space::compile(const std::vector<Formula>& where, const std::vector<Param>& params)
{
    Scope scope = resolveParams(params);
    std::map<std::string, std::set<std::size_t>> axesOf; // by variable
    std::set<std::string> tuned;
    for (const auto& [name, text] : std::exchange(scope.texts, {}))
        scope.numbers[name] = numberFor(text);
    for (const TuneAxis& axis : m_axes) {
        axesOf[axis.name] = {scope.variables.size()};
        tuned.insert(axis.name);
        scope.variables.push_back(axis.name);
    }
    const std::set<std::string> varying = withDependents(tuned, params);
    const std::function<Rule&(const Formula&)> add = [&](const Formula& formula) -> Rule& {
        std::set<std::size_t> used;
        for (const std::string& name : namesIn(formula)) {
            if (varying.contains(name) && !axesOf.contains(name)) {
                Rule& rule = add(findNamed(params, name)->value);
                rule.variable = scope.variables.size();
                scope.variables.push_back(name);
                axesOf[name] = rule.axes;
            }
            if (varying.contains(name))
                used.insert(axesOf[name].begin(), axesOf[name].end());
        }
        return m_rules.emplace_back(Expression::parse(formula, scope), std::nullopt, std::move(used));
    };
    for (std::size_t i = 0; i < where.size(); ++i)
        at("tune.where" + indexPlace(i), [&] { add(withTextsNumbered(where[i])); });
    std::ranges::stable_sort(m_rules, {}, &Rule::lastAxis);
}

void Space::measure()
{
    m_size.combinations = 1;
    for (const TuneAxis& axis : m_axes)
        m_size.combinations *= static_cast<double>(axis.values.size());
    std::size_t looks = 0;
    for (Choice choice; seek(choice, [&] { return ++looks <= mostLooks; });)
        m_listed.push_back(choice);
    m_size.isExact = looks <= mostLooks;
    m_size.variants = static_cast<double>(m_listed.size());
    if (m_size.isExact)
        return;
    m_listed = {};
    Rng rng(0);
    double admitted = 0;
    for (std::size_t i = 0; i < mostLooks; ++i)
        admitted += admits(anyCombination(rng)) ? 1 : 0;
    m_size.variants = admitted / mostLooks * m_size.combinations;
}

const Space::Rule* Space::firstBroken(const Choice& choice) const
{
    std::vector<Number> variables(choice.size() + m_rules.size());
    for (std::size_t axis = 0; axis < choice.size(); ++axis)
        variables[axis] = m_numbers[axis][choice[axis]];
    for (const Rule& rule : m_rules) {
        Number value;
        if (!attempt([&] { value = rule.expression.evaluate(variables); }).ok()
            || (!rule.variable && value.real() == 0))
            return &rule;
        if (rule.variable)
            variables[*rule.variable] = value;
    }
    return nullptr;
}

std::optional<Choice> Space::find(const std::vector<std::string>& values) const
{
    Choice choice;
    for (const TuneAxis& axis : m_axes) {
        const auto found = std::ranges::find(axis.values, values.at(choice.size()));
        if (found == axis.values.end())
            return {};
        choice.push_back(static_cast<std::uint32_t>(found - axis.values.begin()));
    }
    return admits(choice) ? std::optional(choice) : std::nullopt;
}

std::vector<std::string> Space::valuesAt(const Choice& choice) const
{
    std::vector<std::string> values;
    for (std::size_t axis = 0; axis < choice.size(); ++axis)
        values.push_back(m_axes[axis].values[choice[axis]]);
    return values;
}

bool Space::increment(Choice& choice, std::size_t axis) const
{
    std::fill(choice.begin() + static_cast<std::ptrdiff_t>(axis) + 1, choice.end(), 0);
    while (++choice[axis] == m_axes[axis].values.size()) {
        if (axis == 0)
            return false;
        choice[axis--] = 0;
    }
    return true;
}

// A failed condition rules out all combinations that differ only in later axes.
bool Space::seek(Choice& choice, const std::function<bool()>& mayGoOn) const
{
    bool isInside = choice.empty() || increment(choice, choice.size() - 1);
    choice.resize(m_axes.size());
    while (isInside && mayGoOn()) {
        const Rule* broken = firstBroken(choice);
        if (!broken)
            return true;
        isInside = !broken->axes.empty() && increment(choice, broken->lastAxis());
    }
    return false;
}

bool Space::advance(Choice& choice, const std::stop_token& stop) const
{
    return seek(choice, [&] { return !stop.stop_requested(); });
}

Choice Space::anyCombination(Rng& rng) const
{
    Choice choice;
    for (const TuneAxis& axis : m_axes)
        choice.push_back(rng.below(axis.values.size()));
    return choice;
}

// Drawing all axes again is uniform. Where that finds nothing, only a broken condition's own axes are drawn again,
// which reaches the rarest variants too.
std::optional<Choice> Space::draw(Rng& rng) const
{
    if (m_size.isExact)
        return m_listed.empty() ? std::nullopt : std::optional(m_listed[rng.below(m_listed.size())]);
    const std::size_t uniformTries = m_size.variants > m_size.combinations / 200 ? 5000 : 0;
    Choice choice = anyCombination(rng);
    for (std::size_t tries = 0; tries < 10 * mostLooks; ++tries) {
        const Rule* broken = firstBroken(choice);
        if (!broken)
            return choice;
        if (tries < uniformTries)
            choice = anyCombination(rng);
        for (const std::size_t axis : broken->axes)
            choice[axis] = rng.below(m_axes[axis].values.size());
    }
    return {};
}

} // namespace kiln

#include "widgets/launch/steps/turn_text.h"

#include "core/model/error.h"
#include "core/model/text.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"

namespace kiln {
namespace {

std::string groupsIn(const LaunchSpec& launch, const KernelInfo& kernel, const Scope& scope)
{
    std::string text;
    attempt([&] {
        const auto sizes = [&](const std::vector<Formula>& formulas) {
            Shape shape;
            for (const Formula& formula : formulas)
                shape.push_back(evaluate(formula, scope).toSize());
            return shape;
        };
        const Shape global = sizes(launch.global);
        if (global.empty())
            return;
        const std::uint64_t items = elementCount(global);
        text = items == 0 ? "No work-items, so nothing is launched" : plural(items, "work-item");
        Shape local = launch.local.empty() ? kernel.requiredGroup : sizes(launch.local);
        local.resize(std::min(local.size(), global.size()));
        const auto divides = [](std::uint64_t whole, std::uint64_t part) { return part > 0 && whole % part == 0; };
        if (items > 0 && std::ranges::equal(global, local, divides))
            text += fmt::format(" in {} of {}", plural(items / elementCount(local), "group"), elementCount(local));
    });
    return text;
}

} // namespace

QString resultOf(const std::vector<Formula>& formulas, const Turns& turns)
{
    if (!turns.vary(formulas))
        return resultOf(formulas, turns.first());
    const std::string first = valuesText(formulas, turns.first());
    const std::string last = valuesText(formulas, turns.last());
    return first.empty() || last.empty() ? QString() : qt(fmt::format("= {} … {}", first, last));
}

QString groupsOf(const LaunchSpec& launch, const KernelInfo& kernel, const Turns& turns)
{
    const std::string first = groupsIn(launch, kernel, turns.first());
    const std::string last = groupsIn(launch, kernel, turns.last());
    if (first == last || first.empty() || last.empty())
        return qt(first);
    return qt(fmt::format("{}: {}\n{}: {}", turns.describe(turns.first()), first, turns.describe(turns.last()), last));
}

QString legendOf(const Turns& turns)
{
    if (turns.counters.empty() || turns.scopes.size() < 2)
        return {};
    return QObject::tr("Turns go from %1 to %2.")
        .arg(qt(turns.describe(turns.first())), qt(turns.describe(turns.last())));
}

} // namespace kiln

#include "core/edits/param_edits.h"

#include "core/edits/step_text.h"
#include "core/model/error.h"
#include "core/model/overloaded.h"
#include "core/model/params.h"
#include "core/model/step_kinds.h"
#include "core/model/text.h"
#include "core/model/variants.h"

namespace kiln {
namespace {

/// Replaces a param wherever it is used. Each function tells whether it changed anything.
struct ParamReplacer
{
    std::string name;
    Formula inFormula;
    std::string inText; ///< in place of ${name}

    template<typename... Parts>
    bool all(Parts&... parts) const
    {
        return (static_cast<int>((*this)(parts)) + ...) > 0;
    }

    template<typename Item>
    bool operator()(std::vector<Item>& items) const
    {
        return std::ranges::count_if(items, [this](Item& item) { return (*this)(item); }) > 0;
    }

    bool operator()(Formula& formula) const
    {
        Formula result;
        bool isUsed = false;
        for (std::string_view rest = formula; !rest.empty();) {
            const auto length =
                static_cast<std::size_t>(std::ranges::find_if_not(rest, isWordCharacter) - rest.begin());
            const std::string_view word = rest.substr(0, std::max<std::size_t>(length, 1));
            rest.remove_prefix(word.size());
            // Not a function of that name, and not the suffix of "1.f".
            const bool isParam = word == name && !trimmed(rest).starts_with('(') && !result.ends_with('.');
            result += isParam ? inFormula : word;
            isUsed = isUsed || isParam;
        }
        formula = std::move(result);
        return isUsed;
    }

    bool operator()(Value& value) const
    {
        const Overloaded replace{[](std::monostate) { return false; }, [this](auto& content) { return all(content); }};
        return std::visit(replace, value.content);
    }

    bool operator()(Field& field) const { return field.name != "note" && all(field.value); }
    bool operator()(Definition& definition) const { return text(definition.value); }

    bool operator()(Init& init) const
    {
        const bool isIndex = name == "i" || name == "x" || name == "y" || name == "z";
        const Overloaded replace{
            [this](Init::Fill& form) { return all(form.value); },
            [this](Init::Range& form) { return all(form.start, form.step); },
            [this](Init::Random& form) { return all(form.low, form.high, form.seed); },
            [this](Init::Values& form) { return all(form.values); },
            [&](Init::Expr& form) { return !isIndex && all(form.formula); },
            [this](Init::File& form) {
                const bool isInPath = text(form.path);
                return all(form.scale) || isInPath;
            },
            [](auto&) { return false; },
        };
        return std::visit(replace, init.form);
    }

    bool text(std::string& content) const
    {
        bool isUsed = false;
        for (auto open = content.find("${"); open != std::string::npos;) {
            const auto close = content.find('}', open);
            const bool isParam = close != std::string::npos
                              && trimmed(std::string_view(content).substr(open + 2, close - open - 2)) == name;
            if (isParam)
                content.replace(open, close + 1 - open, inText);
            isUsed = isUsed || isParam;
            open = content.find("${", open + (isParam ? inText.size() : 2));
        }
        return isUsed;
    }

    bool argument(Value& value, const Parameter* parameter, const Workspace& workspace) const
    {
        if (namesBuffer(value, parameter, workspace))
            return false;
        auto* fields = std::get_if<Value::Fields>(&value.content);
        if (!fields)
            return all(value);
        const auto replace = [&](Field& field) {
            if (parameter && findNamed(parameter->type.members, field.name))
                return all(field.value);
            auto* word = std::get_if<std::string>(&field.value.content);
            return field.name == "type" && word ? text(*word)
                                                : field.name != "address" && field.name != "filter" && all(field);
        };
        return std::ranges::count_if(*fields, replace) > 0;
    }

    void steps(std::vector<Step>& list, const Workspace& workspace, const Programs& programs, Uses& uses) const
    {
        for (Step& step : list) {
            auto* repeat = std::get_if<RepeatSpec>(&step.action);
            auto* launch = std::get_if<LaunchSpec>(&step.action);
            const std::string use = launch ? "the sizes of " + launch->kernel
                                  : repeat ? "a loop"
                                           : "the step " + titleOf(step);
            for (Formula* formula : operandsOf(step, Operand::Kind::Formula)) {
                if (all(*formula))
                    uses.push_back(use);
            }
            if (repeat && repeat->counter != name) // A counter hides a param of its name.
                steps(repeat->steps, workspace, programs, uses);
            if (!launch)
                continue;
            for (const auto& [place, size] :
                 {std::pair{"global", &launch->global}, {"local", &launch->local}, {"offset", &launch->offset}}) {
                if (all(*size)) {
                    std::erase(launch->guessed, place);
                    uses.push_back(use);
                }
            }
            changeArguments(*launch, programs, uses,
                            [&](Value& value, const Parameter* given) { return argument(value, given, workspace); });
        }
    }

    Uses everywhere(Workspace& workspace, const Programs& programs) const
    {
        Uses uses;
        for (std::vector<Param>* params : paramListsOf(workspace)) {
            for (Param& param : *params) {
                if (!param.isText && all(param.value))
                    uses.push_back("the param " + param.name);
            }
        }
        for (SizeSpec& size : workspace.sizes) {
            if (std::ranges::count_if(size, [this](Definition& setting) { return all(setting.value); }) > 0
                || findNamed(size, name))
                uses.emplace_back("the sizes to test");
        }
        for (ProgramSpec& program : workspace.programs) {
            if (const bool isInOptions = text(program.options); all(program.defines, program.typedefs) || isInOptions)
                uses.push_back("the program " + program.name);
        }
        for (BufferSpec& buffer : workspace.buffers) {
            if (const bool isInType = text(buffer.type); all(buffer.shape, buffer.offset, buffer.init) || isInType) {
                buffer.guessed = false;
                uses.push_back("the buffer " + buffer.name);
            }
        }
        for (std::vector<Step>* list : stepListsOf(workspace))
            steps(*list, workspace, programs, uses);
        for (CheckSpec& check : workspace.checks) {
            if (all(check.expect, check.atol, check.rtol, check.ulp))
                uses.push_back("a check of " + check.buffer);
        }
        if (auto& tune = workspace.tune;
            tune && (all(tune->space, tune->where, tune->atol, tune->rtol, tune->ulp) || findNamed(tune->space, name)))
            uses.emplace_back("the tuning");
        return withoutRepeats(uses);
    }
};

void checkNotNumber(const std::string& name)
{
    if (attempt([&] { evaluate(name, {}); }).ok())
        refuse("{} is a number in expressions. Choose another name.", inQuotes(name));
}

} // namespace

void checkParamName(const Workspace& workspace, const std::string& name, const std::string& own)
{
    if (name == own && !own.empty())
        return;
    checkName(name);
    if (findNamed(workspace.params, name))
        refuse("There is a param {} already. Choose another name.", inQuotes(name));
    checkNotNumber(name);
}

Uses usesOfParam(const Workspace& workspace, const Programs& programs, const std::string& name)
{
    Workspace copy = workspace;
    return ParamReplacer{name, name, "${" + name + "}"}.everywhere(copy, programs);
}

void renameParam(Workspace& workspace, const Programs& programs, const std::string& name, const std::string& newName)
{
    checkParamName(workspace, newName, name);
    if (!findNamed(workspace.params, name) || name == newName)
        return;
    Workspace renamed = workspace;
    ParamReplacer{name, newName, "${" + newName + "}"}.everywhere(renamed, programs);
    // Renaming back finds every use again, and no more, unless the new name means something else somewhere.
    Workspace before = workspace;
    Workspace back = renamed;
    ParamReplacer{name, name, "${" + name + "}"}.everywhere(before, programs);
    ParamReplacer{newName, name, "${" + name + "}"}.everywhere(back, programs);
    if (back.buffers != before.buffers || back.steps != before.steps || back.checks != before.checks
        || back.variants != before.variants)
        refuse("{} has another meaning in this workspace, such as an index or a loop's counter. Choose another name.",
               inQuotes(newName));
    if (Field* tuned = renamed.tune ? findNamed(renamed.tune->space, name) : nullptr)
        tuned->name = newName;
    findNamed(renamed.params, name)->guessed = false;
    const auto rename = [&](auto& entries) {
        if (findNamed(entries, newName))
            refuse("A variant has a param {} already. Choose another name.", inQuotes(newName));
        if (auto* entry = findNamed(entries, name))
            entry->name = newName;
    };
    for (std::vector<Param>* params : paramListsOf(renamed))
        rename(*params);
    std::ranges::for_each(renamed.sizes, rename);
    workspace = std::move(renamed);
}

void removeParam(Workspace& workspace, const Programs& programs, const std::string& name)
{
    const Param* found = findNamed(workspace.params, name);
    if (!found)
        return;
    const std::string value = found->value;
    for (VariantSpec& variant : workspace.variants) { // Each variant's steps get its own value.
        if (const Param* own = findNamed(variant.params, name);
            own && variant.steps && variant.name != workspace.chosen) {
            Uses uses;
            ParamReplacer{name, "(" + own->value + ")", own->value}.steps(*variant.steps, workspace, programs, uses);
        }
    }
    std::string text = value;
    attempt([&] { text = substitute("${" + name + "}", resolveParams(workspace.params)); });
    const bool isAtom = std::ranges::all_of(value, [](unsigned char c) { return isWordCharacter(c) || c == '.'; });
    ParamReplacer{name, isAtom ? value : "(" + value + ")", text}.everywhere(workspace, programs);
    const auto isIt = [&](const auto& entry) { return entry.name == name; };
    for (std::vector<Param>* params : paramListsOf(workspace))
        std::erase_if(*params, isIt);
    std::erase_if(workspace.sizes, [&](SizeSpec& size) { return std::erase_if(size, isIt) > 0 && size.empty(); });
    if (workspace.tune)
        std::erase_if(workspace.tune->space, isIt);
}

void renameCounter(Workspace& workspace, const Programs& programs, const StepPath& loop, const std::string& newName)
{
    auto& repeat = std::get<RepeatSpec>(stepIn(workspace, loop).action);
    if (!newName.empty() && newName != repeat.counter) {
        checkName(newName);
        checkNotNumber(newName);
        if (findNamed(workspace.params, newName))
            refuse("The counter would hide the param {}. Choose another name.", inQuotes(newName));
        for (const ListedStep& listed : listSteps(workspace)) {
            const auto* other = std::get_if<RepeatSpec>(&listed.step->action);
            if (other && other->counter == newName && (isWithin(listed.path, loop) || isWithin(loop, listed.path)))
                refuse("A loop around or inside this one counts with {}. Choose another name.", inQuotes(newName));
        }
        if (Uses uses; !repeat.counter.empty())
            ParamReplacer{repeat.counter, newName, "${" + repeat.counter + "}"}.steps(repeat.steps, workspace, programs,
                                                                                      uses);
    }
    repeat.counter = newName;
}

} // namespace kiln

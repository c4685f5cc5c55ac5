#include "core/model/workspace_text.h"

#include "core/model/limits.h"
#include "core/model/overloaded.h"
#include "core/model/text.h"

#include <fmt/format.h>

namespace kiln {
namespace {

int depthChange(char character)
{
    return std::string_view("([{").find(character) != std::string_view::npos ? 1
         : std::string_view(")]}").find(character) != std::string_view::npos ? -1
                                                                             : 0;
}

/// Whether the text is one pair of brackets, as "(a, b)" is and "(a) * (b)" is not.
bool isEnclosed(std::string_view text, char open, char close)
{
    if (!text.starts_with(open) || !text.ends_with(close))
        return false;
    int depth = 0;
    return std::ranges::all_of(text.substr(0, text.size() - 1), [&](char c) { return (depth += depthChange(c)) > 0; });
}

Value parseItem(std::string_view text, int depth);

Value parseList(const std::vector<Formula>& parts, int depth)
{
    Value::List items;
    items.reserve(parts.size());
    for (const Formula& part : parts)
        items.push_back(parseItem(part, depth + 1));
    return {std::move(items)};
}

/// Anything that is not a list or a set of fields is a formula, whose parser will say what is wrong with it.
Value parseItem(std::string_view text, int depth)
{
    const bool isFields = isEnclosed(text, '{', '}');
    // A workspace file must be able to hold the result, a few levels down.
    if (depth > limits::nesting / 2 || !(isFields || isEnclosed(text, '(', ')') || isEnclosed(text, '[', ']')))
        return {std::string(text)};
    const std::vector<Formula> parts = splitFormulas(text.substr(1, text.size() - 2));
    if (!isFields)
        return text.starts_with('(') && parts.size() < 2 ? Value{std::string(text)} : parseList(parts, depth);
    Value::Fields fields;
    for (const std::string_view part : parts) {
        const std::size_t colon = part.find(':');
        const std::string name(trimmed(part.substr(0, colon)));
        if (colon == std::string_view::npos || !isIdentifier(name) || findNamed(fields, name))
            return {std::string(text)};
        fields.push_back({name, parseItem(trimmed(part.substr(colon + 1)), depth + 1)});
    }
    return {std::move(fields)};
}

std::string describeItem(const Value& value)
{
    if (!value.list())
        return describe(value);
    return value.list()->size() < 2 ? "[" + describe(value) + "]" : "(" + describe(value) + ")";
}

} // namespace

std::string joinFormulas(const std::vector<Formula>& formulas)
{
    return fmt::format("{}", fmt::join(formulas, ", "));
}

std::vector<Formula> splitFormulas(std::string_view text)
{
    std::vector<Formula> formulas;
    int depth = 0;
    std::size_t start = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        depth += depthChange(text[i]);
        if (text[i] == ',' && depth == 0) {
            formulas.emplace_back(trimmed(text.substr(start, i - start)));
            start = i + 1;
        }
    }
    if (!trimmed(text.substr(start)).empty())
        formulas.emplace_back(trimmed(text.substr(start)));
    return formulas;
}

std::string describe(const Value& value)
{
    std::vector<std::string> parts;
    const Overloaded collect{
        [&](std::monostate) { parts.emplace_back("null"); },
        [&](const std::string& word) { parts.push_back(word); },
        [&](const Value::List& items) {
            for (const Value& item : items)
                parts.push_back(describeItem(item));
        },
        [&](const Value::Fields& fields) {
            for (const Field& field : fields)
                parts.push_back(field.name + ": " + describeItem(field.value));
        },
    };
    std::visit(collect, value.content);
    return value.fields() ? "{" + joinFormulas(parts) + "}" : joinFormulas(parts);
}

std::string describe(const Init& init)
{
    const Overloaded text{
        [](std::monostate) { return std::string("zeros"); },
        [](const Init::Fill& form) { return "all " + describe(form.value); },
        [](const Init::Range& form) { return fmt::format("from {} by {}", form.start, form.step); },
        [](const Init::Random& form) { return fmt::format("random {} to {}", form.low, form.high); },
        [](const Init::Values& form) { return plural(form.values.size(), "value") + (form.cycle ? ", repeated" : ""); },
        [](const Init::Expr& form) { return describe(form.formula); },
        [](const Init::File& form) {
            return (form.array.empty() ? "" : form.array + " in ") + form.path
                 + (form.scale.empty() ? "" : " × " + form.scale);
        },
        [](const Init::Python& form) { return form.path + ":" + form.function; },
        [](const Init::Variant& form) { return "as in the variant " + form.name; },
        [](const Init::Buffer& form) { return "as " + form.name; },
    };
    return std::visit(text, init.form);
}

std::string describe(const BufferSpec& buffer)
{
    std::string layout = buffer.type;
    if (buffer.image)
        layout = (buffer.isArray ? "image array " : "image ") + buffer.image->text();
    if (!buffer.shape.empty())
        layout += fmt::format("[{}]", joinFormulas(buffer.shape));
    std::vector<std::string> parts{layout};
    if (!buffer.parent.empty())
        parts.push_back("in " + buffer.parent + (buffer.offset.empty() ? "" : " from " + buffer.offset));
    if (buffer.memory != MemoryKind::Buffer)
        parts.emplace_back(buffer.memory == MemoryKind::Svm ? "SVM" : "fine SVM");
    if (buffer.parent.empty() || buffer.init.form.index() != 0) // otherwise it starts as its parent does
        parts.push_back(describe(buffer.init));
    std::erase(parts, "");
    return joinFormulas(parts);
}

Value parseValue(std::string_view text)
{
    const std::vector<Formula> formulas = splitFormulas(text);
    return formulas.size() < 2 ? parseItem(trimmed(text), 0) : parseList(formulas, 0);
}

} // namespace kiln

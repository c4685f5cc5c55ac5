#include "core/model/workspace_text.h"

#include "core/model/overloaded.h"
#include "core/model/text.h"

#include <fmt/format.h>

namespace kiln {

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
        depth += text[i] == '(' ? 1 : text[i] == ')' ? -1 : 0;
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
                parts.push_back(describe(item));
        },
        [&](const Value::Fields& fields) {
            for (const Field& field : fields)
                parts.push_back(field.name + " " + describe(field.value));
        },
    };
    std::visit(collect, value.content);
    return joinFormulas(parts);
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
        [](const Init::File& form) { return form.path; },
        [](const Init::Buffer& form) { return "as " + form.name; },
    };
    return std::visit(text, init.form);
}

std::string describe(const BufferSpec& buffer)
{
    const std::string layout =
        buffer.type + (buffer.shape.empty() ? "" : fmt::format("[{}]", joinFormulas(buffer.shape)));
    return layout + (layout.empty() ? "" : ", ") + describe(buffer.init);
}

Value parseValue(std::string_view text)
{
    const std::vector<Formula> formulas = splitFormulas(text);
    if (formulas.size() < 2)
        return {std::string(trimmed(text))};
    Value::List lanes;
    for (const Formula& formula : formulas)
        lanes.push_back({formula});
    return {std::move(lanes)};
}

} // namespace kiln

#include "core/formats/importing/t1_reading.h"
#include "core/model/expression.h"
#include "core/model/limits.h"
#include "core/model/text.h"

namespace kiln {
namespace {

enum class T1ParamType : std::uint8_t { Int, UInt, Float, Double, Bool, String };

std::vector<PythonValue> t1Values(const JsonNode& node, T1ParamType type, bool isKernelTuners)
{
    std::vector<PythonValue> values = itemsOf(translatePython(json::text(node)));
    if (values.empty() || values.size() > limits::tunedValues)
        refuse("A parameter takes 1 to {} values, not {}.", formatCount(limits::tunedValues),
               formatCount(values.size()));
    const bool isReal = type == T1ParamType::Float || type == T1ParamType::Double;
    for (PythonValue& value : values) {
        const bool fits = type == T1ParamType::String ? value.kind != PythonValue::Kind::List
                        : isReal                      ? value.isNumber()
                                 : value.isWhole() && (value.isUnsigned || type == T1ParamType::Int);
        if (!fits)
            refuse("{} is not of the parameter's Type.",
                   value.kind == PythonValue::Kind::List ? "A list" : inQuotes(value.text));
        // Kernel Tuner keeps a number as it is written.
        if (isReal && !isKernelTuners)
            value = pythonNumber(*value.constant, PythonValue::Kind::Real);
    }
    return values;
}

std::string t1Default(const JsonNode& given, bool isText)
{
    const JsonNode& node = given.kind == JsonNode::Kind::List && given.items.size() == 1 ? given.items.front() : given;
    if (isText)
        return json::word(node);
    return evaluate(node.kind == JsonNode::Kind::Flag ? node.text : json::word(node), {}).text();
}

/// What the source sees of a param.
std::string t1Macro(const std::string& name, const std::vector<PythonValue>& values, T1Reading& reading)
{
    std::string macro = "${" + name + "}";
    // Kiln writes 2.0 as 2, which C would divide as an integer.
    if (std::ranges::any_of(
            values, [](const auto& one) { return one.kind == PythonValue::Kind::Real && one.constant->whole(); }))
        return "(" + macro + " + 0.0)";
    const T1Problem& problem = reading.problem;
    if (!problem.isKernelTuners || !problem.isCuda || name.find("loop_unroll_factor") == std::string::npos
        || std::ranges::count(values, "0", &PythonValue::text) == 0)
        return macro;
    reading.warn(fmt::format("Where {} is 0, Kernel Tuner removes its #pragma unroll, and Kiln unrolls by 1.", name));
    return fmt::format("({0} ? {0} : 1)", macro);
}

void readT1Param(const JsonNode& node, T1Reading& reading)
{
    const json::Object entry = reading.open(node, "Name Type Values Default");
    T1Problem& problem = reading.problem;
    T1Param param;
    param.name = entry.required("Name", [&](const JsonNode& name) {
        if (!isIdentifier(json::text(name)))
            refuse("{} is not a name for a macro.", inQuotes(name.text));
        if (findNamed(problem.params, name.text))
            refuse("The parameter {} is given twice.", name.text);
        return name.text;
    });
    const auto type = static_cast<T1ParamType>(entry.required(
        "Type", [](const JsonNode& name) { return t1Choice(name, "int uint float double bool string"); }));
    std::vector<PythonValue> values =
        entry.required("Values", [&](const JsonNode& list) { return t1Values(list, type, problem.isKernelTuners); });
    param.isText = type == T1ParamType::String;
    param.preferred = entry.optional("Default", [&](const JsonNode& value) { return t1Default(value, param.isText); });
    for (const PythonValue& value : values)
        param.values.push_back(param.isText ? value.text : value.constant->text());

    using Kind = PythonValue::Kind;
    const Kind kind = param.isText ? Kind::TextParam : std::ranges::max_element(values, {}, &PythonValue::kind)->kind;
    reading.scalars[param.name] = {
        .kind = kind, .text = param.name, .isUnsigned = std::ranges::all_of(values, &PythonValue::isUnsigned)};
    problem.defines.push_back(
        {param.name, t1Macro(param.name, param.isText ? std::vector<PythonValue>() : values, reading)});
    reading.lists[param.name] = pythonList(std::move(values));
    problem.params.push_back(std::move(param));
}

} // namespace

void readT1Space(const JsonNode& node, T1Reading& reading)
{
    const json::Object space = reading.open(node, "TuningParameters Conditions");
    if (!space.has("TuningParameters"))
        refuse("The key \"TuningParameters\" is missing.");
    forEachT1Item(space, "TuningParameters", [&](const JsonNode& item) { readT1Param(item, reading); });
    forEachT1Item(space, "Conditions", [&](const JsonNode& item) {
        reading.problem.where.push_back(
            reading.open(item, "Expression Parameters").required("Expression", [&](const JsonNode& text) {
                return formulaOf(translatePython(json::text(text), reading.scalars));
            }));
    });
}

} // namespace kiln

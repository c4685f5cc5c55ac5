#include "core/formats/importing/t1_reading.h"
#include "core/model/expression.h"
#include "core/model/text.h"

namespace kiln {
namespace {

enum class T1Fill : std::uint8_t { Constant, Random, Generator, BinaryRaw };

Type t1Type(const JsonNode& node)
{
    constexpr std::array integers{"int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"};
    const std::string name = json::text(node);
    if (const auto* found = std::ranges::find(integers, name); found != integers.end())
        return vectorType(static_cast<Scalar>(found - integers.begin()));
    if (name == "bool")
        return vectorType(Scalar::UChar);
    const std::optional<Type> type = builtinType(name);
    if (!type || !isFloating(type->components.front().scalar))
        refuse("Kiln cannot import the type {}. It takes bool, int8 to uint64, half, float, double and their vectors.",
               inQuotes(name));
    return *type;
}

/// Refuses a number that the type cannot hold.
Formula t1Number(const JsonNode& node, const Type& type)
{
    if (const std::string text = json::word(node);
        !isJsonNumber(text) && text != "nan" && text != "inf" && text != "-inf")
        refuse("{} is not a number.", inQuotes(text));
    std::array<std::byte, 8> scratch{};
    storeScalar(type.components.front().scalar, evaluate(node.text, {}), scratch.data());
    return node.text;
}

Init::Random t1Random(const json::Object& entry, const Type& type, T1Reading& reading)
{
    reading.warn("Random arguments get Kiln's own numbers, which are the same on every run.");
    Init::Random random{"0", "", std::to_string(reading.problem.arguments.size() + 1)};
    if (entry.has("RandomSeed"))
        random.seed = entry.required("RandomSeed",
                                     [](const JsonNode& seed) { return t1Number(seed, vectorType(Scalar::ULong)); });
    if (reading.problem.isKernelTuners && isFloating(type.components.front().scalar)) {
        reading.warn("Kernel Tuner's random numbers are normal. Kiln's are uniform, with the same mean and variance.");
        return {"-sqrt(3)", "sqrt(3)", random.seed};
    }
    random.high = entry.required("FillValue", [&](const JsonNode& high) {
        if (evaluate(t1Number(high, type), {}).real() <= 0)
            refuse("Random numbers lie between 0 and this, so it must be above 0.");
        return high.text;
    });
    return random;
}

Init t1Contents(const json::Object& entry, const Type& type, T1Reading& reading)
{
    const auto fill = static_cast<T1Fill>(entry.optional(
        "FillType", [](const JsonNode& name) { return t1Choice(name, "Constant Random Generator BinaryRaw"); }));
    Init init;
    if (fill == T1Fill::Constant) {
        init.form =
            Init::Fill{Value{entry.required("FillValue", [&](const JsonNode& node) { return t1Number(node, type); })}};
    } else if (fill == T1Fill::Random) {
        init.form = t1Random(entry, type, reading);
    } else if (fill == T1Fill::BinaryRaw) {
        init.form = Init::File{entry.required("DataSource", json::text)};
    } else {
        const PythonNames index{{"i", PythonValue{.text = "i", .isUnsigned = true}}};
        init.form = Init::Expr{Value{entry.required("DataSource", [&](const JsonNode& node) {
            if (type.components.size() > 1)
                refuse("A Generator gives single numbers, so it cannot fill a {}.", type.name);
            return formulaOf(translatePython(json::text(node), index));
        })}};
    }
    return init;
}

void readT1Argument(const JsonNode& node, T1Reading& reading)
{
    using Kind = T1Argument::Kind;
    const json::Object entry = reading.open(
        node, "Name Type MemoryType MemType Size FillType FillValue DataSource RandomSeed TypeSize AccessType Output");
    T1Argument argument;
    argument.name = entry.optional("Name", json::text);
    if (!argument.name.empty() && findNamed(reading.problem.arguments, argument.name))
        refuse("The argument {} is given twice.", inQuotes(argument.name));
    argument.type = entry.required("Type", t1Type);
    argument.kind = static_cast<Kind>(entry.required(
        "MemoryType", [](const JsonNode& name) { return t1Choice(name, "Scalar Vector Local Symbol"); }));
    argument.isConstant = argument.kind == Kind::Symbol || entry.optional("MemType", json::text) == "Constant";
    if (argument.kind != Kind::Local)
        argument.init = t1Contents(entry, argument.type, reading);
    if (argument.kind == Kind::Scalar && !std::holds_alternative<Init::Fill>(argument.init.form))
        refuse("A Scalar takes only the FillType Constant.");
    if (entry.has("TypeSize") && entry.required("TypeSize", json::word) != std::to_string(argument.type.size))
        refuse("The TypeSize of a {} is {}.", argument.type.name, argument.type.size);
    if (argument.kind != Kind::Scalar
        && (entry.has("Size") || !std::holds_alternative<Init::File>(argument.init.form))) {
        argument.size = entry.required("Size", [&](const JsonNode& size) {
            const PythonValue count = pythonInteger(
                translatePython(json::word(size), reading.problem.isKernelTuners ? reading.lists : reading.scalars));
            if (count.constant && count.constant->toSize() == 0)
                refuse("A size is at least 1, not 0.");
            return count.text;
        });
    }
    reading.problem.arguments.push_back(std::move(argument));
}

void readT1Reference(const JsonNode& node, T1Reading& reading)
{
    enum class Method : std::uint8_t { SideBySide, Relative, Summed };
    const json::Object entry = reading.open(
        node, "Name TargetName FillType FillValue DataSource RandomSeed ValidationMethod ValidationThreshold");
    const std::vector<T1Argument>& arguments = reading.problem.arguments;
    const T1Argument& target = *entry.required("TargetName", [&](const JsonNode& name) {
        const T1Argument* found = findNamed(arguments, json::text(name));
        if (name.text.empty() || !found || found->kind != T1Argument::Kind::Vector)
            refuse("There is no Vector argument {}. {}", inQuotes(name.text),
                   found ? "" : suggestion(name.text, namesOf(arguments)));
        return found;
    });
    CheckSpec check{target.name};
    check.expect = t1Contents(entry, target.type, reading);
    if (std::holds_alternative<Init::Random>(check.expect.form))
        refuse("Kiln's random numbers are not KTT's, so a reference cannot be Random.");
    const auto method = static_cast<Method>(entry.optional("ValidationMethod", [](const JsonNode& name) {
        return t1Choice(name, "SideBySideComparison SideBySideRelativeComparison AbsoluteDifference");
    }));
    const Formula threshold = entry.optional("ValidationThreshold", [](const JsonNode& number) {
        if (t1Number(number, vectorType(Scalar::Double)).starts_with('-'))
            refuse("A threshold cannot be negative.");
        return number.text;
    });
    // KTT compares integers exactly, and in a relative comparison lets any difference up to 1e-4 pass.
    if (isFloating(target.type.components.front().scalar)) {
        check.atol = "1e-4";
        (method == Method::Relative ? check.rtol : check.atol) = threshold.empty() ? "1e-4" : threshold;
        if (method == Method::Summed)
            reading.warn(fmt::format("AbsoluteDifference bounds the sum of the differences in {}. The check bounds "
                                     "each of them, which is weaker.",
                                     inQuotes(target.name)));
    }
    reading.problem.references.push_back(std::move(check));
}

} // namespace

void readT1Arguments(const json::Object& kernel, T1Reading& reading)
{
    forEachT1Item(kernel, "Arguments", [&](const JsonNode& item) { readT1Argument(item, reading); });
    forEachT1Item(kernel, "ReferenceArguments", [&](const JsonNode& item) { readT1Reference(item, reading); });
}

} // namespace kiln

#include "core/formats/importing/python.h"

#include "core/formats/importing/python_syntax.h"
#include "core/model/error.h"
#include "core/model/expression.h"
#include "core/model/limits.h"
#include "core/model/text.h"

namespace kiln {
namespace {

constexpr std::size_t mostPythonWork = 50 * limits::tunedValues; // values made, which bounds both time and memory

std::size_t weightOf(const PythonValue& value)
{
    std::size_t weight = 1 + value.text.size() / 64;
    for (const PythonValue& item : value.items)
        weight += weightOf(item);
    return weight;
}

PythonValue pythonRange(const std::vector<PythonValue>& arguments)
{
    if (arguments.empty() || arguments.size() > 3 || !std::ranges::all_of(arguments, &PythonValue::isWhole))
        refuse("range takes 1 to 3 integers.");
    const auto given = [&](std::size_t i) { return constantOf(arguments[i]).integer(); };
    const Int128 start = arguments.size() > 1 ? given(0) : 0, stop = given(arguments.size() > 1 ? 1 : 0);
    const Int128 step = arguments.size() > 2 ? given(2) : 1;
    if (step == 0)
        refuse("The step of a range cannot be 0.");
    std::vector<PythonValue> items;
    for (Int128 i = start; step > 0 ? i < stop : i > stop; i += step) {
        if (items.size() == limits::tunedValues)
            refuse("A range has at most {} values. Use a larger step.", formatCount(limits::tunedValues));
        items.push_back(pythonNumber(i));
    }
    return pythonList(std::move(items));
}

PythonValue pythonExtreme(const std::string& name, const std::vector<PythonValue>& arguments)
{
    const std::vector<PythonValue>& items = arguments.size() == 1 ? itemsOf(arguments.front()) : arguments;
    if (items.empty())
        refuse("{} needs at least one number.", name);
    PythonValue best = items.front();
    for (auto item = items.begin() + 1; item != items.end(); ++item) {
        best = best.constant && item->constant
                 ? pythonChoice(pythonBinary(name == "min" ? "<" : ">", *item, best), *item, best)
                 : pythonFunction(name, {best, *item}, std::max(best.kind, item->kind));
    }
    return best;
}

PythonValue pythonCall(const std::string& name, const std::vector<PythonValue>& arguments)
{
    using Kind = PythonValue::Kind;
    if (name == "range")
        return pythonRange(arguments);
    if (name == "min" || name == "max")
        return pythonExtreme(name, arguments);
    if (arguments.size() != (name == "pow" ? 2 : 1))
        refuse("Kiln cannot translate {} with {}.", name, plural(arguments.size(), "argument"));
    const PythonValue& a = arguments.front();
    if (name == "pow")
        return pythonBinary("**", a, arguments.back());
    if (name == "list" || name == "tuple")
        return pythonList(itemsOf(a));
    if (name == "len")
        return pythonNumber(itemsOf(a).size());
    if (name == "sum") {
        PythonValue total = pythonNumber(0);
        for (const PythonValue& item : itemsOf(a))
            total = pythonBinary("+", total, item);
        return total;
    }
    if (name == "int" || name == "float")
        return name == "int" ? pythonInteger(a) : pythonBinary("*", a, pythonNumber(1, Kind::Real));
    if (name == "abs")
        return pythonFunction(name, arguments, a.kind);
    const std::string own = name.substr(name.find('.') + 1);
    return pythonFunction(own, arguments, own == "floor" || own == "ceil" ? Kind::Integer : Kind::Real);
}

class PythonTranslator
{
    using Kind = PythonNode::Kind;

public:
    explicit PythonTranslator(const PythonNames& names)
        : m_names(names)
    {
    }

    PythonValue translate(const PythonNode& node)
    {
        PythonValue value = valueOf(node);
        if (m_work += weightOf(value); m_work > mostPythonWork)
            refuse("It takes more than {} steps to write out. Use shorter lists.", formatCount(mostPythonWork));
        return value;
    }

private:
    PythonValue valueOf(const PythonNode& node)
    {
        switch (node.kind) {
        case Kind::Integer: return pythonNumber(evaluate(node.text, {}));
        case Kind::Real: return pythonNumber(evaluate(node.text, {}), PythonValue::Kind::Real);
        case Kind::Text: return {PythonValue::Kind::Text, node.text};
        case Kind::Name: return named(node.text);
        case Kind::List: return pythonList(partsOf(node));
        case Kind::Unary: return pythonUnary(node.text, translate(node.parts[0]));
        case Kind::Binary: return binary(node);
        case Kind::Chain: return chain(node);
        case Kind::Choice: return choice(node);
        case Kind::Call: return call(node);
        case Kind::Index: return indexed(partsOf(node));
        default: {
            std::vector<PythonValue> items;
            comprehend(node, 1, items);
            return pythonList(std::move(items));
        }
        }
    }

    std::vector<PythonValue> partsOf(const PythonNode& node)
    {
        std::vector<PythonValue> values;
        for (const PythonNode& part : node.parts)
            values.push_back(translate(part));
        return values;
    }

    PythonValue named(const std::string& name) const
    {
        for (auto variable = m_variables.rbegin(); variable != m_variables.rend(); ++variable) {
            if (variable->first == name)
                return variable->second;
        }
        if (const auto found = m_names.find(name); found != m_names.end())
            return found->second;
        if (name == "True" || name == "False")
            return pythonNumber(name == "True", PythonValue::Kind::Truth);
        std::vector<std::string> known{"True", "False"};
        for (const auto& entry : m_names)
            known.push_back(entry.first);
        refuse("The name {} is unknown. {}", inQuotes(name), suggestion(name, known));
    }

    /// An operand that Python would skip is skipped here too, since it may divide by zero.
    static bool settles(const PythonValue& value, bool truth)
    {
        return value.constant && (value.constant->real() != 0) == truth;
    }

    PythonValue binary(const PythonNode& node)
    {
        PythonValue a = translate(node.parts[0]);
        if ((node.text == "and" || node.text == "or") && settles(a, node.text == "or"))
            return a;
        return pythonBinary(node.text, a, translate(node.parts[1]));
    }

    PythonValue chain(const PythonNode& node)
    {
        PythonValue all = pythonNumber(1, PythonValue::Kind::Truth), left = translate(node.parts[0]);
        for (auto link = node.parts.begin() + 1; link != node.parts.end() && !settles(all, false); ++link) {
            PythonValue right = translate(link->parts[0]);
            all = pythonBinary("and", all, pythonBinary(link->text, left, right));
            left = std::move(right);
        }
        return all;
    }

    PythonValue choice(const PythonNode& node)
    {
        const PythonValue condition = translate(node.parts[0]);
        if (condition.constant)
            return translate(node.parts[settles(condition, true) ? 1 : 2]);
        const PythonValue yes = translate(node.parts[1]);
        return pythonChoice(condition, yes, translate(node.parts[2]));
    }

    PythonValue call(const PythonNode& node)
    {
        static const std::vector<std::string> known =
            split("range list tuple len sum min max abs int float pow math.floor math.ceil math.sqrt math.log2 "
                  "math.exp math.sin math.cos",
                  ' ');
        if (!contains(known, node.text))
            refuse("Kiln cannot translate the function {}. It knows {}.", inQuotes(node.text), fmt::join(known, ", "));
        return pythonCall(node.text, partsOf(node));
    }

    static PythonValue indexed(const std::vector<PythonValue>& parts)
    {
        const std::vector<PythonValue>& items = itemsOf(parts[0]);
        const Int128 index = constantOf(parts[1]).toInteger(), count = items.size();
        if (index < -count || index >= count)
            refuse("A list of {} has no index {}.", plural(items.size(), "item"), index);
        return items[static_cast<std::size_t>(index < 0 ? index + count : index)];
    }

    void comprehend(const PythonNode& node, std::size_t clause, std::vector<PythonValue>& items)
    {
        if (clause == node.parts.size())
            return items.push_back(translate(node.parts[0]));
        const PythonValue subject = translate(node.parts[clause].parts[0]);
        if (node.parts[clause].kind == Kind::If) {
            if (constantOf(subject).real() != 0)
                comprehend(node, clause + 1, items);
            return;
        }
        for (const PythonValue& item : itemsOf(subject)) {
            m_variables.emplace_back(node.parts[clause].text, item);
            comprehend(node, clause + 1, items);
            m_variables.pop_back();
        }
    }

    const PythonNames& m_names;
    std::vector<std::pair<std::string_view, PythonValue>> m_variables;
    std::size_t m_work = 0;
};

} // namespace

PythonValue translatePython(std::string_view text, const PythonNames& names)
{
    const PythonNode root = parsePython(text);
    PythonValue value;
    if (const Outcome outcome = attempt([&] { value = PythonTranslator(names).translate(root); }); !outcome.ok())
        refuse("In {}: {}", inQuotes(text), outcome.message);
    return value;
}

} // namespace kiln

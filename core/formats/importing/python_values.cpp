#include "core/formats/importing/python_values.h"

#include "core/model/error.h"
#include "core/model/expression.h"
#include "core/model/limits.h"
#include "core/model/text.h"

#include <cmath>

namespace kiln {
namespace {

using ValueKind = PythonValue::Kind;
using Precedence = PythonValue::Precedence;

std::string operandText(const PythonValue& value, Precedence weakest)
{
    return value.precedence < weakest ? "(" + formulaOf(value) + ")" : formulaOf(value);
}

PythonValue finishedValue(ValueKind kind, Formula formula, Precedence precedence, bool isUnsigned, bool isConstant)
{
    if (isConstant)
        return pythonNumber(evaluate(formula, {}), kind);
    if (formula.size() > limits::expressionBytes)
        refuse("Its translation passes the limit of {} characters.", formatCount(limits::expressionBytes));
    return {kind, std::move(formula), precedence, isUnsigned || kind == ValueKind::Truth};
}

PythonValue infix(const PythonValue& a, std::string_view op, const PythonValue& b, Precedence precedence,
                  ValueKind kind, bool isUnsigned)
{
    const auto tighter = static_cast<Precedence>(static_cast<int>(precedence) + 1);
    const std::string left = operandText(a, precedence);
    return finishedValue(kind, fmt::format("{} {} {}", left, op, operandText(b, tighter)), precedence, isUnsigned,
                         a.constant && b.constant);
}

ValueKind widerKind(const PythonValue& a, const PythonValue& b)
{
    return a.isWhole() && b.isWhole() ? ValueKind::Integer : ValueKind::Real;
}

/// Python's remainder has the sign of the divisor, and Kiln's that of the dividend.
PythonValue pythonRemainder(const PythonValue& a, const PythonValue& b)
{
    const ValueKind kind = widerKind(a, b);
    PythonValue rest = infix(a, "%", b, Precedence::Product, kind, a.isUnsigned);
    if (a.isUnsigned && b.isUnsigned)
        return rest;
    const PythonValue lifted = pythonBinary("+", rest, b);
    if (kind == ValueKind::Integer)
        return infix(lifted, "%", b, Precedence::Product, kind, b.isUnsigned);
    return pythonChoice(pythonBinary("<", pythonBinary("*", rest, b), pythonNumber(0)), lifted, rest);
}

PythonValue pythonQuotient(const PythonValue& a, const PythonValue& b)
{
    if (widerKind(a, b) == ValueKind::Integer) {
        const std::string dividend = operandText(a, Precedence::Product);
        return finishedValue(ValueKind::Integer,
                             fmt::format("floor({} / {})", dividend, operandText(b, Precedence::Atom)),
                             Precedence::Atom, a.isUnsigned && b.isUnsigned, a.constant && b.constant);
    }
    // 1 // 0.1 is 9, though 1 / 0.1 is 10.
    const PythonValue nearly = pythonBinary("/", pythonBinary("-", a, pythonRemainder(a, b)), b);
    return pythonFunction("floor", {pythonBinary("+", nearly, pythonNumber(0.5, ValueKind::Real))}, ValueKind::Real);
}

PythonValue pythonBits(std::string_view op, const PythonValue& a, const PythonValue& b)
{
    if (widerKind(a, b) != ValueKind::Integer)
        refuse("The operator {} takes integers.", op);
    if (op == "^")
        return pythonBinary("-", pythonBits("|", a, b), pythonBits("&", a, b));
    const Precedence precedence = op == "|" ? Precedence::BitOr : op == "&" ? Precedence::BitAnd : Precedence::Shift;
    return infix(a, op, b, precedence, ValueKind::Integer, a.isUnsigned && b.isUnsigned);
}

/// Python's `and` and `or` give one of their operands, and Kiln's give 0 or 1.
PythonValue pythonLogic(bool isAnd, const PythonValue& a, const PythonValue& b)
{
    if (a.constant || a.kind != ValueKind::Truth || b.kind != ValueKind::Truth)
        return isAnd ? pythonChoice(a, b, a) : pythonChoice(a, a, b);
    return infix(a, isAnd ? "&&" : "||", b, isAnd ? Precedence::And : Precedence::Or, ValueKind::Truth, true);
}

PythonValue pythonMembership(const PythonValue& a, const PythonValue& list)
{
    PythonValue found = pythonNumber(0, ValueKind::Truth);
    for (const PythonValue& item : itemsOf(list))
        found = pythonLogic(false, found, pythonBinary("==", a, item));
    return found;
}

} // namespace

PythonValue pythonNumber(const Number& number, ValueKind kind)
{
    const Int128 end = Int128{1} << 64;
    const std::optional<Int128> whole = number.whole();
    if (kind == ValueKind::Real ? !std::isfinite(number.real()) : !whole || *whole <= -end || *whole >= end)
        refuse("It comes to {}, which is no number of up to 64 bits.", number.text());
    const Number value = kind == ValueKind::Real ? Number(number.real()) : Number(*whole);
    std::string text = value.text();
    if (kind == ValueKind::Real && text.find_first_of(".e") == std::string::npos)
        text += ".0";
    return {kind, std::move(text), Precedence::Atom, value.real() >= 0, value};
}

PythonValue pythonList(std::vector<PythonValue> items)
{
    return {.kind = ValueKind::List, .items = std::move(items)};
}

const Formula& formulaOf(const PythonValue& value)
{
    if (value.kind == ValueKind::TextParam)
        refuse("{} is a string parameter, which Kiln cannot compare or compute with. Number its values.", value.text);
    if (!value.isNumber())
        refuse("A number is needed, not {}.", value.kind == ValueKind::List ? "a list" : inQuotes(value.text));
    return value.text;
}

const std::vector<PythonValue>& itemsOf(const PythonValue& value)
{
    if (value.kind != ValueKind::List)
        refuse("A list is needed, not {}.", inQuotes(value.text));
    return value.items;
}

Number constantOf(const PythonValue& value)
{
    if (!value.constant)
        refuse("{} changes with the variant, and Kiln needs a fixed number in its place.", inQuotes(formulaOf(value)));
    return *value.constant;
}

PythonValue pythonUnary(std::string_view op, const PythonValue& a)
{
    if (op == "~")
        return pythonBinary("-", pythonNumber(-1), pythonBits("|", a, pythonNumber(0)));
    const bool isNot = op == "not";
    return finishedValue(isNot ? ValueKind::Truth : widerKind(a, a),
                         std::string(isNot ? "!" : op) + operandText(a, Precedence::Atom), Precedence::Atom, false,
                         a.constant.has_value());
}

PythonValue pythonBinary(std::string_view op, const PythonValue& a, const PythonValue& b)
{
    if (op == "in" || op == "not in")
        return op == "in" ? pythonMembership(a, b) : pythonUnary("not", pythonMembership(a, b));
    if (op == "+" && a.kind == ValueKind::List) {
        PythonValue joined = a;
        std::ranges::copy(itemsOf(b), std::back_inserter(joined.items));
        return joined;
    }
    const bool isEquality = op == "==" || op == "!=";
    if (isEquality && a.kind == ValueKind::Text && b.kind == ValueKind::Text)
        return pythonNumber((a.text == b.text) == (op == "=="), ValueKind::Truth);
    formulaOf(a);
    formulaOf(b);
    if (op == "and" || op == "or")
        return pythonLogic(op == "and", a, b);
    if (isEquality || op == "<" || op == "<=" || op == ">" || op == ">=")
        return infix(a, op, b, isEquality ? Precedence::Equality : Precedence::Order, ValueKind::Truth, true);
    const bool isUnsigned = a.isUnsigned && b.isUnsigned;
    if (op == "+" || op == "-")
        return infix(a, op, b, Precedence::Sum, widerKind(a, b), isUnsigned && op == "+");
    if (op == "*" || op == "/")
        return infix(a, op, b, Precedence::Product, op == "*" ? widerKind(a, b) : ValueKind::Real, isUnsigned);
    if (op == "**")
        return pythonFunction("pow", {a, b}, b.isUnsigned ? widerKind(a, b) : ValueKind::Real);
    return op == "%" ? pythonRemainder(a, b) : op == "//" ? pythonQuotient(a, b) : pythonBits(op, a, b);
}

PythonValue pythonChoice(const PythonValue& condition, const PythonValue& yes, const PythonValue& no)
{
    if (condition.constant)
        return condition.constant->real() != 0 ? yes : no;
    const std::string test = operandText(condition, Precedence::Or), first = operandText(yes, Precedence::Or);
    return finishedValue(std::max(yes.kind, no.kind), fmt::format("{} ? {} : {}", test, first, formulaOf(no)),
                         Precedence::Choice, yes.isUnsigned && no.isUnsigned, false);
}

PythonValue pythonFunction(std::string_view name, const std::vector<PythonValue>& arguments, ValueKind kind)
{
    std::vector<Formula> formulas;
    std::ranges::transform(arguments, std::back_inserter(formulas), formulaOf);
    const bool keepsSign = name != "log2" && name != "sin" && name != "cos";
    return finishedValue(kind, fmt::format("{}({})", name, fmt::join(formulas, ", ")), Precedence::Atom,
                         name == "abs" || (keepsSign && std::ranges::all_of(arguments, &PythonValue::isUnsigned)),
                         std::ranges::all_of(arguments, [](const auto& one) { return one.constant.has_value(); }));
}

PythonValue pythonInteger(const PythonValue& a)
{
    if (a.isWhole())
        return a;
    PythonValue down = pythonFunction("floor", {a}, ValueKind::Integer);
    if (a.isUnsigned)
        return down;
    return pythonChoice(pythonBinary("<", a, pythonNumber(0)), pythonFunction("ceil", {a}, ValueKind::Integer), down);
}

} // namespace kiln

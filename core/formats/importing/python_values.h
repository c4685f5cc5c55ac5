#pragma once

#include "core/model/number.h"
#include "core/model/workspace.h"

// These functions translate Python's operations into Kiln formulas that give the same numbers. An operation on
// constants is evaluated at once.

namespace kiln {

struct PythonValue
{
    enum class Kind : std::uint8_t { Truth, Integer, Real, Text, TextParam, List };
    /// The precedence of a formula's outermost operator, in the order of Kiln's operators.
    enum class Precedence : std::uint8_t { Choice, Or, And, BitOr, BitAnd, Equality, Order, Shift, Sum, Product, Atom };

    Kind kind = Kind::Integer;
    std::string text; ///< a number's formula, a text, or a text param's name
    Precedence precedence = Precedence::Atom;
    bool isUnsigned = false; ///< known never to be negative
    std::optional<Number> constant;
    std::vector<PythonValue> items;

    bool isNumber() const { return kind <= Kind::Real; }
    bool isWhole() const { return kind <= Kind::Integer; }
};

PythonValue pythonNumber(const Number& number, PythonValue::Kind kind = PythonValue::Kind::Integer);
PythonValue pythonList(std::vector<PythonValue> items);

/// Each of these functions throws for a value of another kind.
const Formula& formulaOf(const PythonValue& value);
const std::vector<PythonValue>& itemsOf(const PythonValue& value);
/// A number that depends on no param.
Number constantOf(const PythonValue& value);

PythonValue pythonUnary(std::string_view op, const PythonValue& a);
PythonValue pythonBinary(std::string_view op, const PythonValue& a, const PythonValue& b);
PythonValue pythonChoice(const PythonValue& condition, const PythonValue& yes, const PythonValue& no);
/// A call of one of Kiln's functions.
PythonValue pythonFunction(std::string_view name, const std::vector<PythonValue>& arguments, PythonValue::Kind kind);
/// Python's int().
PythonValue pythonInteger(const PythonValue& a);

} // namespace kiln

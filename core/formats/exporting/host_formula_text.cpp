#include "core/formats/exporting/host_formula.h"

#include <fmt/format.h>

namespace kiln {

class HostFormula::Printer
{
public:
    /// The languages rank the loose operators differently, so those always get brackets among themselves.
    enum class Rank { Atom, Sign, Product, Sum, Loose };

    struct Term
    {
        std::string text;
        Rank rank = Rank::Atom;
        bool isNarrow = false; ///< an int in C++, where literals alone may overflow

        std::string within(Rank loosest) const { return rank > loosest ? "(" + text + ")" : text; }
    };

    Printer(const HostFormula& formula, const std::vector<std::string>& names)
        : m_formula(formula)
        , m_names(names)
        , m_isCpp(formula.m_style.language == HostLanguage::Cpp)
    {
    }

    Term number(std::uint32_t index) const { return kind(index) == Kind::Truth ? whole(term(index)) : term(index); }
    Term integer(std::uint32_t index) const { return kind(index) == Kind::Integer ? term(index) : whole(term(index)); }

private:
    using enum Expression::Op;

    Kind kind(std::uint32_t index) const { return m_formula.m_kinds[index]; }
    const char* pick(const char* cpp, const char* python, const char* numpy = nullptr) const
    {
        return m_isCpp ? cpp : numpy && m_formula.m_style.isOverArrays ? numpy : python;
    }

    static Term call(std::string_view function, const Term& a) { return {fmt::format("{}({})", function, a.text)}; }
    static Term call(std::string_view function, const Term& a, const Term& b)
    {
        return {fmt::format("{}({}, {})", function, a.text, b.text)};
    }
    static Term infix(const Term& a, std::string_view sign, const Term& b, Rank rank)
    {
        const auto tighter = static_cast<Rank>(static_cast<int>(rank) - 1);
        return {fmt::format("{} {} {}", a.within(rank == Rank::Loose ? tighter : rank), sign, b.within(tighter)), rank};
    }

    Term whole(const Term& a) const { return call(pick("Int", "int", "whole"), a); }
    Term wide(const Term& a) const { return m_isCpp && a.isNarrow ? whole(a) : a; }
    Term truth(std::uint32_t index) const
    {
        return kind(index) == Kind::Truth ? term(index) : infix(term(index), "!=", {"0"}, Rank::Loose);
    }

    Term arithmetic(const Expression::Node& node, std::string_view sign, Rank rank) const
    {
        const Term b = number(node.b);
        return infix(b.isNarrow ? wide(number(node.a)) : number(node.a), sign, b, rank);
    }

    Term bitwise(const Expression::Node& node, std::string_view sign) const
    {
        const Term b = integer(node.b);
        const Term a = b.isNarrow || node.op < BitAnd ? wide(integer(node.a)) : integer(node.a);
        return {fmt::format("{} {} {}", a.within(Rank::Sign), sign, b.within(Rank::Sign)), Rank::Loose};
    }

    Term logical(const Expression::Node& node, const char* cpp, const char* python) const
    {
        return m_formula.m_style.isOverArrays ? call(fmt::format("np.logical_{}", python), truth(node.a), truth(node.b))
                                              : infix(truth(node.a), pick(cpp, python), truth(node.b), Rank::Loose);
    }

    Term quotient(const Expression::Node& node) const
    {
        Term a = number(node.a), b = number(node.b);
        if (m_isCpp && kind(node.a) != Kind::Real && kind(node.b) != Kind::Real) {
            if (m_formula.m_expression.nodes[node.b].op == Constant && m_names[node.b].empty())
                b.text += ".0";
            else
                a = call("double", a);
        }
        return infix(a, "/", b, Rank::Product);
    }

    Term choice(const Expression::Node& node) const
    {
        const Term condition = truth(node.a), yes = number(node.b), no = number(node.c);
        const auto operand = [](const Term& part) { return part.within(Rank::Sum); };
        if (m_formula.m_style.isOverArrays)
            return {fmt::format("np.where({}, {}, {})", condition.text, yes.text, no.text)};
        return {m_isCpp ? fmt::format("{} ? {} : {}", operand(condition), operand(yes), operand(no))
                        : fmt::format("{} if {} else {}", operand(yes), operand(condition), operand(no)),
                Rank::Loose, yes.isNarrow && no.isNarrow};
    }

    Term leaf(std::uint32_t index) const
    {
        if (!m_names[index].empty())
            return {m_names[index]};
        const Number& value = m_formula.m_expression.nodes[index].constant;
        const std::string text = literalOf(value, m_formula.m_style.language);
        return {text, text.starts_with('-') ? Rank::Sign : Rank::Atom, value.isInteger()};
    }

    Term term(std::uint32_t index) const
    {
        const Expression::Node& node = m_formula.m_expression.nodes[index];
        if (node.op == Constant || node.op == Variable)
            return leaf(index);
        const bool isReal = m_formula.takesReals(index);
        const auto a = [&] { return number(node.a); };
        const auto b = [&] { return number(node.b); };
        const auto library = [&](const char* name) { return call(fmt::format("{}{}", pick("std::", ""), name), a()); };
        const auto floored = [&](const Term& real) { return whole(call(pick("std::floor", "np.floor"), real)); };
        const auto ceiled = [&](const Term& real) { return whole(call(pick("std::ceil", "np.ceil"), real)); };
        const auto compared = [&](const char* sign) { return infix(a(), sign, b(), Rank::Loose); };
        switch (node.op) {
        case Choose: return choice(node);
        case And: return logical(node, "&&", "and");
        case Or: return logical(node, "||", "or");
        case Negate: {
            const Term operand = a();
            return {"-" + operand.within(Rank::Atom), Rank::Sign, operand.isNarrow};
        }
        case Not: return infix(a(), "==", {"0"}, Rank::Loose);
        case Abs: return call(pick("std::abs", "abs"), wide(a()));
        case Floor: return isReal ? floored(a()) : a();
        case Ceil: return isReal ? ceiled(a()) : a();
        case Log2: return library("log2");
        case Sqrt: return library("sqrt");
        case Exp: return library("exp");
        case Sin: return library("sin");
        case Cos: return library("cos");
        case Add: return arithmetic(node, "+", Rank::Sum);
        case Subtract: return arithmetic(node, "-", Rank::Sum);
        case Multiply: return arithmetic(node, "*", Rank::Product);
        case Divide: return isReal ? quotient(node) : arithmetic(node, pick("/", "//"), Rank::Product);
        case Remainder: return isReal && m_isCpp ? call("std::fmod", a(), b()) : arithmetic(node, "%", Rank::Product);
        case ShiftLeft: return bitwise(node, "<<");
        case ShiftRight: return bitwise(node, ">>");
        case BitAnd: return bitwise(node, "&");
        case BitOr: return bitwise(node, "|");
        case Less: return compared("<");
        case LessEqual: return compared("<=");
        case Greater: return compared(">");
        case GreaterEqual: return compared(">=");
        case Equal: return compared("==");
        case NotEqual: return compared("!=");
        case Min: return call(pick(isReal ? "std::min<double>" : "std::min<Int>", "min", "np.minimum"), a(), b());
        case Max: return call(pick(isReal ? "std::max<double>" : "std::max<Int>", "max", "np.maximum"), a(), b());
        case FloorDiv:
            return isReal  ? floored(quotient(node))
                 : m_isCpp ? call("floor_div", a(), b())
                           : arithmetic(node, "//", Rank::Product);
        case CeilDiv: return isReal ? ceiled(quotient(node)) : call("ceil_div", a(), b());
        case RoundUp:
            return isReal ? infix(ceiled(quotient(node)), "*", b(), Rank::Product) : call("round_up", a(), b());
        default: return call(isReal ? pick("std::pow", "power") : pick("power", "pow"), a(), b());
        }
    }

    const HostFormula& m_formula;
    const std::vector<std::string>& m_names;
    bool m_isCpp;
};

std::string HostFormula::text(const std::vector<std::string>& names, bool asInteger) const
{
    const Printer printer(*this, names);
    const auto root = static_cast<std::uint32_t>(m_kinds.size() - 1);
    return (asInteger ? printer.integer(root) : printer.number(root)).text;
}

} // namespace kiln

#include "core/tools/exporting/formula_writer.h"

#include "core/formats/exporting/host_formula.h"
#include "core/model/error.h"
#include "core/model/params.h"

namespace kiln {
namespace {

constexpr std::size_t mostFormulaNodes = 150; // Python's parser gives up at 200 brackets
constexpr std::size_t longestValueTable = 4096;

bool storesAlike(const std::optional<Number>& got, const Number& wanted, Scalar scalar)
{
    std::array<std::byte, 8> first{}, second{};
    storeScalar(scalar, wanted, second.data());
    if (!got || (isFloating(scalar) && !fitsHostReal(*got)))
        return false;
    return attempt([&] { storeScalar(scalar, *got, first.data()); }).ok() && first == second;
}

} // namespace

FormulaWriter::FormulaWriter(const std::vector<Param>& params, Script& script)
    : m_script(script)
{
    const Scope scope = resolveParams(params);
    m_symbols.texts = scope.texts;
    for (const Param& param : params) {
        if (param.isText)
            continue;
        m_symbols.variables.push_back(param.name);
        m_constants.push_back({&param, scope.numbers.at(param.name)});
    }
}

Expression FormulaWriter::bound(Expression parsed) const
{
    for (Expression::Node& node : parsed.nodes) {
        if (node.op == Expression::Op::Variable && node.a < m_constants.size())
            node = {m_constants[node.a].value};
        else if (node.op == Expression::Op::Variable)
            node.a -= m_constants.size();
    }
    return parsed;
}

std::set<std::uint32_t> FormulaWriter::variablesOf(const Expression& parsed) const
{
    std::set<std::uint32_t> used;
    for (const Expression::Node& node : bound(parsed).nodes) {
        if (node.op == Expression::Op::Variable)
            used.insert(node.a);
    }
    return used;
}

std::string FormulaWriter::nameOf(std::uint32_t param)
{
    Constant& entry = m_constants[param];
    if (entry.name.empty()) {
        entry.name = m_script.constantName(entry.param->name);
        std::string definition = constant(entry.param->value);
        m_definitions.emplace_back(param, std::move(definition));
    }
    return entry.name;
}

std::string FormulaWriter::literal(const Number& value, Scalar scalar) const
{
    const Number stored = !isFloating(scalar) ? Number(value.toInteger()) : fitsHostReal(value) ? value : value.real();
    return literalOf(stored, m_script.language());
}

std::optional<std::string> FormulaWriter::tryWrite(const Expression& parsed, Scalar scalar, const FormulaDomain& domain)
{
    const Expression expression = bound(parsed);
    const bool varies = !variablesOf(parsed).empty();
    const bool isOverArrays = varies && domain.isOfElements && !m_script.isCpp();
    // Even a branch that is never taken must compile.
    const bool isWritable = !parsed.isConstant() && parsed.nodes.size() <= mostFormulaNodes
                         && std::ranges::all_of(expression.nodes, [](const Expression::Node& node) {
                                return !node.constant.isInteger() || fitsHostInteger(node.constant);
                            });
    for (const bool keepsIntegers : {!isFloating(scalar), isFloating(scalar)}) {
        const HostFormula formula(expression, {m_script.language(), isOverArrays, keepsIntegers});
        const auto agrees = [&](std::span<const Number> variables) {
            return storesAlike(formula.evaluate(variables), expression.evaluate(variables), scalar);
        };
        if (!isWritable || !(varies ? domain.holdsForAll(agrees) : agrees({})))
            continue;
        std::vector<std::string> names;
        for (const Expression::Node& node : parsed.nodes) {
            names.push_back(node.op != Expression::Op::Variable ? ""
                            : node.a < m_constants.size()       ? nameOf(node.a)
                                                                : domain.names[node.a - m_constants.size()]);
        }
        return formula.text(names, !isFloating(scalar));
    }
    return varies ? std::nullopt : std::optional(literal(expression.evaluate(), scalar));
}

std::string FormulaWriter::write(const Expression& parsed, Scalar scalar, const FormulaDomain& domain)
{
    if (auto code = tryWrite(parsed, scalar, domain))
        return std::move(*code);
    const Expression expression = bound(parsed);
    const std::set<std::uint32_t> used = variablesOf(parsed);
    std::vector<std::string> table;
    const auto enter = [&](std::span<const Number> variables) {
        const std::uint64_t turn = variables[*used.begin()].toSize();
        if (turn >= longestValueTable)
            return false;
        table.resize(std::max<std::size_t>(table.size(), turn + 1), "0");
        table[turn] = literal(expression.evaluate(variables), scalar);
        return true;
    };
    if (used.size() > 1 || !domain.holdsForAll(enter))
        refuse("This step cannot be exported: with 64-bit integers and finite doubles, the formula gives other values "
               "than in Kiln. Simplify it, or have it use one loop counter of up to {} turns.",
               longestValueTable);
    if (table.empty()) // the loop never turns
        return "0";
    const char* type = isFloating(scalar) ? "double" : scalar == Scalar::ULong ? "cl_ulong" : "Int";
    return fmt::format("{}{}[{}]", m_script.isCpp() ? fmt::format("std::vector<{}>", type) : "", m_script.list(table),
                       domain.names[*used.begin()]);
}

std::string FormulaWriter::size(const Formula& formula, const FormulaDomain& domain)
{
    return write(Expression::parse(formula, scopeOf(domain)), Scalar::Long, domain);
}

std::string FormulaWriter::constant(const Formula& formula)
{
    const Expression parsed = Expression::parse(formula, m_symbols);
    const Number value = bound(parsed).evaluate();
    return write(parsed, value.isInteger() ? Scalar::Long : Scalar::Double);
}

void FormulaWriter::declareParams()
{
    if (!m_definitions.empty())
        m_script.comment("The defines in kernels/ and any files in data/ were written for these values.");
    for (const auto& [index, definition] : m_definitions) {
        const Constant& entry = m_constants[index];
        m_script.comment(entry.param->note);
        m_script.declare(entry.value.isInteger() ? "const Int" : "const double", entry.name, definition);
    }
}

} // namespace kiln

#pragma once

#include "core/formats/exporting/script.h"
#include "core/model/plan.h"
#include "core/model/workspace.h"

namespace kiln {

/// The variables of some formulas, and all the values that they take.
struct FormulaDomain
{
    using Test = std::function<bool(std::span<const Number>)>;

    std::vector<std::string> variables; ///< as the workspace calls them
    std::vector<std::string> names; ///< as the host program calls them
    std::function<bool(const Test&)> holdsForAll; ///< may call the test from several threads
    bool isOfElements = false;
};

/// Writes a workspace's formulas as code that gives the same bytes, with the params by name.
class FormulaWriter
{
public:
    FormulaWriter(const std::vector<Param>& params, Script& script);

    /// The scope to parse formulas with. The params are its first variables, so that they keep their names.
    Scope scopeOf(const FormulaDomain& domain) const { return m_symbols.with(domain.variables); }

    /// Absent if the code would not be exact for every value of the variables.
    std::optional<std::string> tryWrite(const Expression& parsed, Scalar scalar, const FormulaDomain& domain);
    /// Like tryWrite(), but falls back on a lookup table over one variable, and throws if that fails too.
    std::string write(const Expression& parsed, Scalar scalar, const FormulaDomain& domain = {});
    std::string size(const Formula& formula, const FormulaDomain& domain = {});
    /// Writes a formula without variables, as an integer or a real, whichever its value is.
    std::string constant(const Formula& formula);

    /// The positions of the domain's variables that a parsed formula uses.
    std::set<std::uint32_t> variablesOf(const Expression& parsed) const;
    /// Declares the params that any formula has used.
    void declareParams();

private:
    struct Constant
    {
        const Param* param = nullptr;
        Number value;
        std::string name; ///< empty until it is used
    };

    Expression bound(Expression parsed) const;
    std::string nameOf(std::uint32_t param);
    std::string literal(const Number& value, Scalar scalar) const;

    Script& m_script;
    Scope m_symbols;
    std::vector<Constant> m_constants;
    std::vector<std::pair<std::uint32_t, std::string>> m_definitions; ///< each after those that it uses
};

} // namespace kiln

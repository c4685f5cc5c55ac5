#include "core/language/feature_uses.h"

#include "core/language/feature_names.h"
#include "core/language/translation_unit.h"
#include "core/language/writes.h"
#include "core/model/text.h"

#include <map>
#include <set>

namespace kiln {
namespace {

/// These are clang's numbers. Only an lvalue has an address space.
enum ClangSpace : unsigned { NoSpace = 0, GlobalSpace = 1, LocalSpace = 2, GenericSpace = 5 };

unsigned clangSpaceOf(CXType type)
{
    return type.kind == CXType_Invalid ? NoSpace : clang_getAddressSpace(clang_getCanonicalType(type));
}

unsigned pointeeSpaceOf(CXCursor cursor)
{
    return clangSpaceOf(clang_getPointeeType(clang_getCanonicalType(clang_getCursorType(cursor))));
}

bool isProgramScopeVariable(CXCursor cursor)
{
    return cursor.kind == CXCursor_VarDecl && clangSpaceOf(clang_getCursorType(cursor)) == GlobalSpace;
}

class FeatureFinder
{
public:
    explicit FeatureFinder(const clang::TranslationUnit& unit)
        : m_writes(unit.root())
    {
        readErrors(clang_Cursor_getTranslationUnit(unit.root()));
        for (const CXCursor cursor : clang::childrenOf(unit.root())) {
            if (clang::isInClangsHeaders(cursor))
                continue;
            m_function = cursor.kind == CXCursor_FunctionDecl ? clang::nameOf(cursor) : "";
            if (!m_function.empty() && clang_isCursorDefinition(cursor)
                && clang::isKernel(clang::declarationOf(cursor)))
                m_kernels.push_back(m_function);
            visit(cursor);
        }
    }

    FeatureUses result() &&
    {
        for (const std::string& kernel : m_kernels) {
            std::set<std::string> reached{"", kernel}; // any kernel may depend on what is outside functions
            for (std::vector<std::string> open(reached.begin(), reached.end()); !open.empty();) {
                const std::set<std::string>& callees = m_callees[open.back()];
                open.pop_back();
                std::ranges::copy_if(callees, std::back_inserter(open),
                                     [&](const std::string& callee) { return reached.insert(callee).second; });
            }
            for (std::size_t i = 0; i < m_result.uses.size(); ++i) {
                if (m_result.uses[i].isExecuted && reached.contains(m_owners[i]))
                    m_result.uses[i].kernels.push_back(kernel);
            }
        }
        return std::move(m_result);
    }

private:
    /// A built-in is undeclared here if libclang does not know its extension, or the driver's macros hide it.
    void readErrors(CXTranslationUnit unit)
    {
        constexpr std::string_view undeclared = "use of undeclared identifier '";
        const CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit);
        for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); ++i) {
            const CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
            if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error)
                continue;
            m_result.hasErrors = true;
            const clang::Place place = clang::placeOf(clang_getDiagnosticLocation(diagnostic));
            const std::string text = clang::take(clang_getDiagnosticSpelling(diagnostic));
            const std::string name = text.starts_with(undeclared) ? split(text, '\'').at(1) : "";
            if (const std::optional<Feature> feature = clang::featureOfBuiltin(name))
                add(*feature, name, place, false);
            else
                m_faultyLines.emplace(place.file, place.line);
        }
    }

    void add(Feature feature, const std::string& name, const clang::Place& place, bool isExecuted)
    {
        if ((!isExecuted && m_faultyLines.contains({place.file, place.line}))
            || !m_seen.emplace(feature, place.file, place.line, isExecuted, m_function).second)
            return;
        m_result.uses.push_back({feature, name, place.file, place.line, place.column, {}, isExecuted});
        m_owners.push_back(m_function);
    }

    /// Every use needs the compiler's support, and some also need the device's, in the kernels that reach them.
    void add(Feature feature, CXCursor cursor, bool isExecuted = false)
    {
        const clang::Place place = clang::placeOf(clang_getCursorLocation(cursor));
        const std::string name =
            cursor.kind == CXCursor_DeclRefExpr || isProgramScopeVariable(cursor) ? clang::nameOf(cursor) : "";
        add(feature, name, place, false);
        if (isExecuted)
            add(feature, name, place, true);
    }

    void visit(CXCursor cursor)
    {
        const std::vector<CXCursor> children = clang::childrenOf(cursor);
        if (clang_isDeclaration(cursor.kind))
            visitDeclaration(cursor);
        else if (cursor.kind == CXCursor_DeclRefExpr)
            visitReference(cursor);
        else if (cursor.kind == CXCursor_BlockExpr)
            add(Feature::DeviceEnqueue, cursor);
        else if (clang_isExpression(cursor.kind))
            visitExpression(cursor, children);
        m_parents.push_back(cursor);
        for (const CXCursor child : children)
            visit(child);
        m_parents.pop_back();
    }

    void visitDeclaration(CXCursor cursor)
    {
        const bool isFunction = cursor.kind == CXCursor_FunctionDecl;
        for (const Feature feature :
             clang::featuresOfType(isFunction ? clang_getCursorResultType(cursor) : clang_getCursorType(cursor)))
            add(feature, cursor);
        // An error may have dropped the statement that writes the variable.
        if (isProgramScopeVariable(cursor))
            add(Feature::ProgramScopeVariables, cursor, m_result.hasErrors && !isConstant(cursor));
        if (pointeeSpaceOf(cursor) == GenericSpace && spellsGeneric(cursor))
            add(Feature::GenericAddressSpace, cursor);
    }

    void visitReference(CXCursor cursor)
    {
        const CXCursor target = clang_getCursorReferenced(cursor);
        if (isProgramScopeVariable(target)) {
            if (needsStorage(target, cursor))
                add(Feature::ProgramScopeVariables, cursor, true);
        } else if (clang::isBuiltin(target)) {
            if (const auto feature = clang::featureOfBuiltin(clang::nameOf(target), clang_getCursorResultType(target)))
                add(*feature, cursor, true);
        } else if (target.kind == CXCursor_FunctionDecl) {
            m_callees[m_function].insert(clang::nameOf(target));
        }
    }

    void visitExpression(CXCursor cursor, const std::vector<CXCursor>& children)
    {
        const CXType type = clang_getCursorType(cursor);
        const bool isCast = cursor.kind == CXCursor_CStyleCastExpr || cursor.kind == CXCursor_UnexposedExpr;
        if (cursor.kind == CXCursor_CStyleCastExpr || cursor.kind == CXCursor_CompoundLiteralExpr
            || clang::isHalf(type)) {
            for (const Feature feature : clang::featuresOfType(type))
                add(feature, cursor);
        }
        if (children.empty())
            return;
        if (isCast && pointeeSpaceOf(cursor) == GenericSpace && !isArgumentOfBuiltin()) {
            if (const unsigned from = pointeeSpaceOf(children.back()); from == GlobalSpace || from == LocalSpace)
                add(Feature::GenericAddressSpace, cursor, true);
        }
        // Copying a half takes no arithmetic. The left side of an assignment is told by its address space.
        const CXType operand = clang_getCursorType(isCast ? children.back() : children.front());
        if (isCast ? clang::isHalf(type) != clang::isHalf(operand)
                   : clang::isHalf(operand)
                         && (cursor.kind == CXCursor_CompoundAssignOperator
                             || (cursor.kind == CXCursor_BinaryOperator && clangSpaceOf(operand) == NoSpace)))
            add(Feature::Half, cursor, true);
    }

    static bool isConstant(CXCursor variable)
    {
        return clang_isConstQualifiedType(clang_getCanonicalType(clang_getCursorType(variable)));
    }

    /// A variable that is only read is as good as a constant. The exception is a kernel's own static variable, whose
    /// initial value PoCL 3.1 loses.
    bool needsStorage(CXCursor variable, CXCursor reference) const
    {
        if (isConstant(variable))
            return false;
        const CXCursor scope = clang_getCursorSemanticParent(variable);
        return m_writes.mayWriteThrough(reference)
            || (scope.kind == CXCursor_FunctionDecl && contains(m_kernels, clang::nameOf(scope)));
    }

    /// A device without the generic address space has overloads of the built-ins for each named one.
    bool isArgumentOfBuiltin() const
    {
        const auto call = std::find_if(m_parents.rbegin(), m_parents.rend(), [](CXCursor parent) {
            return parent.kind != CXCursor_UnexposedExpr && parent.kind != CXCursor_ParenExpr;
        });
        return call != m_parents.rend() && call->kind == CXCursor_CallExpr
            && clang::isBuiltin(clang_getCursorReferenced(*call));
    }

    /// The type alone does not tell `generic int *p` from `int *p`, which is a private pointer on other devices.
    static bool spellsGeneric(CXCursor declaration)
    {
        return std::ranges::any_of(clang::tokensOf(declaration), [](const clang::Token& token) {
            return token.text == "generic" || token.text == "__generic";
        });
    }

    clang::WriteFinder m_writes;
    FeatureUses m_result;
    std::vector<std::string> m_owners; ///< the function of each use
    std::set<std::tuple<Feature, std::string, int, bool, std::string>> m_seen;
    std::set<std::pair<std::string, int>> m_faultyLines;
    std::vector<std::string> m_kernels;
    std::map<std::string, std::set<std::string>> m_callees;
    std::string m_function; ///< the one being visited; empty outside functions
    std::vector<CXCursor> m_parents;
};

} // namespace

FeatureUses findFeatureUses(ProgramSource program, Dialect dialect)
{
    dialect.standard = "CL3.0";
    dialect.images = true;
    dialect.extensions.emplace_back("cl_khr_subgroups");
    for (const FeatureInfo& feature : allFeatures())
        dialect.extensions.emplace_back(feature.name);
    // A source often enables half only where the device has it.
    program.driverMacros.insert(0, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
    const clang::TranslationUnit unit(program, dialect);
    return FeatureFinder(unit).result();
}

} // namespace kiln

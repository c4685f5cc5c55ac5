#include "core/language/writes.h"

#include <set>

namespace kiln::clang {
namespace {

CXType canonicalTypeOf(CXCursor cursor)
{
    return clang_getCanonicalType(clang_getCursorType(cursor));
}

/// Arrays count as pointers, since libclang shows a parameter that is written as an array as one.
int indirectionsOf(CXType type)
{
    const CXType inner = type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getArrayElementType(type);
    return inner.kind == CXType_Invalid ? 0 : 1 + indirectionsOf(inner);
}

int indirectionsOf(CXCursor cursor)
{
    return indirectionsOf(canonicalTypeOf(cursor));
}

/// A canonical array holds its elements' qualifiers.
bool pointsToConst(CXCursor address)
{
    const CXType type = canonicalTypeOf(address);
    return clang_isConstQualifiedType(type.kind == CXType_Pointer ? clang_getPointeeType(type) : type);
}

bool isCastKind(CXCursorKind kind)
{
    return kind == CXCursor_UnexposedExpr || kind == CXCursor_CStyleCastExpr
        || (kind >= CXCursor_CXXStaticCastExpr && kind <= CXCursor_CXXFunctionalCastExpr);
}

/// Only an lvalue has an address space.
bool isLvalue(CXCursor expression)
{
    const CXType type = canonicalTypeOf(expression);
    return type.kind != CXType_Invalid && clang_getAddressSpace(type) != 0;
}

/// libclang gives an implicit cast and a swizzle the same kind.
bool isLoad(CXCursor cursor, CXCursor operand)
{
    if (isLvalue(cursor))
        return false;
    return canonicalTypeOf(operand).kind != CXType_ExtVector
        || (clang_Type_getSizeOf(canonicalTypeOf(cursor)) == clang_Type_getSizeOf(canonicalTypeOf(operand))
            && clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(operand))
            && clang_equalCursors(clang_getCursorReferenced(cursor), clang_getCursorReferenced(operand)));
}

/// Whether this can make a pointer to const into one that may be written through.
bool canDropConst(CXCursor cursor, const std::vector<CXCursor>& children)
{
    if (cursor.kind == CXCursor_UnionDecl)
        return std::ranges::any_of(children,
                                   [](CXCursor field) { return canonicalTypeOf(field).kind == CXType_Pointer; });
    if (!isCastKind(cursor.kind) || children.empty() || canonicalTypeOf(cursor).kind != CXType_Pointer)
        return false;
    const CXCursor operand = children.back();
    if (cursor.kind != CXCursor_UnexposedExpr && indirectionsOf(cursor) > 1)
        return true;
    return !pointsToConst(cursor) && (indirectionsOf(operand) > 0 ? pointsToConst(operand) : !constantOf(operand));
}

CXCursor namedBy(CXCursor reference)
{
    return clang_getCanonicalCursor(clang_getCursorReferenced(reference));
}

} // namespace

/// Climbs from expressions that lead to the memory towards whatever takes their values.
class WriteFinder::Search
{
public:
    enum class Role { Part, Address }; ///< an lvalue inside the memory, or a pointer into it

    explicit Search(const WriteFinder& finder)
        : m_finder(finder)
    {
    }

    bool findsWrite(const std::vector<std::size_t>& starts, Role role)
    {
        for (const std::size_t start : starts)
            follow(start, role);
        while (!m_open.empty()) {
            const auto [node, itsRole] = m_open.back();
            m_open.pop_back();
            if (cursorAt(parentOf(node)).kind == CXCursor_UnaryExpr) // sizeof and its kin
                continue;
            if (!(itsRole == Role::Part ? explainPart(node) : explainAddress(node)))
                return true;
        }
        return false;
    }

private:
    CXCursor cursorAt(std::size_t node) const { return m_finder.m_nodes[node].cursor; }
    std::size_t parentOf(std::size_t node) const { return m_finder.m_nodes[node].parent; }

    /// This function and those below return false where the memory may be written.
    bool follow(std::size_t node, Role role)
    {
        if (m_seen.emplace(node, role).second)
            m_open.emplace_back(node, role);
        return true;
    }

    bool followVariable(CXCursor variable)
    {
        if ((variable.kind != CXCursor_VarDecl && variable.kind != CXCursor_ParmDecl) || indirectionsOf(variable) == 0
            || clang_Cursor_hasVarDeclGlobalStorage(variable) == 1)
            return false;
        for (const std::size_t use : m_finder.usesOf(variable))
            follow(use, Role::Address);
        return true;
    }

    /// A function with no caller here may have one in a linked program.
    bool followReturn(std::size_t node)
    {
        for (; node != 0 && cursorAt(node).kind != CXCursor_FunctionDecl; node = parentOf(node)) {
            if (cursorAt(node).kind == CXCursor_BlockExpr || cursorAt(node).kind == CXCursor_LambdaExpr)
                return false;
        }
        const std::vector<std::size_t> uses = m_finder.usesOf(cursorAt(node));
        for (std::size_t call : uses) {
            while (call != 0 && cursorAt(call).kind != CXCursor_CallExpr)
                call = parentOf(call);
            follow(call, Role::Address);
        }
        return !uses.empty();
    }

    bool followArgument(CXCursor call, CXCursor argument)
    {
        if (isBuiltin(clang_getCursorReferenced(call)))
            return pointsToConst(argument);
        const CXCursor callee = clang_getCursorDefinition(call);
        const int count = callee.kind == CXCursor_FunctionDecl ? clang_Cursor_getNumArguments(call) : 0;
        for (int i = 0; i < count; ++i) {
            if (clang_hashCursor(clang_Cursor_getArgument(call, i)) == clang_hashCursor(argument))
                return followVariable(clang_Cursor_getArgument(callee, i));
        }
        return false;
    }

    /// libclang does not tell the operator, but only an assignment or a comma makes a pointer from two of them.
    bool followOperand(std::size_t node)
    {
        const std::size_t parent = parentOf(node);
        if (indirectionsOf(cursorAt(parent)) == 0)
            return true;
        const CXCursor left = cursorAt(parent + 1);
        const bool isStored = node != parent + 1 && indirectionsOf(left) > 0;
        return (!isStored || (left.kind == CXCursor_DeclRefExpr && followVariable(namedBy(left))))
            && follow(parent, Role::Address);
    }

    bool explainPart(std::size_t node)
    {
        const std::size_t parent = parentOf(node);
        const CXCursor part = cursorAt(node);
        const CXCursor user = cursorAt(parent);
        switch (user.kind) {
        case CXCursor_ParenExpr:
        case CXCursor_MemberRefExpr:
        case CXCursor_ArraySubscriptExpr: return follow(parent, Role::Part);
        case CXCursor_UnexposedExpr:
            if (clang_getArrayElementType(canonicalTypeOf(part)).kind != CXType_Invalid)
                return follow(parent, Role::Address);
            return isLoad(user, part) || follow(parent, Role::Part);
        case CXCursor_UnaryOperator:
            return indirectionsOf(user) > indirectionsOf(part) && follow(parent, Role::Address);
        default: return clang_isConstQualifiedType(canonicalTypeOf(part)) && !m_finder.m_mayDropConst;
        }
    }

    bool explainAddress(std::size_t node)
    {
        const CXCursor user = cursorAt(parentOf(node));
        if (user.kind == CXCursor_CallExpr)
            return followArgument(user, cursorAt(node));
        return followAddress(node) || (pointsToConst(cursorAt(node)) && !m_finder.m_mayDropConst);
    }

    bool followAddress(std::size_t node)
    {
        const std::size_t parent = parentOf(node);
        const CXCursor user = cursorAt(parent);
        const CXTypeKind result = canonicalTypeOf(user).kind;
        if (isCastKind(user.kind)) {
            if (user.kind == CXCursor_UnexposedExpr && childrenOf(user).size() != 1)
                return false;
            if (indirectionsOf(user) > 0)
                return follow(parent, Role::Address);
            const bool isSwizzle = user.kind == CXCursor_UnexposedExpr
                                && clang_getPointeeType(canonicalTypeOf(cursorAt(node))).kind == CXType_ExtVector;
            return result == CXType_Bool || result == CXType_Void || (isSwizzle && follow(parent, Role::Part));
        }
        switch (user.kind) {
        case CXCursor_ParenExpr: return follow(parent, Role::Address);
        case CXCursor_ConditionalOperator: return node == parent + 1 || follow(parent, Role::Address);
        case CXCursor_MemberRefExpr:
        case CXCursor_ArraySubscriptExpr: return follow(parent, Role::Part);
        case CXCursor_UnaryOperator:
            if (const int change = indirectionsOf(user) - indirectionsOf(cursorAt(node)); change >= 0)
                return change == 0 && follow(parent, Role::Address); // p++, as against &p
            return (result == CXType_Int && !isLvalue(user)) || follow(parent, Role::Part); // !p, as against *p
        case CXCursor_BinaryOperator:
        case CXCursor_CompoundAssignOperator: return followOperand(node);
        case CXCursor_VarDecl: return followVariable(user);
        case CXCursor_ReturnStmt: return followReturn(parent);
        case CXCursor_CompoundStmt: return cursorAt(parentOf(parent)).kind != CXCursor_StmtExpr;
        default: return user.kind >= CXCursor_CaseStmt && user.kind <= CXCursor_ForStmt; // it is tested or dropped
        }
    }

    const WriteFinder& m_finder;
    std::set<std::pair<std::size_t, Role>> m_seen;
    std::vector<std::pair<std::size_t, Role>> m_open;
};

WriteFinder::WriteFinder(CXCursor translationUnit)
    : m_nodes{{translationUnit, 0}}
{
    for (const CXCursor cursor : childrenOf(translationUnit)) {
        if (!isInClangsHeaders(cursor))
            add(cursor, 0);
    }
}

// A node's first child comes right after it.
void WriteFinder::add(CXCursor cursor, std::size_t parent)
{
    const std::size_t node = m_nodes.size();
    m_nodes.push_back({cursor, parent});
    if (cursor.kind == CXCursor_DeclRefExpr) {
        m_uses.emplace(clang_hashCursor(namedBy(cursor)), node);
        m_references.emplace(clang_hashCursor(cursor), node);
    }
    const std::vector<CXCursor> children = childrenOf(cursor);
    m_mayDropConst = m_mayDropConst || canDropConst(cursor, children);
    for (const CXCursor child : children)
        add(child, node);
}

std::vector<std::size_t> WriteFinder::usesOf(CXCursor declaration) const
{
    declaration = clang_getCanonicalCursor(declaration);
    std::vector<std::size_t> uses;
    for (auto [use, end] = m_uses.equal_range(clang_hashCursor(declaration)); use != end; ++use) {
        if (clang_equalCursors(namedBy(m_nodes[use->second].cursor), declaration))
            uses.push_back(use->second);
    }
    return uses;
}

bool WriteFinder::mayWriteParameter(CXCursor parameter) const
{
    return Search(*this).findsWrite(usesOf(parameter),
                                    indirectionsOf(parameter) > 0 ? Search::Role::Address : Search::Role::Part);
}

bool WriteFinder::mayWriteThrough(CXCursor reference) const
{
    std::vector<std::size_t> starts;
    for (auto [use, end] = m_references.equal_range(clang_hashCursor(reference)); use != end; ++use) {
        if (clang_equalCursors(namedBy(m_nodes[use->second].cursor), namedBy(reference)))
            starts.push_back(use->second);
    }
    return starts.empty() || Search(*this).findsWrite(starts, Search::Role::Part);
}

} // namespace kiln::clang

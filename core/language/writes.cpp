#include "core/language/writes.h"

namespace kiln::clang {
namespace {

/// Compares a parameter's uses with those of them that only read the object: the struct, or the pointer's target.
class WriteFinder
{
public:
    WriteFinder(CXCursor parameter, int depth)
        : m_parameter(parameter)
        , m_depth(depth)
    {
    }

    bool findsWrite() const
    {
        int unexplained = 0;
        forEachDescendant(clang_getCursorSemanticParent(m_parameter), [&](CXCursor cursor) {
            unexplained += isParameter(cursor) ? 1 : 0;
            unexplained -= cursor.kind == CXCursor_CallExpr ? readingArguments(cursor) : isRead(cursor) ? 1 : 0;
        });
        return unexplained > 0;
    }

private:
    static constexpr int deepestCall = 3;

    static CXType typeOf(CXCursor cursor) { return clang_getCanonicalType(clang_getCursorType(cursor)); }

    static bool isArray(CXCursor cursor) { return clang_getArrayElementType(typeOf(cursor)).kind != CXType_Invalid; }
    static bool isAddress(CXCursor cursor) { return typeOf(cursor).kind == CXType_Pointer || isArray(cursor); }

    static bool pointsToConst(CXCursor cursor)
    {
        return clang_isConstQualifiedType(clang_getPointeeType(typeOf(cursor)));
    }

    /// libclang gives an implicit cast and a swizzle the same kind.
    static bool isImplicitCast(CXCursor cursor, CXCursor operand)
    {
        if (cursor.kind != CXCursor_UnexposedExpr)
            return false;
        if (typeOf(operand).kind != CXType_ExtVector)
            return true;
        return clang_Type_getSizeOf(typeOf(cursor)) == clang_Type_getSizeOf(typeOf(operand))
            && clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(operand))
            && clang_equalCursors(clang_getCursorReferenced(cursor), clang_getCursorReferenced(operand));
    }

    static std::optional<CXCursor> firstOperand(CXCursor cursor)
    {
        const auto operands = clang_isExpression(cursor.kind) ? childrenOf(cursor) : std::vector<CXCursor>();
        return operands.empty() ? std::nullopt : std::optional(operands.front());
    }

    bool isParameter(CXCursor cursor) const
    {
        return cursor.kind == CXCursor_DeclRefExpr
            && clang_equalCursors(clang_getCursorReferenced(cursor), m_parameter);
    }

    /// Whether the expression is the object or a part of it, and so could be assigned to.
    bool isPart(CXCursor cursor) const
    {
        if (isParameter(cursor))
            return !isAddress(cursor);
        const std::optional<CXCursor> operand = firstOperand(cursor);
        if (!operand)
            return false;
        switch (cursor.kind) {
        case CXCursor_ParenExpr: return isPart(*operand);
        case CXCursor_UnexposedExpr: return !isImplicitCast(cursor, *operand) && isPart(*operand);
        case CXCursor_UnaryOperator: return !isAddress(cursor) && pointsInside(*operand);
        case CXCursor_MemberRefExpr:
        case CXCursor_ArraySubscriptExpr: return isAddress(*operand) ? pointsInside(*operand) : isPart(*operand);
        default: return false;
        }
    }

    /// Whether the expression is a pointer into the object.
    bool pointsInside(CXCursor cursor) const
    {
        if (!isAddress(cursor) || isParameter(cursor))
            return isAddress(cursor);
        const std::optional<CXCursor> operand = firstOperand(cursor);
        if (!operand)
            return false;
        switch (cursor.kind) {
        case CXCursor_ParenExpr:
        case CXCursor_BinaryOperator: return pointsInside(*operand);
        case CXCursor_UnexposedExpr: return pointsInside(*operand) || (isArray(*operand) && isPart(*operand));
        case CXCursor_UnaryOperator: return isPart(*operand);
        default: return false;
        }
    }

    /// A load is an implicit cast of a part. An address that is kept as a pointer to const can only lead to loads.
    bool isRead(CXCursor cursor) const
    {
        if (cursor.kind == CXCursor_VarDecl)
            return pointsToConst(cursor) && pointsInside(clang_Cursor_getVarDeclInitializer(cursor));
        const bool isCast = cursor.kind == CXCursor_UnexposedExpr;
        const auto operand = isCast || cursor.kind == CXCursor_UnaryExpr ? firstOperand(cursor) : std::nullopt;
        if (!operand)
            return false;
        if (!isCast) // sizeof and its kin
            return isPart(*operand);
        return isImplicitCast(cursor, *operand) && !isArray(*operand) && isPart(*operand);
    }

    int readingArguments(CXCursor call) const
    {
        const CXCursor callee = clang_getCursorDefinition(call);
        int count = 0;
        for (int i = 0; i < clang_Cursor_getNumArguments(call); ++i) {
            const CXCursor argument = clang_Cursor_getArgument(call, i);
            if (!pointsInside(argument))
                continue;
            const bool isFollowed = m_depth < deepestCall && i < clang_Cursor_getNumArguments(callee);
            if (pointsToConst(argument)
                || (isFollowed && !WriteFinder(clang_Cursor_getArgument(callee, i), m_depth + 1).findsWrite()))
                ++count;
        }
        return count;
    }

    CXCursor m_parameter;
    int m_depth;
};

} // namespace

bool mayBeWritten(CXCursor parameter)
{
    return WriteFinder(parameter, 0).findsWrite();
}

} // namespace kiln::clang

#include "core/language/reach.h"

#include "core/model/text.h"

#include <fmt/format.h>

#include <charconv>
#include <map>
#include <set>

namespace kiln::clang {
namespace {

/// An expression for the largest value that something takes; empty when it is unknown.
using Bound = std::string;

constexpr std::size_t longestBound = 400;
constexpr std::size_t mostBounds = 64;
constexpr int deepest = 24;
constexpr std::string_view unknownReach = "?";

template<typename... Bounds>
Bound combine(fmt::format_string<const Bounds&...> format, const Bounds&... bounds)
{
    const bool usable = ((!bounds.empty() && bounds.size() < longestBound) && ...);
    return usable ? "(" + fmt::format(format, bounds...) + ")" : "";
}

struct Binary
{
    CXCursor left, right;
    std::string op;
};

// libclang 16 does not tell a binary operator's kind, so it is read from between the operands.
std::optional<Binary> asBinary(CXCursor cursor)
{
    const bool isBinary = cursor.kind == CXCursor_BinaryOperator || cursor.kind == CXCursor_CompoundAssignOperator;
    const auto operands = isBinary ? childrenOf(cursor) : std::vector<CXCursor>();
    if (operands.size() != 2)
        return std::nullopt;
    CXFile leftFile = nullptr;
    CXFile rightFile = nullptr;
    unsigned from = 0;
    unsigned to = 0;
    clang_getFileLocation(clang_getRangeEnd(clang_getCursorExtent(operands[0])), &leftFile, nullptr, nullptr, &from);
    clang_getFileLocation(clang_getRangeStart(clang_getCursorExtent(operands[1])), &rightFile, nullptr, nullptr, &to);
    if (!leftFile || !clang_File_isEqual(leftFile, rightFile) || from >= to)
        return std::nullopt;
    const char* text = clang_getFileContents(clang_Cursor_getTranslationUnit(cursor), leftFile, nullptr);
    return Binary{operands[0], operands[1], std::string(trimmed({text + from, text + to}))};
}

/// Not positive when it is unknown.
long long targetSize(CXCursor pointer)
{
    return clang_Type_getSizeOf(clang_getPointeeType(clang_getCanonicalType(clang_getCursorType(pointer))));
}

class Estimator
{
public:
    Estimator(CXCursor kernel, std::vector<Parameter>& parameters)
        : m_parameters(parameters)
    {
        for (unsigned i = 0; i < parameters.size(); ++i)
            m_positions[clang_hashCursor(clang_Cursor_getArgument(kernel, i))] = i;
    }

    void visit(CXCursor cursor)
    {
        if (cursor.kind == CXCursor_ForStmt || cursor.kind == CXCursor_WhileStmt) {
            std::ranges::for_each(childrenOf(cursor), std::bind_front(&Estimator::noteLoopCondition, this));
        } else if (cursor.kind == CXCursor_ArraySubscriptExpr) {
            if (const auto parts = childrenOf(cursor); parts.size() == 2) {
                m_isInDoubt = false;
                noteAccess(parts[0], bound(parts[1]));
                if (m_isInDoubt)
                    noteAccess(parts[0], {});
            }
        } else if (cursor.kind == CXCursor_CallExpr) {
            noteCall(cursor);
        } else if (const auto binary = asBinary(cursor); binary && binary->op.ends_with('=')) {
            noteAssignment(*binary);
        } else if (clang_getCursorType(cursor).kind == CXType_Pointer
                   && (binary || cursor.kind == CXCursor_CStyleCastExpr)) {
            noteAccess(cursor, "0");
        }
    }

private:
    static unsigned declarationOf(CXCursor reference) { return clang_hashCursor(clang_getCursorReferenced(reference)); }

    void noteLoopCondition(CXCursor part)
    {
        const auto test = asBinary(part);
        if (!test || (test->op != "<" && test->op != "<=") || unwrapped(test->left).kind != CXCursor_DeclRefExpr)
            return;
        const Bound limit = bound(test->right);
        m_counters[declarationOf(unwrapped(test->left))] = test->op == "<" ? combine("{} - 1", limit) : limit;
    }

    void noteAssignment(const Binary& assignment)
    {
        const std::string op = assignment.op.substr(0, assignment.op.size() - 1);
        const bool canGrow = op.empty() || op == "+" || op == "*" || op == "<<";
        if (!canGrow || unwrapped(assignment.left).kind != CXCursor_DeclRefExpr)
            return;
        const unsigned variable = declarationOf(unwrapped(assignment.left));
        const Bound given = bound(assignment.right);
        if (given.empty()) {
            m_unbounded.insert(variable);
            return;
        }
        if (targetSize(assignment.left) > 0) {
            if (op == "+")
                m_advances[variable] = combine("{} + {}", m_advances.try_emplace(variable, "0").first->second, given);
            return;
        }
        // The assignment may be on a branch that is not taken, so the old bound still counts.
        const Bound old = bound(assignment.left);
        const Bound value = !op.empty() ? combine("{} {} {}", old, op, given)
                          : old.empty() ? given
                                        : combine("max({}, {})", old, given);
        if (!value.empty())
            m_assigned[variable] = value;
    }

    /// Follows a pointer back to a parameter, through casts, offsets and local variables.
    void noteAccess(CXCursor pointer, Bound index, int depth = 0)
    {
        const long long castSize = targetSize(pointer);
        pointer = unwrapped(pointer);
        if (const long long size = targetSize(pointer); size > 0 && castSize > 0 && size != castSize)
            index = combine("ceil_div(({} + 1) * {}, {}) - 1", index, std::to_string(castSize), std::to_string(size));
        if (depth > deepest)
            return;
        if (pointer.kind == CXCursor_UnaryOperator) { // &data[i]
            const CXCursor element = unwrapped(childrenOf(pointer).at(0));
            if (const auto parts = childrenOf(element);
                element.kind == CXCursor_ArraySubscriptExpr && parts.size() == 2)
                noteAccess(parts[0], combine("{} + {}", index, bound(parts[1])), depth + 1);
            return;
        }
        if (const auto sum = asBinary(pointer); sum && sum->op == "+")
            return noteAccess(sum->left, combine("{} + {}", index, bound(sum->right)), depth + 1);
        if (pointer.kind != CXCursor_DeclRefExpr)
            return;
        if (const auto advance = m_advances.find(declarationOf(pointer)); advance != m_advances.end())
            index = combine("{} + {}", index, advance->second);
        if (const auto position = m_positions.find(declarationOf(pointer)); position != m_positions.end()) {
            auto& reach = m_parameters[position->second].reach;
            if (index.empty() && m_parameters[position->second].isLocal())
                index = unknownReach;
            if (!index.empty() && reach.size() < mostBounds && !contains(reach, index))
                reach.push_back(index);
        } else {
            noteAccess(clang_Cursor_getVarDeclInitializer(clang_getCursorReferenced(pointer)), index, depth + 1);
        }
    }

    void noteCall(CXCursor call)
    {
        const std::string name = nameOf(call);
        const int count = clang_Cursor_getNumArguments(call);
        if (count >= 2 && (name.starts_with("vload") || name.starts_with("vstore")))
            return noteVectorAccess(call, name, count);
        const Bound index = name.starts_with("atom") ? "0"
                          : name == "async_work_group_copy"
                              ? combine("{} - 1", bound(clang_Cursor_getArgument(call, 2)))
                              : Bound();
        for (int i = 0; i < count; ++i) {
            if (const CXCursor argument = clang_Cursor_getArgument(call, i);
                clang_getCanonicalType(clang_getCursorType(argument)).kind == CXType_Pointer)
                noteAccess(argument, index);
        }
    }

    void noteVectorAccess(CXCursor call, const std::string& name, int count)
    {
        int lanes = 1;
        const std::size_t digits = std::min(name.find_first_of("123456789"), name.size());
        std::from_chars(name.data() + digits, name.data() + name.size(), lanes);
        const Bound index = bound(clang_Cursor_getArgument(call, count - 2));
        noteAccess(clang_Cursor_getArgument(call, count - 1),
                   combine("({} + 1) * {} - 1", index, std::to_string(lanes)));
    }

    Bound bound(CXCursor expression, int depth = 0)
    {
        if (clang_Cursor_isNull(expression) || depth > deepest || ++m_budget > 200'000)
            return {};
        if (const auto constant = constantOf(expression))
            return std::to_string(*constant);
        expression = unwrapped(expression);
        if (const auto binary = asBinary(expression))
            return ofBinary(*binary, depth + 1);
        if (expression.kind == CXCursor_CallExpr)
            return ofCall(expression, depth + 1);
        if (expression.kind != CXCursor_DeclRefExpr)
            return {};
        if (const auto counter = m_counters.find(declarationOf(expression)); counter != m_counters.end())
            return counter->second;
        m_isInDoubt = m_isInDoubt || m_unbounded.contains(declarationOf(expression));
        if (const auto assigned = m_assigned.find(declarationOf(expression)); assigned != m_assigned.end())
            return assigned->second;
        if (const auto position = m_positions.find(declarationOf(expression)); position != m_positions.end())
            return fmt::format("a{}", position->second);
        return bound(clang_Cursor_getVarDeclInitializer(clang_getCursorReferenced(expression)), depth + 1);
    }

    Bound ofBinary(const Binary& binary, int depth)
    {
        const Bound left = bound(binary.left, depth);
        Bound right = bound(binary.right, depth);
        const std::string& op = binary.op;
        if (op == "+" || op == "*" || op == "<<")
            return combine("{} {} {}", left, op, right);
        if (op == "%")
            return combine("{} - 1", right);
        if (op == "&")
            return right;
        if (op != "-" && op != "/" && op != ">>")
            return {};
        // These three make the result smaller, by a known amount only if the right side is one number.
        const bool isFixed = !right.empty() && !right.starts_with('(');
        return isFixed ? combine("floor({} {} {})", left, op, right) : left;
    }

    Bound ofCall(CXCursor call, int depth)
    {
        const std::string name = nameOf(call);
        const auto argument = [&](unsigned i) { return bound(clang_Cursor_getArgument(call, i), depth); };
        static const std::map<std::string, std::string> ranges{
            {"get_global_id", "(g# - 1)"}, {"get_global_size", "g#"},         {"get_local_id", "(l# - 1)"},
            {"get_local_size", "l#"},      {"get_group_id", "(g# / l# - 1)"}, {"get_num_groups", "(g# / l#)"}};
        if (const auto range = ranges.find(name); range != ranges.end())
            return replaced(range->second, "#", argument(0));
        if (name == "mul24")
            return combine("{} * {}", argument(0), argument(1));
        if (name == "mad24")
            return combine("{} * {} + {}", argument(0), argument(1), argument(2));
        if (name == "min" || name == "max")
            return combine("{}({}, {})", name, argument(0), argument(1));
        return name == "clamp" ? argument(2) : Bound();
    }

    std::vector<Parameter>& m_parameters;
    std::map<unsigned, unsigned> m_positions; ///< of the parameters, by their cursors' hashes
    std::map<unsigned, Bound> m_counters; ///< of the loops seen so far, likewise
    std::map<unsigned, Bound> m_assigned; ///< of the variables assigned to so far
    std::map<unsigned, Bound> m_advances; ///< how far += has moved each pointer so far
    std::set<unsigned> m_unbounded; ///< the variables that were given a value with no bound
    bool m_isInDoubt = false; ///< the latest index has one of those
    int m_budget = 0;
};

} // namespace

void estimateReach(CXCursor kernel, std::vector<Parameter>& parameters)
{
    Estimator estimator(kernel, parameters);
    forEachDescendant(kernel, [&](CXCursor cursor) { estimator.visit(cursor); });
}

} // namespace kiln::clang

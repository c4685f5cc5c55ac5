#include "core/language/cuda/uniformity.h"

#include "core/language/cuda/code.h"

#include <span>

namespace kiln::cuda {
namespace {

bool isOwnVariable(CXCursor declaration)
{
    return declaration.kind == CXCursor_ParmDecl
        || (declaration.kind == CXCursor_VarDecl && clang_Cursor_hasVarDeclGlobalStorage(declaration) != 1);
}

/// Finds the variables whose values may differ among a block's threads, until it learns nothing new.
class Divergence
{
public:
    explicit Divergence(const Node& body)
    {
        for (std::size_t known = -1; known != knowledge();) {
            known = knowledge();
            visit(body, m_hasGoto, nullptr);
        }
    }

    std::set<const Node*> returns;

private:
    std::size_t knowledge() const { return m_varying.size() + m_divergentLoops.size() + (m_hasGoto ? 1 : 0); }

    /// Whether a variable or a function may give each thread another value.
    bool varies(CXCursor declaration)
    {
        if (declaration.kind != CXCursor_FunctionDecl && declaration.kind != CXCursor_CXXMethod)
            return m_varying.contains(declaration) || annotationOf(declaration) == "get_local_id";
        if (isInPrelude(declaration))
            return nameOf(declaration).starts_with("atomic");
        if (const auto [entry, isNew] = m_functions.emplace(declaration, false); isNew) {
            bool found = false;
            forEachDescendant(clang_getCursorDefinition(declaration), [&](CXCursor part) {
                found = found || clang_isVolatileQualifiedType(clang_getCursorType(part))
                     || (part.kind == CXCursor_DeclRefExpr && varies(clang_getCursorReferenced(part)));
            });
            m_functions[declaration] = found;
        }
        return m_functions.at(declaration);
    }

    bool varies(const Node& node)
    {
        const bool isDefaultArgument = node.kind() == CXCursor_UnexposedExpr && node.children.empty();
        return isDefaultArgument || clang_isVolatileQualifiedType(node.type())
            || (node.kind() == CXCursor_DeclRefExpr && varies(clang_getCursorReferenced(node.cursor)))
            || std::ranges::any_of(node.children, [this](const Node& child) { return varies(child); });
    }

    enum class Use { Read, Write, Escape };

    /// A variable whose address is taken may be changed from anywhere.
    void noteUses(const Node& node, Use use, bool isVarying)
    {
        if (node.kind() == CXCursor_DeclRefExpr) {
            const CXCursor variable = clang_getCursorReferenced(node.cursor);
            if (isOwnVariable(variable) && (use == Use::Escape || (use == Use::Write && isVarying)))
                m_varying.emplace(variable, true);
            return;
        }
        const bool writes = node.kind() == CXCursor_CompoundAssignOperator || node.mark == "=" || node.mark == "++"
                         || node.mark == "--";
        const bool isPart = node.kind() == CXCursor_ParenExpr || node.kind() == CXCursor_MemberRefExpr;
        for (const Node& child : node.children) {
            const bool reads = node.kind() == CXCursor_UnexposedExpr && !isArray(child.type());
            const bool isTarget = writes && &child == &node.children.front() && node.kind() != CXCursor_CallExpr;
            noteUses(child, isPart ? use : reads ? Use::Read : isTarget ? Use::Write : Use::Escape, isVarying);
        }
    }

    /// `loop` is the innermost one around the node.
    void visit(const Node& node, bool isDivergent, const Node* loop)
    {
        const CXCursorKind kind = node.kind();
        if (clang_isExpression(kind))
            return noteUses(node, Use::Read, isDivergent || varies(node));
        if (const auto value = kind == CXCursor_VarDecl ? initialiserOf(node.cursor) : std::nullopt) {
            const bool isVarying = varies(*value);
            noteUses(*value, isReference(node.type()) ? Use::Escape : Use::Read, isDivergent || isVarying);
            if (isVarying)
                m_varying.emplace(node.cursor, true);
        }
        if (isDivergent && kind == CXCursor_ReturnStmt)
            returns.insert(&node);
        if (isDivergent && (kind == CXCursor_BreakStmt || kind == CXCursor_ContinueStmt))
            m_divergentLoops.insert(loop);
        m_hasGoto = m_hasGoto || (isDivergent && kind == CXCursor_GotoStmt);

        std::span<const Node> head;
        if (kind == CXCursor_IfStmt)
            head = {std::ranges::find_if(node.children, clang_isExpression, &Node::kind), 1};
        else if (kind == CXCursor_DoStmt)
            head = std::span(node.children).last(1);
        else if (isLoop(node) || kind == CXCursor_SwitchStmt)
            head = std::span(node.children).first(node.children.size() - 1);
        const bool splits = std::ranges::any_of(head, [this](const Node& part) { return varies(part); })
                         || m_divergentLoops.contains(&node);
        if (splits && kind == CXCursor_CXXForRangeStmt)
            m_varying.emplace(node.children.front().cursor, true);
        // A break leaves a switch, and a continue the loop around it.
        if (kind == CXCursor_SwitchStmt && m_divergentLoops.contains(&node))
            m_divergentLoops.insert(loop);
        for (const Node& child : node.children)
            visit(child, isDivergent || splits, isLoop(node) || kind == CXCursor_SwitchStmt ? &node : loop);
    }

    ByCursor<bool> m_varying, m_functions;
    std::set<const Node*> m_divergentLoops; ///< those that threads may leave at different times
    bool m_hasGoto = false; ///< one that only some threads take
};

} // namespace

std::set<const Node*> divergentReturns(const Node& body)
{
    return Divergence(body).returns;
}

} // namespace kiln::cuda

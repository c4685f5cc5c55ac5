#include "core/language/cuda/divergence.h"

#include "core/language/cuda/code.h"

#include <map>
#include <set>
#include <span>

namespace kiln::cuda {
namespace {

/// What a function does, as far as its caller's barriers are concerned.
struct Effects
{
    bool hasBarrier = false;
    bool mayStop = false; ///< it has an assert
    bool mayStopSome = false; ///< that may fail in only some threads
    Divergence divergence = Divergence::None;
};

struct Callees
{
    ByCursor<bool> varies; ///< whether it may give each thread another value, even for the same arguments
    ByCursor<std::map<std::vector<bool>, Effects>> effects; ///< by which of its arguments vary
};

bool isOwnVariable(CXCursor declaration)
{
    return declaration.kind == CXCursor_ParmDecl
        || (declaration.kind == CXCursor_VarDecl && clang_Cursor_hasVarDeclGlobalStorage(declaration) != 1);
}

bool isVote(const Node& node)
{
    return node.kind() == CXCursor_CallExpr && nameOf(node.cursor).starts_with("__syncthreads_");
}

/// Finds the variables of one function whose values may differ among a block's threads, until it learns nothing new.
class DivergenceSearch
{
public:
    DivergenceSearch(const Node& body, ByCursor<bool> varying, Callees& callees)
        : m_varying(std::move(varying))
        , m_callees(callees)
    {
        for (std::size_t known = -1; known != knowledge();) {
            known = knowledge();
            m_hasExited = m_hasExited && m_hasGoto;
            visit(body, m_hasDivergentGoto, nullptr);
        }
    }

    Effects effects;

private:
    enum class Use { Read, Write, Escape };

    std::size_t knowledge() const
    {
        return m_varying.size() + m_divergentLoops.size() + (m_hasGoto ? 1 : 0) + (m_hasDivergentGoto ? 1 : 0);
    }

    /// Whether a variable or a function may give each thread another value.
    bool varies(CXCursor declaration)
    {
        if (declaration.kind != CXCursor_FunctionDecl && declaration.kind != CXCursor_CXXMethod)
            return m_varying.contains(declaration) || annotationOf(declaration) == "get_local_id";
        if (isInPrelude(declaration))
            return nameOf(declaration).starts_with("atomic");
        if (m_callees.varies.emplace(declaration, false).second) {
            bool found = false;
            forEachDescendant(clang_getCursorDefinition(declaration), [&](CXCursor part) {
                found = found || clang_isVolatileQualifiedType(clang_getCursorType(part))
                     || (part.kind == CXCursor_DeclRefExpr && !isOwnVariable(clang_getCursorReferenced(part))
                         && varies(clang_getCursorReferenced(part)));
            });
            m_callees.varies[declaration] = found;
        }
        return m_callees.varies.at(declaration);
    }

    bool varies(const Node& node)
    {
        const bool isDefaultArgument = node.kind() == CXCursor_UnexposedExpr && node.children.empty();
        return isDefaultArgument || clang_isVolatileQualifiedType(node.type())
            || (node.kind() == CXCursor_DeclRefExpr && varies(clang_getCursorReferenced(node.cursor)))
            || (!isVote(node)
                && std::ranges::any_of(node.children, [this](const Node& child) { return varies(child); }));
    }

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
            const Use childUse = isPart ? use : reads ? Use::Read : isTarget ? Use::Write : Use::Escape;
            noteUses(child, childUse, isVarying || (isVote(node) && varies(child)));
        }
    }

    Effects effectsOf(const Node& call)
    {
        const std::string form = builtinCalledBy(call);
        const CXCursor function = clang_getCursorDefinition(clang_getCursorReferenced(call.cursor));
        if (form.starts_with("barrier") || isVote(call))
            return {.hasBarrier = true};
        if ((function.kind != CXCursor_FunctionDecl && function.kind != CXCursor_CXXMethod) || isInLibrary(function)
            || clang_CXXMethod_isDefaulted(function))
            return {.mayStop = form == "assert"};
        std::vector<bool> pattern;
        ByCursor<bool> varying;
        for (const Node& argument : argumentsOf(call, clang_getCursorReferenced(call.cursor))) {
            if (varies(argument))
                varying.emplace(clang_Cursor_getArgument(function, pattern.size()), true);
            pattern.push_back(varies(argument));
        }
        if (!m_callees.effects[function].contains(pattern)) {
            const Effects found = DivergenceSearch(bodyOf(function), std::move(varying), m_callees).effects;
            m_callees.effects[function][pattern] = found;
        }
        return m_callees.effects[function][pattern];
    }

    void noteCalls(const Node& node, bool isDivergent)
    {
        for (const Node& child : node.children) {
            const bool isChosen = isShortCircuit(node) && &child != &node.children.front();
            noteCalls(child, isDivergent || (isChosen && varies(node.children.front())));
        }
        if (node.kind() != CXCursor_CallExpr)
            return;
        const Effects call = effectsOf(node);
        const Divergence here = m_hasExited ? Divergence::ByExit
                              : isDivergent ? Divergence::ByBranch
                                            : Divergence::None;
        effects.divergence = std::max({effects.divergence, call.divergence, call.hasBarrier ? here : Divergence::None});
        effects.hasBarrier = effects.hasBarrier || call.hasBarrier;
        effects.mayStop = effects.mayStop || call.mayStop;
        if (call.mayStopSome || (call.mayStop && isDivergent))
            effects.mayStopSome = m_hasExited = true;
    }

    void visitExpression(const Node& node, Use use, bool isDivergent)
    {
        noteUses(node, use, isDivergent || varies(node));
        noteCalls(node, isDivergent);
    }

    /// `loop` is the innermost loop or switch around the node.
    void visit(const Node& node, bool isDivergent, const Node* loop)
    {
        const CXCursorKind kind = node.kind();
        if (clang_isExpression(kind))
            return visitExpression(node, Use::Read, isDivergent);
        if (const auto value = kind == CXCursor_VarDecl ? initialiserOf(node.cursor) : std::nullopt) {
            visitExpression(*value, isReference(node.type()) ? Use::Escape : Use::Read, isDivergent);
            if (varies(*value))
                m_varying.emplace(node.cursor, true);
        }
        if (isDivergent && (kind == CXCursor_BreakStmt || kind == CXCursor_ContinueStmt))
            m_divergentLoops.insert(loop);
        m_hasGoto = m_hasGoto || kind == CXCursor_GotoStmt;
        m_hasDivergentGoto = m_hasDivergentGoto || (isDivergent && kind == CXCursor_GotoStmt);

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
        const bool hadExited = m_hasExited;
        for (int turn = 0; turn < (isLoop(node) && m_hasExited != hadExited ? 2 : 1); ++turn) {
            for (const Node& child : node.children) {
                const bool isCondition = kind == CXCursor_IfStmt && &child <= head.data();
                visit(child, isDivergent || (splits && !isCondition),
                      isLoop(node) || kind == CXCursor_SwitchStmt ? &node : loop);
            }
        }
        m_hasExited = m_hasExited || (isDivergent && kind == CXCursor_ReturnStmt);
    }

    ByCursor<bool> m_varying;
    Callees& m_callees;
    std::set<const Node*> m_divergentLoops; ///< those that threads may leave at different times
    bool m_hasGoto = false, m_hasDivergentGoto = false;
    bool m_hasExited = false; ///< some threads may have left, before the node that is visited
};

} // namespace

Divergence divergenceOf(const Node& kernelBody)
{
    Callees callees;
    return DivergenceSearch(kernelBody, {}, callees).effects.divergence;
}

} // namespace kiln::cuda

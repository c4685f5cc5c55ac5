#include "core/translator/divergence.h"

#include "core/model/text.h"
#include "core/translator/type_writer.h"

namespace kiln::cuda {
namespace {

/// What a function does, as far as its caller's barriers are concerned.
struct Effects
{
    bool hasBarrier = false, hasWarpFunction = false;
    bool mayStop = false; ///< it has an assert
    bool mayStopSome = false; ///< that may fail in only some threads
    KernelDivergence divergence{};
};

struct Callees
{
    std::map<const FunctionDecl*, bool>
        varies; ///< whether it may give each thread another value for the same arguments
    std::map<std::pair<const FunctionDecl*, std::vector<bool>>, Effects> effects; ///< by which of its arguments vary
};

bool isOwnVariable(const Decl* declaration)
{
    const auto* variable = dyn_cast<VarDecl>(declaration);
    return variable && variable->hasLocalStorage();
}

bool isVote(const Stmt* statement)
{
    const FunctionDecl* callee = calleeOf(statement);
    return callee && nameOf(callee).starts_with("__syncthreads_");
}

bool isWarpFunction(std::string_view form)
{
    return form == "@shuffle" || form == "@ballot" || form == "@syncwarp";
}

const Expr* conditionOf(const Stmt* statement)
{
    if (const auto* choice = dyn_cast<IfStmt>(statement))
        return choice->getCond();
    if (const auto* choice = dyn_cast<SwitchStmt>(statement))
        return choice->getCond();
    if (const auto* loop = dyn_cast<ForStmt>(statement))
        return loop->getCond();
    if (const auto* loop = dyn_cast<CXXForRangeStmt>(statement))
        return loop->getCond();
    if (const auto* loop = dyn_cast<WhileStmt>(statement))
        return loop->getCond();
    return isa<DoStmt>(statement) ? cast<DoStmt>(statement)->getCond() : nullptr;
}

/// Finds the variables of one function whose values may differ among a block's threads, until it learns nothing new.
class DivergenceSearch
{
public:
    /// In `varying`, null stands for the function's object, and for what a lambda has captured.
    DivergenceSearch(const FunctionDecl* function, std::set<const Decl*> varying, Callees& callees)
        : m_context(function->getASTContext())
        , m_varying(std::move(varying))
        , m_callees(callees)
    {
        if (isa<CXXConstructorDecl>(function))
            m_varying.insert(nullptr);
        for (std::size_t known = -1; known != knowledge();) {
            known = knowledge();
            m_hasExited = m_hasExited && m_hasGoto;
            m_mayHaveLeft = m_hasGoto;
            for (const Stmt* code : codeOf(function))
                visit(code, {m_hasDivergentGoto, false}, nullptr);
        }
    }

    Effects effects;

private:
    enum class Use { Read, Write, Escape };
    struct Path
    {
        bool isDivergent = false, isChosen = false;
    };

    std::size_t knowledge() const
    {
        return m_varying.size() + m_divergentLoops.size() + (m_hasGoto ? 1 : 0) + (m_hasDivergentGoto ? 1 : 0);
    }

    bool isConstant(const Expr* condition) const
    {
        bool value = false;
        return !condition->isValueDependent() && condition->EvaluateAsBooleanCondition(value, m_context);
    }

    /// Whether a function or a variable outside any may give each thread another value.
    bool differs(const Decl* declaration)
    {
        const std::string form = annotationOf(declaration);
        const auto* function = dyn_cast<FunctionDecl>(declaration);
        if (!function || !form.empty())
            return form == "get_local_id" || form.starts_with("atom") || form == "@lane" || form == "@clock"
                || form == "@volatile" || isWarpFunction(form);
        if (m_callees.varies.emplace(function, false).second)
            m_callees.varies[function] =
                std::ranges::any_of(codeOf(function), [this](const Stmt* code) { return varies(code, false); });
        return m_callees.varies.at(function);
    }

    bool varies(const Stmt* code, bool isOwnCode = true)
    {
        const auto* expression = dyn_cast<Expr>(code);
        if (isVote(code) || isa<UnaryExprOrTypeTraitExpr>(code) || (expression && isEmptyClass(expression->getType())))
            return false;
        const auto* use = dyn_cast<DeclRefExpr>(code);
        const Decl* named = use ? use->getDecl() : calleeOf(code);
        if (const auto* binding = dyn_cast_or_null<BindingDecl>(named))
            named = binding->getDecomposedDecl();
        const bool isObject = isa<CXXThisExpr>(code) || (use && use->refersToEnclosingVariableOrCapture());
        return isa<AsmStmt>(code) || (expression && expression->getType().isVolatileQualified())
            || (isOwnCode && (isObject || named) && m_varying.contains(isObject ? nullptr : named))
            || (named && !isOwnVariable(named) && differs(named))
            || std::ranges::any_of(partsOf(code), [&](const Stmt* part) { return varies(part, isOwnCode); });
    }

    /// A variable whose address is taken may be changed from anywhere.
    void noteUses(const Stmt* code, Use use, bool isVarying)
    {
        if (const auto* name = dyn_cast<DeclRefExpr>(code)) {
            const auto* binding = dyn_cast<BindingDecl>(name->getDecl());
            const Decl* variable = binding ? binding->getDecomposedDecl() : name->getDecl();
            if (isOwnVariable(variable) && !name->getType().isConstQualified()
                && (use == Use::Escape || (use == Use::Write && isVarying)))
                m_varying.insert(name->refersToEnclosingVariableOrCapture() ? nullptr : variable);
            return;
        }
        const auto* binary = dyn_cast<BinaryOperator>(code);
        const auto* unary = dyn_cast<UnaryOperator>(code);
        const auto* cast = dyn_cast<ImplicitCastExpr>(code);
        const bool writes = (binary && binary->isAssignmentOp()) || (unary && unary->isIncrementDecrementOp());
        const bool reads =
            cast
            && (cast->getCastKind() == CK_LValueToRValue || (cast->isGLValue() && cast->getType().isConstQualified()));
        for (bool isFirst = true; const Stmt* part : partsOf(code)) {
            const Use partUse = isa<ParenExpr, MemberExpr>(code) ? use
                              : reads                            ? Use::Read
                              : writes && isFirst                ? Use::Write
                                                                 : Use::Escape;
            noteUses(part, partUse, isVarying || (isVote(code) && varies(part)));
            isFirst = false;
        }
    }

    Effects effectsOf(const Expr* call)
    {
        const FunctionDecl* callee = calleeOf(call);
        if (!callee)
            return {.divergence = {Divergence::ByBranch, true}};
        const std::string form = annotationOf(callee);
        const FunctionDecl* function = callee->getDefinition();
        if (!form.empty() || isVote(call) || !function)
            return {form == "@barrier" || isVote(call), isWarpFunction(form), form == "@assert" || form == "@trap"};
        const std::vector<const Expr*> arguments = argumentsOf(call);
        const std::size_t objects = arguments.size() > function->getNumParams() ? 1 : 0;
        std::vector<bool> pattern;
        std::set<const Decl*> varying;
        for (std::size_t i = 0; i < std::min<std::size_t>(arguments.size(), function->getNumParams() + objects); ++i) {
            pattern.push_back(varies(arguments[i]));
            if (pattern.back())
                varying.insert(i < objects ? nullptr : function->getParamDecl(i - objects));
        }
        if (m_callees.effects.emplace(std::pair(function, pattern), Effects()).second)
            m_callees.effects[{function, pattern}] = DivergenceSearch(function, std::move(varying), m_callees).effects;
        return m_callees.effects[{function, pattern}];
    }

    void noteCalls(const Stmt* code, Path path)
    {
        const std::vector<const Stmt*> parts = partsOf(code);
        for (const Stmt* part : parts) {
            const bool isChosen =
                isShortCircuit(code) && part != parts.front() && !isConstant(cast<Expr>(parts.front()));
            noteCalls(part, {path.isDivergent || (isChosen && varies(parts.front())), path.isChosen || isChosen});
        }
        if (!isa<CallExpr, CXXConstructExpr>(code))
            return;
        const Effects call = effectsOf(cast<Expr>(code));
        const Divergence here = m_hasExited      ? Divergence::ByExit
                              : path.isDivergent ? Divergence::ByBranch
                                                 : Divergence::None;
        KernelDivergence& own = effects.divergence;
        own.ofBarriers =
            std::max({own.ofBarriers, call.divergence.ofBarriers, call.hasBarrier ? here : Divergence::None});
        own.maySkipWarpFunction |=
            call.divergence.maySkipWarpFunction
            || (call.hasWarpFunction && (here != Divergence::None || path.isChosen || m_mayHaveLeft));
        effects.hasBarrier |= call.hasBarrier;
        effects.hasWarpFunction |= call.hasWarpFunction;
        effects.mayStop |= call.mayStop;
        m_mayHaveLeft |= call.mayStop;
        if (call.mayStopSome || (call.mayStop && path.isDivergent))
            effects.mayStopSome = m_hasExited = true;
    }

    void visitExpression(const Expr* expression, Use use, Path path)
    {
        noteUses(expression, use, path.isDivergent || varies(expression));
        noteCalls(expression, path);
    }

    void visitDeclarations(const DeclStmt* declarations, Path path)
    {
        for (const Decl* declaration : declarations->decls()) {
            const auto* variable = dyn_cast<VarDecl>(declaration);
            if (!variable || !variable->getInit() || !variable->hasLocalStorage())
                continue;
            visitExpression(variable->getInit(), variable->getType()->isReferenceType() ? Use::Escape : Use::Read,
                            path);
            if (varies(variable->getInit()))
                m_varying.insert(variable);
        }
    }

    /// `loop` is the innermost loop or switch around the statement.
    void visit(const Stmt* statement, Path path, const Stmt* loop)
    {
        if (const auto* expression = dyn_cast<Expr>(statement))
            return visitExpression(expression, Use::Read, path);
        if (const auto* declarations = dyn_cast<DeclStmt>(statement))
            return visitDeclarations(declarations, path);
        if (isa<AsmStmt>(statement))
            noteUses(statement, Use::Escape, true);
        if (path.isDivergent && isa<BreakStmt, ContinueStmt>(statement))
            m_divergentLoops.insert(loop);
        m_hasGoto |= isa<GotoStmt>(statement);
        m_hasDivergentGoto |= path.isDivergent && isa<GotoStmt>(statement);

        const Expr* condition = conditionOf(statement);
        const bool splits = (condition && varies(condition)) || m_divergentLoops.contains(statement);
        const bool chooses = condition && !isLoop(statement) && !isConstant(condition);
        // A break leaves a switch, and a continue the loop around it.
        if (isa<SwitchStmt>(statement) && m_divergentLoops.contains(statement))
            m_divergentLoops.insert(loop);
        const std::pair hadLeft(m_hasExited, m_mayHaveLeft);
        for (int turn = 0; turn < (isLoop(statement) && hadLeft != std::pair(m_hasExited, m_mayHaveLeft) ? 2 : 1);
             ++turn) {
            for (bool isHead = !isLoop(statement); const Stmt* part : partsOf(statement)) {
                visit(part, {path.isDivergent || (splits && !isHead), path.isChosen || (chooses && !isHead)},
                      isLoop(statement) || isa<SwitchStmt>(statement) ? statement : loop);
                isHead = isHead && part != condition;
            }
        }
        m_hasExited |= path.isDivergent && isa<ReturnStmt>(statement);
        m_mayHaveLeft |= path.isChosen && isa<ReturnStmt, BreakStmt, ContinueStmt>(statement);
    }

    const ASTContext& m_context;
    std::set<const Decl*> m_varying;
    Callees& m_callees;
    std::set<const Stmt*> m_divergentLoops; ///< those that threads may leave at different times
    bool m_hasGoto = false, m_hasDivergentGoto = false;
    bool m_hasExited = false; ///< some threads may have left, before the statement that is visited
    bool m_mayHaveLeft = false; ///< or all of them, or they may have jumped
};

} // namespace

KernelDivergence divergenceOf(const FunctionDecl* kernel)
{
    Callees callees;
    return DivergenceSearch(kernel, {}, callees).effects.divergence;
}

} // namespace kiln::cuda

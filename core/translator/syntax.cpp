#include "core/translator/syntax.h"

#include "core/toolkit/headers.h"

#include <clang/Basic/SourceManager.h>
#include <set>

namespace kiln::cuda {

void unsupported(Where where, std::string_view what)
{
    refuseAt(where, "{} is not translated to OpenCL.", what);
}

std::string annotationOf(const Decl* declaration)
{
    const auto* annotation = declaration ? declaration->getAttr<AnnotateAttr>() : nullptr;
    return annotation && isInToolkit(declaration->getCanonicalDecl()) ? annotation->getAnnotation().str() : "";
}

std::string builtinCalledBy(const Stmt* statement)
{
    const auto* expression = dyn_cast<Expr>(statement);
    return expression ? annotationOf(calleeOf(expression->IgnoreParenImpCasts())) : "";
}

bool isInToolkit(const Decl* declaration)
{
    const SourceManager& sources = declaration->getASTContext().getSourceManager();
    return std::string_view(sources.getFilename(sources.getExpansionLoc(declaration->getLocation())))
        .starts_with(toolkitFolder);
}

bool isInLibrary(const Decl* declaration)
{
    const SourceManager& sources = declaration->getASTContext().getSourceManager();
    return isInToolkit(declaration) || sources.isInSystemHeader(sources.getExpansionLoc(declaration->getLocation()));
}

const FunctionDecl* functionIn(const Decl* declaration)
{
    return declaration->getAsFunction();
}

bool isKernel(const Decl* declaration)
{
    return functionIn(declaration) && functionIn(declaration)->hasAttr<CUDAGlobalAttr>();
}

const FunctionDecl* calleeOf(const Stmt* statement)
{
    if (const auto* construction = dyn_cast<CXXConstructExpr>(statement))
        return construction->getConstructor();
    const auto* call = dyn_cast<CallExpr>(statement);
    return call ? call->getDirectCallee() : nullptr;
}

std::vector<const Expr*> argumentsOf(const Expr* call)
{
    if (const auto* construction = dyn_cast<CXXConstructExpr>(call))
        return {construction->arg_begin(), construction->arg_end()};
    std::vector<const Expr*> arguments(cast<CallExpr>(call)->arg_begin(), cast<CallExpr>(call)->arg_end());
    if (const auto* method = dyn_cast<CXXMemberCallExpr>(call))
        arguments.insert(arguments.begin(), method->getImplicitObjectArgument());
    return arguments;
}

std::vector<const Stmt*> partsOf(const Stmt* statement)
{
    if (const auto* argument = dyn_cast<CXXDefaultArgExpr>(statement))
        return {argument->getExpr()};
    if (const auto* member = dyn_cast<CXXDefaultInitExpr>(statement))
        return {member->getExpr()};
    std::vector<const Stmt*> parts(statement->child_begin(), statement->child_end());
    if (isa<LambdaExpr>(statement))
        parts.pop_back(); // its body runs elsewhere
    if (const auto* opaque = dyn_cast<OpaqueValueExpr>(statement))
        parts.push_back(opaque->getSourceExpr());
    if (const auto* list = dyn_cast<InitListExpr>(statement))
        parts.push_back(list->getArrayFiller());
    std::erase(parts, nullptr);
    return parts;
}

std::vector<const Stmt*> codeOf(const FunctionDecl* function)
{
    std::vector<const Stmt*> code;
    if (const auto* constructor = dyn_cast_or_null<CXXConstructorDecl>(function->getDefinition())) {
        for (const CXXCtorInitializer* initialiser : constructor->inits())
            code.push_back(initialiser->getInit());
    }
    if (function->getBody())
        code.push_back(function->getBody());
    return code;
}

namespace {

bool isWithinThis(const Expr* value)
{
    value = value->IgnoreParenCasts();
    if (const auto* member = dyn_cast<MemberExpr>(value))
        return member->isArrow() ? isa<CXXThisExpr>(member->getBase()->IgnoreParenCasts())
                                 : isWithinThis(member->getBase());
    if (const auto* element = dyn_cast<ArraySubscriptExpr>(value))
        return element->getBase()->IgnoreParenCasts()->getType()->isArrayType() && isWithinThis(element->getBase());
    const auto* unary = dyn_cast<UnaryOperator>(value);
    return isa<CXXThisExpr>(value)
        || (unary && unary->getOpcode() == UO_Deref && isa<CXXThisExpr>(unary->getSubExpr()->IgnoreParenCasts()));
}

/// `isBase` says that an address here only leads to a member or an element.
bool takesOwnAddress(const Stmt* statement, bool isBase, std::set<const FunctionDecl*>& seen);

bool takesOwnAddress(const FunctionDecl* function, std::set<const FunctionDecl*>& seen)
{
    if (!function || !function->hasBody(function) || !isa<CXXMethodDecl>(function) || !seen.insert(function).second)
        return false;
    const auto* constructor = dyn_cast<CXXConstructorDecl>(function);
    const auto bindsMember = [](const CXXCtorInitializer* given) {
        const auto* preset = dyn_cast<CXXDefaultInitExpr>(given->getInit());
        return given->getMember() && given->getMember()->getType()->isReferenceType()
            && isWithinThis(preset ? preset->getExpr() : given->getInit());
    };
    return (constructor && std::ranges::any_of(constructor->inits(), bindsMember))
        || std::ranges::any_of(codeOf(function), [&](const Stmt* part) { return takesOwnAddress(part, false, seen); });
}

bool takesOwnAddress(const Stmt* statement, bool isBase, std::set<const FunctionDecl*>& seen)
{
    const auto* conversion = dyn_cast<CastExpr>(statement);
    const auto* unary = dyn_cast<UnaryOperator>(statement);
    const bool isAddress =
        isa<CXXThisExpr>(statement)
        || (conversion && conversion->getCastKind() == CK_ArrayToPointerDecay && isWithinThis(conversion->getSubExpr()))
        || (unary && unary->getOpcode() == UO_AddrOf && isWithinThis(unary->getSubExpr()));
    if ((isAddress && !isBase) || takesOwnAddress(calleeOf(statement), seen))
        return true;
    const bool leadsOn =
        isa<MemberExpr, ArraySubscriptExpr>(statement) || (isBase && isa<CastExpr, ParenExpr>(statement));
    return std::ranges::any_of(partsOf(statement),
                               [&](const Stmt* part) { return takesOwnAddress(part, leadsOn, seen); });
}

} // namespace

bool mayPointIntoItself(const FunctionDecl* function)
{
    std::set<const FunctionDecl*> seen;
    return takesOwnAddress(function, seen);
}

bool isLoop(const Stmt* statement)
{
    return isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(statement);
}

bool isShortCircuit(const Stmt* statement)
{
    const auto* binary = dyn_cast<BinaryOperator>(statement);
    return isa<ConditionalOperator>(statement) || (binary && binary->isLogicalOp());
}

bool hasEffects(const Stmt* statement)
{
    const auto* binary = dyn_cast<BinaryOperator>(statement);
    const auto* unary = dyn_cast<UnaryOperator>(statement);
    if ((binary && binary->isAssignmentOp()) || (unary && unary->isIncrementDecrementOp()))
        return true;
    if (isa<CallExpr, CXXConstructExpr>(statement)) {
        const FunctionDecl* callee = calleeOf(statement);
        const std::string form = annotationOf(callee);
        const auto isPointer = [](const ParmVarDecl* parameter) { return parameter->getType()->isPointerType(); };
        const bool isPure = callee
                         && ((callee->isTrivial() && isa<CXXConstructorDecl>(callee)) || form == "@make"
                             || (!form.empty() && !form.starts_with('@') && !callee->getReturnType()->isVoidType()
                                 && std::ranges::none_of(callee->parameters(), isPointer)));
        if (!isPure)
            return true;
    }
    return !isa<UnaryExprOrTypeTraitExpr>(statement) && std::ranges::any_of(partsOf(statement), hasEffects);
}

} // namespace kiln::cuda

#include "core/translator/outline.h"

#include "core/model/text.h"

#include <clang/AST/DeclFriend.h>
#include <clang/AST/RecursiveASTVisitor.h>
#include <clang/Basic/SourceManager.h>

namespace kiln::cuda {
namespace {

/// Clang drops a use of a declaration that has an error from the tree. So every word of the code counts as a name,
/// unless the tree shows that it stands for something local.
class NameFinder : public RecursiveASTVisitor<NameFinder>
{
public:
    NameFinder(const Outline& outline, const Decl* keptFunction)
        : m_outline(outline)
        , m_keptFunction(keptFunction)
    {
    }

    bool TraverseDecl(Decl* declaration)
    {
        const FunctionDecl* function = declaration ? functionIn(declaration) : nullptr;
        if (function && function != m_keptFunction && isHostFunction(function)) {
            m_skipped.push_back(function->getSourceRange());
            return true;
        }
        if (function && function != m_keptFunction && function->doesThisDeclarationHaveABody() && function->getBody()
            && !isEvaluated(function)) {
            m_skipped.push_back(function->getBody()->getSourceRange());
            m_bodies.insert(function->getBody());
        }
        return RecursiveASTVisitor::TraverseDecl(declaration);
    }
    bool dataTraverseStmtPre(Stmt* statement) const { return !m_bodies.contains(statement); }

    bool VisitNamedDecl(NamedDecl* declaration)
    {
        m_local.insert(nameOf(declaration));
        return true;
    }
    bool VisitDeclRefExpr(DeclRefExpr* use) { return note(use->getDecl()); }
    bool VisitMemberExpr(MemberExpr* use) { return note(use->getMemberDecl()); }
    bool VisitTypedefTypeLoc(TypedefTypeLoc use) { return note(use.getTypedefNameDecl()); }
    bool VisitTagTypeLoc(TagTypeLoc use) { return note(use.getDecl()); }
    bool VisitTemplateSpecializationType(TemplateSpecializationType* use)
    {
        return note(use->getTemplateName().getAsTemplateDecl());
    }
    bool VisitOverloadExpr(OverloadExpr* use)
    {
        m_names.insert(use->getName().getAsString());
        return true;
    }

    std::set<std::string> namesIn(SourceRange code)
    {
        code = m_outline.rangeOf(code);
        std::string_view previous;
        for (auto word = m_outline.words.lower_bound(code.getBegin());
             word != m_outline.words.end() && word->first <= code.getEnd(); previous = word++->second) {
            const std::string name(word->second);
            const auto holdsWord = [&](SourceRange range) { return m_outline.holds(range, word->first); };
            if (isIdentifier(name) && previous != "." && previous != "->" && previous != "::" && !m_local.contains(name)
                && std::ranges::none_of(m_skipped, holdsWord))
                m_names.insert(name);
        }
        return std::move(m_names);
    }

private:
    bool note(const NamedDecl* named)
    {
        if (named && !named->getDeclContext()->getRedeclContext()->isFileContext())
            m_local.insert(nameOf(named));
        for (; named && !isa<ParmVarDecl>(named); named = dyn_cast<TagDecl>(named->getDeclContext())) {
            if (named->getDeclContext()->getRedeclContext()->isFileContext())
                m_names.insert(nameOf(named));
        }
        return true;
    }

    const Outline& m_outline;
    const Decl* m_keptFunction;
    std::set<std::string> m_names, m_local;
    std::vector<SourceRange> m_skipped;
    std::set<const Stmt*> m_bodies;
};

} // namespace

void Outline::collect(const DeclContext* scope)
{
    for (const Decl* declaration : scope->decls()) {
        if (isa<NamespaceDecl, LinkageSpecDecl>(declaration))
            collect(cast<DeclContext>(declaration));
        else if (!declaration->isImplicit() && declaration->getLocation().isValid())
            (isUsers(declaration->getLocation()) ? declarations : libraryDeclarations).push_back(declaration);
    }
}

bool Outline::isUsers(SourceLocation location) const
{
    return location.isValid() && userFiles.contains(sources().getFileID(sources().getExpansionLoc(location)));
}

SourceRange Outline::rangeOf(SourceRange range) const
{
    return range.isValid() ? sources().getExpansionRange(range).getAsRange() : SourceRange();
}

bool Outline::holds(SourceRange range, SourceLocation position) const
{
    range = rangeOf(range);
    return range.isValid() && range.getBegin() <= position && position <= range.getEnd();
}

std::set<std::string> Outline::namesUsedBy(const Decl* code, bool skipsBodies) const
{
    NameFinder finder(*this, skipsBodies ? nullptr : code);
    finder.TraverseDecl(const_cast<Decl*>(code));
    // The visitor leaves out the inside of a template's instance.
    if (const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(code))
        finder.TraverseDecl(const_cast<CXXRecordDecl*>(instance->getTemplateInstantiationPattern()));
    return finder.namesIn(code->getSourceRange());
}

std::set<std::string> Outline::namesUsedBy(const Stmt* code) const
{
    NameFinder finder(*this, nullptr);
    finder.TraverseStmt(const_cast<Stmt*>(code));
    return finder.namesIn(code->getSourceRange());
}

bool isEvaluated(const FunctionDecl* function)
{
    return function->isConstexpr() || function->getDeclaredReturnType()->getContainedAutoType();
}

bool isHostFunction(const Decl* declaration)
{
    const FunctionDecl* function = functionIn(declaration);
    return function && !function->hasAttr<CUDADeviceAttr>() && !isKernel(function) && !isEvaluated(function);
}

std::vector<const Decl*> membersOf(const Decl* declaration)
{
    if (const auto* pattern = dyn_cast<ClassTemplateDecl>(declaration))
        declaration = pattern->getTemplatedDecl();
    std::vector<const Decl*> members;
    if (const auto* record = dyn_cast<CXXRecordDecl>(declaration)) {
        for (const Decl* member : record->decls()) {
            const auto* befriended = dyn_cast<FriendDecl>(member);
            if (!member->isImplicit())
                members.push_back(befriended && befriended->getFriendDecl() ? befriended->getFriendDecl() : member);
        }
    }
    return members;
}

} // namespace kiln::cuda

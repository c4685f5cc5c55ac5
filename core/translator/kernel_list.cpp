#include "core/translator/kernel_list.h"

#include "core/model/text.h"
#include "core/translator/names.h"

#include <clang/AST/RecursiveASTVisitor.h>
#include <clang/Lex/Lexer.h>

namespace kiln::cuda {
namespace {

constexpr std::string_view wantedPrefix = "kiln_wanted_";

/// The name with its namespaces, except the unnamed ones.
std::string qualifiedName(const NamedDecl* declaration)
{
    const auto* scope = dyn_cast<NamespaceDecl>(declaration->getDeclContext()->getRedeclContext());
    const std::string outer = scope ? qualifiedName(scope) : "";
    return outer + (outer.empty() || nameOf(declaration).empty() ? "" : "::") + nameOf(declaration);
}

/// The template that a declaration is, or of whose class it defines a method. Null for any other.
const TemplateDecl* templateAround(const Decl* declaration)
{
    const auto* method = dyn_cast<CXXMethodDecl>(declaration);
    return method ? method->getParent()->getDescribedClassTemplate() : dyn_cast<TemplateDecl>(declaration);
}

/// What stands in angle brackets after a name, wherever the user's code has that.
std::set<std::string> argumentListsAfter(std::string_view name, std::string_view text)
{
    std::set<std::string> lists;
    for (auto at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
        const std::string_view rest = trimmed(text.substr(at + name.size(), 400));
        const std::string_view line = text.substr(0, at).substr(text.substr(0, at).rfind('\n') + 1);
        if (!rest.starts_with('<') || rest.starts_with("<<") || line.find("//") != std::string_view::npos
            || (!line.empty() && isIdentifier(std::string{'_', line.back()})))
            continue;
        int depth = 0;
        const auto* end = std::ranges::find_if(rest, [&](char c) {
            return (depth += c == '<' ? 1 : c == '>' ? -1 : 0) == 0;
        });
        if (const std::string list(rest.begin(), end);
            end != rest.end() && list.find_first_of(";{}#\"") == std::string::npos)
            lists.insert(list + ">");
    }
    return lists;
}

/// Whether some code does more with a variable than read it.
bool mayChange(const Stmt* code, const VarDecl* variable)
{
    const auto* cast = dyn_cast<ImplicitCastExpr>(code);
    if (cast && (cast->getCastKind() == CK_LValueToRValue || cast->getType().isConstQualified())
        && isa<DeclRefExpr, MemberExpr>(cast->getSubExpr()->IgnoreParens()))
        return false;
    const auto* use = dyn_cast<DeclRefExpr>(code);
    return (use && use->getDecl() == variable)
        || std::ranges::any_of(partsOf(code), [&](const Stmt* part) { return mayChange(part, variable); });
}

/// The extents of a dim3 or a number, through variables that keep their first value. Empty if one is not constant.
Shape extentsOf(const Expr* value, const ASTContext& context)
{
    value = value->IgnoreParenCasts()->IgnoreImplicit();
    Expr::EvalResult known;
    if (!value->isValueDependent() && value->getType()->isIntegralOrEnumerationType()
        && value->EvaluateAsInt(known, context))
        return {known.Val.getInt().getLimitedValue()};
    if (const auto* use = dyn_cast<DeclRefExpr>(value)) {
        const auto* variable = dyn_cast<VarDecl>(use->getDecl());
        const auto* owner = variable ? dyn_cast<FunctionDecl>(variable->getDeclContext()) : nullptr;
        const bool isKept = variable && !isa<ParmVarDecl>(variable) && variable->getInit()
                         && variable->getInit()->getEndLoc() < use->getBeginLoc()
                         && (variable->getType().isConstQualified()
                             || (owner && owner->getBody() && !mayChange(owner->getBody(), variable)));
        return isKept ? extentsOf(variable->getInit(), context) : Shape();
    }
    Shape extents;
    for (const Expr* argument : isa<CXXConstructExpr>(value) ? argumentsOf(value) : std::vector<const Expr*>()) {
        const Shape part = isa<CXXDefaultArgExpr>(argument) ? Shape{1} : extentsOf(argument, context);
        if (part.empty())
            return {};
        extents.insert(extents.end(), part.begin(), part.end());
    }
    return extents;
}

/// Finds where host code names kernels.
class LaunchFinder : public RecursiveASTVisitor<LaunchFinder>
{
public:
    explicit LaunchFinder(const CudaUnit& unit)
        : m_unit(unit)
    {
    }

    static bool shouldVisitTemplateInstantiations() { return true; }

    bool VisitCUDAKernelCallExpr(CUDAKernelCallExpr* launch)
    {
        const FunctionDecl* kernel = launch->getDirectCallee();
        if (!kernel)
            return true;
        // A launch's arguments may settle the template's.
        m_settled.insert(launch->getCallee()->IgnoreParenImpCasts());
        if (const CallExpr* sizes = launch->getConfig();
            sizes && sizes->getNumArgs() > 1 && blocks[kernel->getCanonicalDecl()].empty())
            blocks[kernel->getCanonicalDecl()] = extentsOf(sizes->getArg(1), m_unit.context());
        std::vector<const Stmt*> uses{launch->getCallee()};
        if (const auto* name = dyn_cast<DeclRefExpr>(launch->getCallee()->IgnoreParenImpCasts());
            name && name->getNumTemplateArgs() == 0)
            uses.insert(uses.end(), launch->arg_begin(), launch->arg_end());
        note(kernel, uses);
        return true;
    }

    bool VisitDeclRefExpr(DeclRefExpr* use)
    {
        if (isKernel(use->getDecl()) && !m_settled.contains(use))
            note(cast<FunctionDecl>(use->getDecl()), {use});
        return true;
    }

    std::vector<const FunctionDecl*> instances;
    std::map<const FunctionDecl*, const SourceError*> lost; ///< Clang carries on with an int for an unknown type.
    std::map<const FunctionDecl*, Shape> blocks;
    std::set<const FunctionDecl*> wanted; ///< by the workspace

private:
    void note(const FunctionDecl* kernel, const std::vector<const Stmt*>& uses)
    {
        kernel = kernel->getCanonicalDecl();
        if (!kernel->getPrimaryTemplate() || contains(instances, kernel))
            return;
        for (const Stmt* use : uses) {
            const SourceError* error = m_unit.errors().behind(use);
            if (const auto* name = dyn_cast<DeclRefExpr>(cast<Expr>(use)->IgnoreParenImpCasts());
                name && !error && isa<VarDecl>(name->getDecl()))
                error = m_unit.errors().behind(name->getDecl());
            if (error) {
                lost.emplace(kernel, error);
                return;
            }
        }
        instances.push_back(kernel);
    }

    const CudaUnit& m_unit;
    std::set<const Stmt*> m_settled;
};

const FunctionDecl* kernelNamedIn(const Stmt* code)
{
    if (const auto* use = dyn_cast<DeclRefExpr>(code); use && isKernel(use->getDecl()))
        return cast<FunctionDecl>(use->getDecl());
    for (const Stmt* part : partsOf(code)) {
        if (const FunctionDecl* kernel = kernelNamedIn(part))
            return kernel;
    }
    return nullptr;
}

ListedKernel wantedKernel(const CudaUnit& unit, const KernelInstance& wanted, std::size_t number)
{
    const auto isNamed = [](const std::string& name) {
        return [name](const Decl* other) { return functionIn(other) && nameOf(functionIn(other)) == name; };
    };
    const std::vector<const Decl*>& declarations = unit.outline().declarations;
    const auto pattern = std::ranges::find_if(declarations, isNamed(wanted.templateName()));
    const auto naming = std::ranges::find_if(declarations, isNamed(fmt::format("{}{}", wantedPrefix, number)));
    const SourceError* error = nullptr;
    const FunctionDecl* kernel = nullptr;
    if (naming != declarations.end()) {
        error = unit.errors().behind(*naming);
        kernel = (*naming)->getBody() ? kernelNamedIn((*naming)->getBody()) : nullptr;
        error = error || kernel ? error : unit.errors().within(*naming);
    }
    if (kernel && !error)
        return {wanted.name, kernel->getDefinition() ? kernel->getDefinition() : kernel};
    return {
        wanted.name, nullptr,
        Refusal(*pattern,
                fmt::format("{} is no instance of this template{}", wanted.text,
                            error && !error->message.starts_with("variable 'kernel'") ? ": " + error->message : "."),
                true)};
}

void addInstances(const FunctionTemplateDecl* pattern, const LaunchFinder& finder, const CudaUnit& unit,
                  std::vector<ListedKernel>& kernels)
{
    const std::size_t before = kernels.size();
    const SourceError* error = unit.errors().within(pattern);
    for (const FunctionDecl* instance : pattern->specializations()) {
        const auto lost = finder.lost.find(instance->getCanonicalDecl());
        const TemplateSpecializationKind kind = instance->getTemplateSpecializationKind();
        // A launch in a host template's instance is gone from the tree if that has an error.
        const bool isMade =
            kind == TSK_ExplicitInstantiationDefinition
            || (instance->isUsed() && instance->isDefined() && !finder.wanted.contains(instance->getCanonicalDecl()));
        const bool isNamed =
            contains(finder.instances, instance->getCanonicalDecl()) || (isMade && lost == finder.lost.end());
        if (isNamed && kind != TSK_ExplicitSpecialization)
            kernels.push_back({nameOf(pattern), instance->getDefinition() ? instance->getDefinition() : instance});
        else if (!error && lost != finder.lost.end())
            error = lost->second;
    }
    if (kernels.size() > before || std::ranges::any_of(pattern->specializations(), [](const FunctionDecl* instance) {
            return instance->getTemplateSpecializationKind() == TSK_ExplicitSpecialization;
        }))
        return;
    const std::string advice =
        fmt::format("The template {0} has no instance. Give its arguments in the launch: {0}<…>.", nameOf(pattern));
    kernels.push_back({nameOf(pattern), nullptr, error ? error->refusal() : Refusal(pattern, advice), {}, !error});
}

} // namespace

std::string templateTagOf(const FunctionDecl* function)
{
    const TemplateArgumentList* arguments = function->getTemplateSpecializationArgs();
    std::string tag;
    llvm::raw_string_ostream out(tag);
    for (const TemplateArgument& argument : arguments ? arguments->asArray() : llvm::ArrayRef<TemplateArgument>()) {
        if (argument.getKind() == TemplateArgument::Integral)
            out << argument.getAsIntegral();
        else if (argument.getKind() == TemplateArgument::Type && argument.getAsType()->isRecordType())
            out << nameOf(argument.getAsType()->getAsRecordDecl());
        else
            argument.print(function->getASTContext().getPrintingPolicy(), out, false);
        out << ' ';
    }
    return identifierFrom(tag).empty() ? "" : "_" + identifierFrom(tag).substr(0, 60);
}

std::string instantiationsFor(const CudaUnit& unit, const ProgramSource& program)
{
    const auto listsAfter = [&](const NamedDecl* pattern) {
        std::set<std::string> lists;
        for (const SourceFile& file : program.files)
            lists.merge(argumentListsAfter(nameOf(pattern), file.text));
        return lists.empty() ? std::set<std::string>{"<>"} : lists;
    };
    const std::vector<const Decl*>& declarations = unit.outline().declarations;
    std::string text;
    std::set<std::string> seen;
    for (int number = 0; const Decl* declaration : declarations) {
        const auto* pattern = dyn_cast<FunctionTemplateDecl>(declaration);
        if (!pattern || !isKernel(pattern) || !seen.insert(qualifiedName(pattern)).second)
            continue;
        const auto naming = [&](std::string_view list) {
            return fmt::format("() {{ auto kernel = &{}{}; }}\n", qualifiedName(pattern), list);
        };
        for (const std::string& list : listsAfter(pattern))
            text += fmt::format("void kiln_instance_{}{}", ++number, naming(list));
        // A host template's launches are copied into a template of their own, which gets that one's arguments.
        for (const Decl* host : declarations) {
            const TemplateDecl* outer = isKernel(host) ? nullptr : templateAround(host);
            const auto range = CharSourceRange::getTokenRange(unit.outline().rangeOf(host->getSourceRange()));
            const std::string_view code =
                outer ? Lexer::getSourceText(range, unit.outline().sources(), unit.context().getLangOpts()) : "";
            for (const std::string& list : argumentListsAfter(nameOf(pattern), code)) {
                llvm::raw_string_ostream out(text);
                (host->isTemplateDecl() || cast<FunctionDecl>(host)->getNumTemplateParameterLists() == 0
                     ? outer->getTemplateParameters()
                     : cast<FunctionDecl>(host)->getTemplateParameterList(0))
                    ->print(out, unit.context());
                const int copy = ++number;
                text += fmt::format("void kiln_instance_{}{}", copy, naming(list));
                for (const std::string& given : listsAfter(outer))
                    text += fmt::format("void kiln_instance_{}() {{ kiln_instance_{}{}(); }}\n", ++number, copy, given);
            }
        }
        for (std::size_t i = 0; i < program.instances.size(); ++i) {
            if (const KernelInstance& wanted = program.instances[i];
                wanted.templateName() == nameOf(pattern) && seen.insert(wanted.name).second)
                text += fmt::format("void {}{}{}", wantedPrefix, i, naming(wanted.text.substr(wanted.text.find('<'))));
        }
    }
    return text;
}

std::vector<ListedKernel> listKernels(const CudaUnit& unit, const ProgramSource& program)
{
    LaunchFinder finder(unit);
    for (const Decl* declaration : unit.outline().declarations) {
        if (const FunctionDecl* function = functionIn(declaration);
            !function || !nameOf(function).starts_with(wantedPrefix))
            finder.TraverseDecl(const_cast<Decl*>(declaration));
        else if (const FunctionDecl* kernel = function->getBody() ? kernelNamedIn(function->getBody()) : nullptr)
            finder.wanted.insert(kernel->getCanonicalDecl());
    }
    std::vector<ListedKernel> kernels;
    std::set<std::string> templates;
    for (const Decl* declaration : unit.outline().declarations) {
        const FunctionDecl* function = functionIn(declaration);
        if (!isKernel(declaration) || !(function->isThisDeclarationADefinition() || declaration->isInvalidDecl()))
            continue;
        if (const auto* pattern = dyn_cast<FunctionTemplateDecl>(declaration)) {
            templates.insert(nameOf(pattern));
            addInstances(pattern, finder, unit, kernels);
        } else {
            kernels.push_back({nameOf(function), function});
        }
    }
    const std::vector<std::string> plainNames = namesOf(kernels);
    std::set<std::string> taken;
    for (ListedKernel& kernel : kernels) {
        const std::string plain = kernel.name;
        if (kernel.function && std::ranges::count(plainNames, plain) > 1)
            kernel.name += templateTagOf(kernel.function);
        for (int number = 2; !taken.insert(kernel.name).second; ++number)
            kernel.name = fmt::format("{}_{}", plain, number);
        const Shape block = kernel.function ? finder.blocks[kernel.function->getCanonicalDecl()] : Shape();
        if (std::ranges::all_of(block, [](std::uint64_t extent) { return extent - 1 < largestBlock; })
            && elementCount(block) <= largestBlock)
            kernel.block = block;
    }
    for (std::size_t i = 0; i < program.instances.size(); ++i) {
        if (const std::string name = program.instances[i].templateName(); templates.contains(name)) {
            std::erase_if(kernels,
                          [&](const ListedKernel& kernel) { return kernel.isOptional && kernel.name == name; });
            kernels.push_back(wantedKernel(unit, program.instances[i], i));
        }
    }
    return kernels;
}

} // namespace kiln::cuda

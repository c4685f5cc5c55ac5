#include "core/language/cuda/parsing.h"

#include "core/language/cuda_headers.h"
#include "core/model/text.h"

namespace kiln::cuda {
namespace {

std::string qualifiedName(CXCursor declaration)
{
    const CXCursor scope = clang_getCursorSemanticParent(declaration);
    const bool isNamed = scope.kind == CXCursor_Namespace && !nameOf(scope).empty();
    return (isNamed ? qualifiedName(scope) + "::" : "") + nameOf(declaration);
}

bool launchesKernel(CXCursor function)
{
    bool found = false;
    forEachDescendant(function, [&](CXCursor part) {
        for (unsigned i = 0; i < clang_getNumOverloadedDecls(part); ++i)
            found = found || isKernelFunction(clang_getOverloadedDecl(part, i));
    });
    return found;
}

/// A source may have its own uint64_t, where nvcc would not have included <stdint.h>.
bool redefinesType(CXTranslationUnit unit)
{
    const CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); ++i) {
        if (take(clang_getDiagnosticSpelling(clang_getDiagnosticInSet(all, i))).starts_with("typedef redefinition"))
            return true;
    }
    return false;
}

/// What stands in angle brackets after a name, wherever a text has that.
std::vector<std::string> argumentListsAfter(std::string_view name, std::string_view text)
{
    std::vector<std::string> lists;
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
            lists.push_back(list + ">");
    }
    return lists;
}

} // namespace

CudaUnit::CudaUnit(const ProgramSource& program)
    : m_program(program)
    , m_arguments(clangArguments(program))
{
    read({});
    if (redefinesType(m_unit.get())) {
        m_arguments.emplace_back("-DKILN_ONLY_NVCC_HEADERS");
        read({});
    }
    if (const std::string more = instantiations(); !more.empty())
        read(more);
    m_errors.emplace(m_unit.get(), m_outline);
    const std::vector<CXCursor> instances = findInstances();
    for (const CXCursor cursor : declarations()) {
        if (!isKernelFunction(cursor) || !(clang_isCursorDefinition(cursor) || clang_isInvalidDeclaration(cursor)))
            continue;
        if (cursor.kind == CXCursor_FunctionDecl)
            m_kernels.push_back(cursor);
        std::ranges::copy_if(instances, std::back_inserter(m_kernels), [&](CXCursor instance) {
            return cursor.kind == CXCursor_FunctionTemplate
                && clang_equalLocations(clang_getCursorLocation(instance), clang_getCursorLocation(cursor));
        });
    }
}

void CudaUnit::read(const std::string& more)
{
    // assert.h comes again after the defines, since NDEBUG may be among them.
    const std::string main =
        includeLines({preludeFile}) + "#include <assert.h>\n" + includeLines(m_program.sources) + more;
    m_unit = parse(m_index.get(), mainFile, m_arguments, unsavedFiles(m_program, main),
                   CXTranslationUnit_DetailedPreprocessingRecord);
    m_outline = {};
    std::set<CXFile> userFiles{clang_getFile(m_unit.get(), mainFile), clang_getFile(m_unit.get(), preludeFile)};
    for (const std::string& path : includedFilesOf(m_unit.get(), m_program)) {
        if (CXFile file = clang_getFile(m_unit.get(), path.c_str()); userFiles.insert(file).second)
            m_outline.files.push_back(pathOf(file));
    }
    collect(clang_getTranslationUnitCursor(m_unit.get()), userFiles);
}

void CudaUnit::collect(CXCursor scope, const std::set<CXFile>& userFiles)
{
    for (const CXCursor cursor : childrenOf(scope)) {
        if (isScope(cursor))
            collect(cursor, userFiles);
        else if (cursor.kind == CXCursor_MacroDefinition)
            m_outline.macros.push_back(cursor);
        else if (clang_isDeclaration(cursor.kind))
            (userFiles.contains(expansionOf(clang_getCursorLocation(cursor)).file) ? m_outline.declarations
                                                                                   : m_outline.libraryDeclarations)
                .push_back(cursor);
    }
}

std::vector<CXCursor> CudaUnit::findInstances()
{
    std::vector<CXCursor> instances;
    const auto take = [&](CXCursor use, CXCursor context) {
        const CXCursor kernel = clang_getCursorDefinition(use);
        if (kernel.kind != CXCursor_FunctionDecl || !isKernelFunction(kernel)
            || clang_Cursor_getNumTemplateArguments(kernel) <= 0
            || std::ranges::any_of(instances, std::bind_front(CursorIdentity(), kernel)))
            return;
        // clang carries on with an int for a type that it does not know.
        if (const SourceError* error = m_errors->behind(context))
            m_lostInstances.emplace(nameOf(kernel), *error);
        else if (mentionsHalf(clang::take(clang_getCursorDisplayName(kernel))))
            m_lostInstances.emplace(nameOf(kernel), SourceError{placeOf(kernel), halfRefusal(halfInstance)});
        else
            instances.push_back(kernel);
    };
    std::vector<CXCursor> hosts;
    std::ranges::copy_if(declarations(), std::back_inserter(hosts), [](CXCursor cursor) {
        return (cursor.kind == CXCursor_FunctionDecl && !isKernelFunction(cursor)) || cursor.kind == CXCursor_CXXMethod
            || cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl;
    });
    ByCursor<bool> followed;
    for (std::size_t i = 0; i < hosts.size(); ++i) {
        forEachDescendant(hosts[i], [&](CXCursor parent) {
            // A host template's instance is no declaration of the source's, but may hold launches.
            const bool isUse = parent.kind == CXCursor_DeclRefExpr || parent.kind == CXCursor_MemberRefExpr;
            if (const CXCursor callee = isUse ? clang_getCursorDefinition(parent) : clang_getNullCursor();
                (callee.kind == CXCursor_FunctionDecl || callee.kind == CXCursor_CXXMethod) && !isInLibrary(callee)
                && !clang_Cursor_isNull(clang_getSpecializedCursorTemplate(callee))
                && !hasChild(callee, CXCursor_CUDADeviceAttr) && !isKernelFunction(callee)
                && followed.emplace(callee, true).second)
                hosts.push_back(callee);
            // A launch's arguments may settle the template's.
            for (const CXCursor child :
                 clang_isExpression(parent.kind) ? childrenOf(parent) : std::vector<CXCursor>()) {
                const CXCursor use = unwrapped(child);
                if (use.kind == CXCursor_DeclRefExpr && parent.kind != CXCursor_UnexposedExpr)
                    take(use, parent);
            }
        });
    }
    return instances;
}

// libclang does not show explicit instantiations, and drops a launch whose host code has an error. So whatever looks
// like an instance of a kernel template, or of a template that launches one, is named once more, and clang decides
// whether it is one.
std::string CudaUnit::instantiations() const
{
    std::string text;
    for (int number = 0; const CXCursor cursor : declarations()) {
        if (cursor.kind != CXCursor_FunctionTemplate || !(isKernelFunction(cursor) || launchesKernel(cursor)))
            continue;
        std::vector<std::string> lists;
        for (const SourceFile& file : m_program.files)
            std::ranges::move(argumentListsAfter(nameOf(cursor), file.text), std::back_inserter(lists));
        for (const std::string& list : lists.empty() ? std::vector<std::string>{"<>"} : lists)
            text += fmt::format("void kiln_instance_{}() {{ auto kernel = &{}{}; }}\n", ++number, qualifiedName(cursor),
                                list);
    }
    return text;
}

void CudaUnit::requireSound(CXCursor declaration) const
{
    if (isInPrelude(declaration))
        return;
    const SourceError* own = m_errors->within(declaration);
    if (const SourceError* error = own ? own : m_errors->behind(declaration))
        throw Refusal(error->place, error->message);
    if (clang_isInvalidDeclaration(declaration))
        refuseAt(declaration, "{} depends on a declaration that has an error.", nameOf(declaration));
}

std::vector<Diagnostic> CudaUnit::remarks() const
{
    std::vector<Diagnostic> remarks;
    const auto add = [&](Severity severity, const SourceError& error) {
        const Diagnostic remark{severity, error.place.file, error.place.line, error.place.column, error.message};
        if (!contains(remarks, remark))
            remarks.push_back(remark);
    };
    for (const SourceError& error : m_errors->fatal())
        add(Severity::Error, error);
    for (const SourceError& error : m_errors->inHalfInstances())
        add(Severity::Warning, error);
    for (const CXCursor cursor : declarations()) {
        const auto isItsInstance = [&](CXCursor kernel) { return nameOf(kernel) == nameOf(cursor); };
        const SourceError* error = isFunction(cursor) ? m_errors->within(cursor) : nullptr;
        const Severity severity = m_kernels.empty() ? Severity::Error : Severity::Warning;
        const auto lost = isKernelFunction(cursor) ? m_lostInstances.find(nameOf(cursor)) : m_lostInstances.end();
        if (lost != m_lostInstances.end())
            add(severity, lost->second);
        if (isKernelFunction(cursor) && std::ranges::none_of(m_kernels, isItsInstance)) {
            if (error)
                add(Severity::Error, *error);
            else if (cursor.kind == CXCursor_FunctionTemplate && lost == m_lostInstances.end())
                add(severity,
                    {placeOf(cursor),
                     fmt::format(
                         "The template {0} has no instance. Add a line such as: template __global__ void {0}<…>(…);",
                         nameOf(cursor))});
        } else if (error && hasChild(cursor, CXCursor_CUDADeviceAttr)) {
            add(Severity::Warning, *error); // an error too, if a kernel calls it
        }
    }
    return remarks;
}

} // namespace kiln::cuda

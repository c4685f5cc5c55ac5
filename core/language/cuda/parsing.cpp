#include "core/language/cuda/parsing.h"

#include "core/model/text.h"

namespace kiln::cuda {
namespace {

bool isFunction(CXCursor cursor)
{
    return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_FunctionTemplate;
}

bool isGlobal(CXCursor cursor)
{
    return isFunction(cursor) && hasChild(cursor, CXCursor_CUDAGlobalAttr);
}

/// clang only says that such a name is unknown.
std::string explained(const std::string& message)
{
    constexpr std::array<std::pair<std::string_view, std::string_view>, 7> features{{
        {"__shfl __ballot __any __all __syncwarp __activemask __match_ __reduce_ warpSize", "warps"},
        {"tex1D tex2D tex3D texCube texture surf1D surf2D surf3D cudaTextureObject cudaSurfaceObject",
         "textures or surfaces like CUDA's"},
        {"__half half __nv_ __float2half nv_bfloat", "16-bit floats here"},
        {"__threadfence", "way to order the work of different groups"},
        {"cooperative_groups cg thread_block", "cooperative groups; for a block's sync, write __syncthreads()"},
        {"__fadd_r __fsub_r __fmul_r __dadd_r __dsub_r __dmul_r", "way to fix the rounding of one operation"},
        {"malloc free clock curand wmma nvcuda thrust cub", "such library"},
    }};
    const std::size_t open = message.find('\'');
    const bool isUnknown = message.starts_with("use of undeclared identifier")
                        || message.starts_with("unknown type name") || message.starts_with("no template named");
    if (!isUnknown || open == std::string::npos)
        return message;
    const std::string name = message.substr(open + 1, message.find('\'', open + 1) - open - 1);
    for (const auto& [starts, feature] : features) {
        const auto fits = [&](const std::string& start) {
            return start.size() < 5 ? name == start : name.starts_with(start);
        };
        if (std::ranges::any_of(split(starts, ' '), fits))
            return fmt::format("{} is not translated: OpenCL C 1.2 has no {}.", name, feature);
    }
    return message;
}

std::string qualifiedName(CXCursor declaration)
{
    const CXCursor scope = clang_getCursorSemanticParent(declaration);
    const bool isNamed = scope.kind == CXCursor_Namespace && !nameOf(scope).empty();
    return (isNamed ? qualifiedName(scope) + "::" : "") + nameOf(declaration);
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
{
    read({});
    if (const std::string more = instantiations(); !more.empty())
        read(more);
    std::vector<CXCursor> instances;
    const auto takeInstance = [&](CXCursor use) {
        const CXCursor kernel =
            use.kind == CXCursor_DeclRefExpr ? clang_getCursorDefinition(use) : clang_getNullCursor();
        if (kernel.kind == CXCursor_FunctionDecl && isGlobal(kernel)
            && std::ranges::none_of(instances, std::bind_front(CursorIdentity(), kernel)))
            instances.push_back(kernel);
    };
    for (const CXCursor cursor : m_declarations) {
        if (cursor.kind == CXCursor_FunctionDecl && !isGlobal(cursor))
            forEachDescendant(cursor, takeInstance);
    }
    for (const CXCursor cursor : m_declarations) {
        if (!isGlobal(cursor) || !(clang_isCursorDefinition(cursor) || clang_isInvalidDeclaration(cursor)))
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
    const std::string main = includeLines({preludeFile}) + includeLines(m_program.sources) + more;
    m_unit = parse(m_index.get(), mainFile, argumentsFor(m_program, {}), unsavedFiles(m_program, main));
    m_problems.clear();
    m_declarations.clear();
    const CXDiagnosticSet all = clang_getDiagnosticSetFromTU(m_unit.get());
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); ++i) {
        const CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        const bool isAsked = take(clang_getDiagnosticCategoryText(diagnostic)) == "User-Defined Issue";
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            m_problems.push_back(
                {clang::placeOf(clang_getDiagnosticLocation(diagnostic)),
                 (isAsked ? "#error " : "") + explained(take(clang_getDiagnosticSpelling(diagnostic)))});
    }
    collect(clang_getTranslationUnitCursor(m_unit.get()));
}

void CudaUnit::collect(CXCursor scope)
{
    for (const CXCursor cursor : childrenOf(scope)) {
        if (cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec
            || cursor.kind == CXCursor_UnexposedDecl)
            collect(cursor);
        else if (clang_isDeclaration(cursor.kind) && !isInPrelude(cursor))
            m_declarations.push_back(cursor);
    }
}

// libclang does not show explicit instantiations, and drops a launch whose host code has an error. So whatever looks
// like an instance of a kernel template is named once more, and clang decides whether it is one.
std::string CudaUnit::instantiations() const
{
    std::string text;
    for (int number = 0; const CXCursor cursor : m_declarations) {
        if (cursor.kind != CXCursor_FunctionTemplate || !isGlobal(cursor))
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

const CudaUnit::Problem* CudaUnit::problemIn(CXCursor declaration) const
{
    const CXSourceRange extent = clang_getCursorExtent(declaration);
    const Place start = clang::placeOf(clang_getRangeStart(extent)), end = clang::placeOf(clang_getRangeEnd(extent));
    const auto found = std::ranges::find_if(m_problems, [&](const Problem& problem) {
        const std::pair at(problem.place.line, problem.place.column);
        return problem.place.file == start.file && std::pair(start.line, start.column) <= at
            && (end.file != start.file || at <= std::pair(end.line, end.column));
    });
    return found == m_problems.end() ? nullptr : &*found;
}

void CudaUnit::requireSound(CXCursor declaration) const
{
    if (m_problems.empty() || isInPrelude(declaration))
        return;
    const auto require = [&](CXCursor cursor) {
        if (const Problem* problem = problemIn(cursor))
            throw Refusal(problem->place, problem->message);
        if (clang_isInvalidDeclaration(cursor))
            refuseAt(cursor, "{} depends on a declaration that has an error.", nameOf(cursor));
    };
    require(declaration);
    // clang carries on with an int for a type that it does not know, and without an overload that it could not read.
    forEachDescendant(declaration, [&](CXCursor part) {
        const CXCursor named = part.kind == CXCursor_TypeRef ? clang_getCursorReferenced(part) : clang_getNullCursor();
        if (named.kind == CXCursor_TypedefDecl || named.kind == CXCursor_TypeAliasDecl
            || named.kind == CXCursor_EnumDecl)
            clang_equalCursors(named, declaration) ? void() : requireSound(named);
    });
    for (const CXCursor other : m_declarations) {
        if (clang_isInvalidDeclaration(other) && isFunction(other) && hasChild(other, CXCursor_CUDADeviceAttr)
            && nameOf(other) == nameOf(declaration))
            require(other);
    }
}

std::vector<Diagnostic> CudaUnit::remarks() const
{
    std::vector<Diagnostic> remarks;
    const auto add = [&](Severity severity, const Place& place, const std::string& message) {
        remarks.push_back({severity, place.file, place.line, place.column, message});
    };
    for (const auto& [place, message] : m_problems) {
        const SourceFile* file = m_program.file(place.file);
        std::string_view line = file ? std::string_view(file->text).substr(startOfLine(file->text, place.line)) : "";
        line = line.substr(0, line.find('\n'));
        const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
        if (message.ends_with("file not found")) {
            if (has("\"") && !has("cuda") && !has("device_launch_parameters"))
                add(Severity::Warning, place, message + ", and Kiln goes on without it");
        } else if (message.starts_with("#error") || (has("__global__") && !has("template __global__"))
                   || place.file == cudaPreludeFile || place.file == preludeFile
                   || message.starts_with("unterminated")) {
            add(Severity::Error, place, message);
        }
    }
    for (const CXCursor cursor : m_declarations) {
        const auto isItsInstance = [&](CXCursor kernel) { return nameOf(kernel) == nameOf(cursor); };
        const Problem* problem = isFunction(cursor) ? problemIn(cursor) : nullptr;
        if (isGlobal(cursor) && std::ranges::none_of(m_kernels, isItsInstance)) {
            if (problem)
                add(Severity::Error, problem->place, problem->message);
            else if (cursor.kind == CXCursor_FunctionTemplate)
                add(m_kernels.empty() ? Severity::Error : Severity::Warning, placeOf(cursor),
                    fmt::format(
                        "The template {0} has no instance. Add a line such as: template __global__ void {0}<…>(…);",
                        nameOf(cursor)));
        } else if (problem && hasChild(cursor, CXCursor_CUDADeviceAttr)) {
            add(Severity::Warning, problem->place, problem->message); // an error too, if a kernel calls it
        }
    }
    return remarks;
}

} // namespace kiln::cuda

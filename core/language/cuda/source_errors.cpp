#include "core/language/cuda/source_errors.h"

#include "core/language/cuda/skipped_code.h"
#include "core/language/cuda_headers.h"
#include "core/language/translation_unit.h"
#include "core/model/text.h"

namespace kiln::cuda {
namespace {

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
    constexpr std::array unknowns{
        "use of undeclared identifier", "unknown type name",    "no template named", "no member named", "no type named",
        "no matching function",         "reference to __host__"};
    const bool isUnknown = std::ranges::any_of(unknowns, [&](const char* start) { return message.starts_with(start); });
    if (mentionsHalf(message))
        return halfRefusal(message.find("__half") == std::string::npos ? "__nv_bfloat16" : "__half");
    const std::vector<std::string> parts = split(" " + message, '\'');
    for (std::size_t i = 1; isUnknown && i < parts.size(); i += 2) {
        const std::string& name = parts[i];
        const auto fits = [&](const std::string& start) {
            return start.size() < 5 ? name == start : name.starts_with(start);
        };
        for (const auto& [starts, feature] : features) {
            if (std::ranges::any_of(split(starts, ' '), fits))
                return fmt::format("{} is not translated: OpenCL C 1.2 has no {}.", name, feature);
        }
    }
    return message;
}

std::string missingHeaderMessage(std::string_view header, bool isWantedByUser)
{
    if (!isWantedByUser)
        return fmt::format("The standard header {} was not found. Kiln reads CUDA with this machine's C++ headers: "
                           "install g++.",
                           header);
    return fmt::format("{} was not found, and what it defines could change the kernels. Add its folder with -I or "
                       "\"include\", or remove the #include.",
                       header);
}

/// The compiler may have to read this function's body to know a type or a constant elsewhere.
bool isEvaluated(CXCursor function)
{
    const std::vector<std::string> words = split(declarationOf(function), ' ');
    return contains(words, "constexpr") || contains(words, "auto") || contains(words, "decltype(auto)")
        || clang_getCursorResultType(function).kind == CXType_Auto;
}

bool isHostFunction(CXCursor declaration)
{
    return isFunction(declaration) && !hasChild(declaration, CXCursor_CUDADeviceAttr) && !isKernelFunction(declaration)
        && !isEvaluated(declaration);
}

bool isInBody(CXCursor declaration, const Position& position)
{
    const std::vector<CXCursor> parts = isFunction(declaration) ? childrenOf(declaration) : std::vector<CXCursor>();
    // All parts of a function that a macro made have one place.
    return !parts.empty() && parts.back().kind == CXCursor_CompoundStmt && spanOf(parts.back()).holds(position)
        && spanOf(parts.back()).begin > spanOf(declaration).begin && !isEvaluated(declaration);
}

/// The name of the declaration at namespace scope that holds this one; empty for what is local to a function.
std::string outermostName(CXCursor declaration)
{
    for (;;) {
        const CXCursor parent = clang_getCursorSemanticParent(declaration);
        if (declaration.kind == CXCursor_ParmDecl || declaration.kind == CXCursor_Namespace || isFunction(parent))
            return {};
        if (!clang_isDeclaration(parent.kind) || isScope(parent))
            return nameOf(declaration);
        declaration = parent;
    }
}

} // namespace

SourceErrors::SourceErrors(CXTranslationUnit unit, const Outline& outline)
{
    const CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); ++i)
        add(clang_getDiagnosticInSet(all, i), outline);
    if (m_inDeclarations.empty())
        return;
    for (const CXCursor declaration : outline.declarations) {
        if (!isHostFunction(declaration))
            m_declarations.emplace(nameOf(declaration), declaration);
    }
    for (const SkippedCode& skipped : findSkippedCode(unit, outline)) {
        const SourceError* cause = &m_inDeclarations.front();
        for (const SourceError& error : m_inDeclarations) {
            // One mistake in a declaration's head gives several errors, of which the first says most.
            const bool isEcho = error.place.file == cause->place.file && error.place.line <= cause->place.line + 3;
            if (error.position.file == skipped.span.file && error.position.offset <= skipped.span.end && !isEcho)
                cause = &error;
        }
        if (skipped.mayHoldKernel)
            m_fatal.push_back(*cause);
        for (const std::string& name : skipped.names)
            m_byName.emplace(name, *cause);
    }
}

void SourceErrors::add(CXDiagnostic diagnostic, const Outline& outline)
{
    // In a function, such a shift is translated. In a constant, clang works it out otherwise than CUDA does.
    const bool isShift = take(clang_getDiagnosticOption(diagnostic, nullptr)).starts_with("-Wshift");
    if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error && !isShift)
        return;
    const std::string text = take(clang_getDiagnosticSpelling(diagnostic));
    const CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
    SourceError error{clang::placeOf(location), explained(text), expansionOf(location)};
    const CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(notes); ++i) {
        const CXDiagnostic note = clang_getDiagnosticInSet(notes, i);
        // The instance for such a type is refused, and the template's other instances are not at fault.
        if (const std::string said = take(clang_getDiagnosticSpelling(note));
            said.starts_with("in instantiation of function") && mentionsHalf(said))
            return m_inHalfInstances.push_back({error.place, halfRefusal(halfInstance)});
        if (const Place place = clang::placeOf(clang_getDiagnosticLocation(note));
            !contains(outline.files, error.place.file) && contains(outline.files, place.file))
            error.place = place;
    }

    const std::string category = take(clang_getDiagnosticCategoryText(diagnostic));
    if (const std::size_t end = text.find("' file not found"); end != std::string::npos) {
        const std::string header = text.substr(1, end - 1);
        error.message = missingHeaderMessage(header, error.place.file != cudaPreludeFile);
        if (!mayBeMissing(header))
            m_fatal.push_back(error);
        return;
    }
    if (category == "User-Defined Issue")
        error.message = "#error " + text;
    // A body with a brace too few takes in the functions after it.
    if (category == "User-Defined Issue" || category.starts_with("Lexical") || text.starts_with("expected '}'")
        || text.starts_with("function definition is not allowed") || error.place.file == cudaPreludeFile
        || error.place.file == preludeFile)
        return m_fatal.push_back(error);

    std::vector<CXCursor> owners;
    const bool isUsers = error.position.file && contains(outline.files, pathOf(error.position.file));
    std::ranges::copy_if(isUsers ? outline.declarations : outline.libraryDeclarations, std::back_inserter(owners),
                         [&](CXCursor declaration) { return spanOf(declaration).holds(error.position); });
    const bool isLocal = owners.size() == 1 && isInBody(owners.front(), error.position);
    if (!isLocal)
        blameNames(error, owners);
    if (!isLocal || !isShift)
        m_others.push_back(error);
}

void SourceErrors::blameNames(const SourceError& error, const std::vector<CXCursor>& owners)
{
    m_inDeclarations.push_back(error);
    for (const CXCursor owner : owners) {
        if (!isHostFunction(owner))
            m_byName.emplace(nameOf(owner), error);
    }
}

const SourceError* SourceErrors::within(CXCursor declaration) const
{
    const auto found =
        std::ranges::find_if(m_others, std::bind_front(&FileSpan::holds, spanOf(declaration)), &SourceError::position);
    return found == m_others.end() ? nullptr : &*found;
}

const SourceError* SourceErrors::behind(CXCursor code) const
{
    std::set<std::string> seen{""};
    return m_byName.empty() ? nullptr : search(code, seen);
}

const SourceError* SourceErrors::search(CXCursor code, std::set<std::string>& seen) const
{
    std::vector<std::string> names;
    std::vector<CXCursor> further;
    const auto note = [&](CXCursor use) {
        const bool isUse =
            clang_isReference(use.kind) || use.kind == CXCursor_DeclRefExpr || use.kind == CXCursor_MemberRefExpr;
        const CXCursor named = isUse ? clang_getCursorReferenced(use) : clang_getNullCursor();
        const std::string name = clang_isDeclaration(named.kind)          ? outermostName(named)
                               : named.kind == CXCursor_OverloadedDeclRef ? nameOf(named)
                                                                          : "";
        if (seen.insert(name).second)
            names.push_back(name);
        if (clang_isDeclaration(named.kind) && name.empty() && named.kind != CXCursor_Namespace
            && seen.insert(fmt::to_string(fmt::ptr(named.data[0]))).second)
            further.push_back(named);
    };
    note(code);
    forEachDescendant(code, note);
    for (const std::string& name : names) {
        if (const auto found = m_byName.find(name); found != m_byName.end())
            return &found->second;
        for (auto [entry, end] = m_declarations.equal_range(name); entry != end; ++entry) {
            const CXCursor declaration = entry->second;
            // A body is looked at if its function comes to be translated.
            const bool skipsBody = isFunction(declaration) && !isEvaluated(declaration);
            std::ranges::copy_if(childrenOf(declaration), std::back_inserter(further),
                                 [&](CXCursor part) { return !skipsBody || part.kind != CXCursor_CompoundStmt; });
        }
    }
    for (const CXCursor part : further) {
        const SourceError* own = clang_isInvalidDeclaration(part) ? within(part) : nullptr;
        if (const SourceError* error = own ? own : search(part, seen))
            return error;
    }
    return nullptr;
}

} // namespace kiln::cuda

#include "core/translator/source_errors.h"

#include "core/model/clang_arguments.h"
#include "core/model/text.h"
#include "core/toolkit/headers.h"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>

namespace kiln::cuda {
namespace {

/// Says which part of CUDA is missing, where Clang only says that a name is unknown.
std::optional<std::string> lackBehind(const std::string& message)
{
    constexpr std::array<std::pair<std::string_view, std::string_view>, 8> lacks{{
        {"texture surface", "Write a cudaTextureObject_t or a cudaSurfaceObject_t as a parameter of the kernel."},
        {"texCube surfCube tex1DLod tex2DLod tex3DLod tex1DGrad tex2DGrad tex3DGrad tex2Dgather",
         "OpenCL C 1.2 has no cube maps, mipmaps or gathers."},
        {"__shfl __ballot __any __all", "Write the form that ends in _sync."},
        {"malloc free", "OpenCL kernels have no heap."},
        {"wmma nvcuda fragment", "OpenCL has no tensor cores."},
        {"curand thrust cub cuda", "Kiln has no such library for device code."},
        {"cg cooperative_groups", "Kiln has blocks, tiles of up to 32 threads and coalesced groups."},
        {"__ cuda cublas cufft erfcx cyl_bessel j0 j0f j1 j1f jn jnf y0 y0f y1 y1f yn ynf normf rnorm", ""},
    }};
    constexpr std::array unknowns{
        "use of undeclared identifier", "unknown type name",    "no template named", "no member named", "no type named",
        "no matching function",         "reference to __host__"};
    if (const std::size_t text = message.find("is not translated"); text != std::string::npos) // a static_assert
        return message.substr(message.rfind(": ", text) + 2) + ".";
    const bool isUnknown = std::ranges::any_of(unknowns, [&](const char* start) { return message.starts_with(start); });
    const std::vector<std::string> parts = split(" " + message, '\'');
    for (std::size_t i = 1; isUnknown && i < parts.size(); i += 2) {
        const auto fits = [&](const std::string& start) {
            return start.size() < 5 && start != "__" ? parts[i] == start || parts[i].starts_with(start + "::")
                                                     : parts[i].starts_with(start);
        };
        for (const auto& [starts, advice] : lacks) {
            if (std::ranges::any_of(split(starts, ' '), fits))
                return std::string(trimmed(fmt::format("{} is not translated to OpenCL. {}",
                                                       message.starts_with("no m") ? parts[1] : parts[i], advice)));
        }
    }
    return {};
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

/// Whether an error there concerns only a function that is, or is a member of, this declaration.
bool staysInFunction(const Outline& outline, const Decl* declaration, SourceLocation position)
{
    for (const Decl* member : membersOf(declaration)) {
        if (outline.holds(member->getSourceRange(), position))
            return isHostFunction(member) || staysInFunction(outline, member, position);
    }
    const FunctionDecl* function = functionIn(declaration);
    const Stmt* body = function && function->doesThisDeclarationHaveABody() ? function->getBody() : nullptr;
    // All parts of a function that a macro made have one place.
    return body && !isEvaluated(function) && outline.holds(body->getSourceRange(), position)
        && outline.rangeOf(declaration->getSourceRange()).getBegin()
               < outline.rangeOf(body->getSourceRange()).getBegin();
}

} // namespace

SourceErrors::SourceErrors(const Outline& outline, const std::vector<ClangError>& errors)
    : m_outline(outline)
{
    for (const ClangError& error : errors)
        add(error);
    if (m_inDeclarations.empty())
        return;
    for (const Decl* declaration : outline.declarations) {
        if (const auto* named = dyn_cast<NamedDecl>(declaration); named && !isHostFunction(named))
            m_declarations.emplace(nameOf(named), named);
    }
    const SourceManager& sources = outline.sources();
    for (const SkippedCode& skipped : findSkippedCode(outline)) {
        const SourceError* cause = &m_inDeclarations.front();
        for (const SourceError& error : m_inDeclarations) {
            // One mistake in a declaration's head gives several errors, of which the first says most.
            const bool isEcho =
                sources.isWrittenInSameFile(error.place, cause->place)
                && sources.getExpansionLineNumber(error.place) <= sources.getExpansionLineNumber(cause->place) + 3;
            if (sources.isWrittenInSameFile(error.position, skipped.end) && error.position <= skipped.end && !isEcho)
                cause = &error;
        }
        if (skipped.mayHoldKernel)
            m_fatal.push_back(*cause);
        for (const std::string& name : skipped.names)
            m_byName.emplace(name, *cause);
    }
}

void SourceErrors::add(const ClangError& found)
{
    const SourceManager& sources = m_outline.sources();
    const SourceLocation position = sources.getExpansionLoc(found.locations.front());
    const auto isUsers = [&](SourceLocation location) { return m_outline.isUsers(location); };
    const auto place = std::ranges::find_if(found.locations, isUsers);
    const bool isPlaced = place != found.locations.end();
    const std::optional<std::string> lack = lackBehind(found.text);
    SourceError error{isPlaced ? sources.getExpansionLoc(*place) : position, lack.value_or(found.text), !lack,
                      position};

    if (const std::size_t end = found.text.find("' file not found"); end != std::string::npos) {
        const std::string header = found.text.substr(1, end - 1);
        error.message = missingHeaderMessage(header, isPlaced);
        if (!mayBeMissing(header))
            m_fatal.push_back(error);
        return;
    }
    if (found.id == diag::err_pp_hash_error)
        error.message = "#error " + found.text;
    // A body with a brace too few takes in the functions after it.
    const bool isLexical = found.id >= diag::DIAG_START_LEX && found.id < diag::DIAG_START_PARSE;
    const std::string_view file = position.isValid() ? sources.getFilename(position) : "";
    if (isLexical || found.text.starts_with("expected '}'") || found.id == diag::err_function_definition_not_allowed
        || position.isInvalid() || file == kiln::clang::preludeFile || (!isPlaced && file.starts_with(toolkitFolder)))
        return m_fatal.push_back(error);

    std::vector<const Decl*> owners;
    std::ranges::copy_if(isUsers(position) ? m_outline.declarations : m_outline.libraryDeclarations,
                         std::back_inserter(owners),
                         [&](const Decl* owner) { return m_outline.holds(owner->getSourceRange(), position); });
    error.instance = found.instance && !isEvaluated(found.instance) ? found.instance : nullptr;
    error.isInFunction = error.instance || (owners.size() == 1 && staysInFunction(m_outline, owners.front(), position));
    if (!error.isInFunction) {
        m_inDeclarations.push_back(error);
        for (const Decl* owner : owners) {
            if (isa<NamedDecl>(owner) && !isHostFunction(owner))
                m_byName.emplace(nameOf(cast<NamedDecl>(owner)), error);
        }
    }
    // In a function, too long a shift is translated. In a constant, Clang works it out otherwise than CUDA does.
    if (!error.isInFunction || (found.id != diag::warn_shift_gt_typewidth && found.id != diag::warn_shift_negative))
        m_others.push_back(error);
}

const SourceError* SourceErrors::within(const Decl* declaration) const
{
    const auto found = std::ranges::find_if(m_others, [&](const SourceError& error) {
        if (error.instance)
            return error.instance->getCanonicalDecl() == declaration->getCanonicalDecl();
        return (functionIn(declaration) || !error.isInFunction)
            && m_outline.holds(declaration->getSourceRange(), error.position);
    });
    return found == m_others.end() ? nullptr : &*found;
}

const SourceError* SourceErrors::behind(const Decl* code) const
{
    return m_byName.empty() ? nullptr : search(m_outline.namesUsedBy(code, false));
}

const SourceError* SourceErrors::behind(const Stmt* code) const
{
    return m_byName.empty() ? nullptr : search(m_outline.namesUsedBy(code));
}

const SourceError* SourceErrors::search(std::set<std::string> names) const
{
    std::vector<std::string> pending(names.begin(), names.end());
    for (std::size_t i = 0; i < pending.size(); ++i) {
        const std::string name = pending[i];
        if (name.empty() || m_soundNames.contains(name))
            continue;
        if (const auto found = m_byName.find(name); found != m_byName.end())
            return &found->second;
        // A body is looked at if its function comes to be translated.
        for (auto [entry, end] = m_declarations.equal_range(name); entry != end; ++entry) {
            for (const std::string& further : m_outline.namesUsedBy(entry->second, true)) {
                if (names.insert(further).second)
                    pending.push_back(further);
            }
        }
    }
    m_soundNames.merge(names);
    return nullptr;
}

} // namespace kiln::cuda

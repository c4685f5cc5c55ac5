#include "core/translator/unit.h"

#include "core/instrumenter/clang_runs.h"
#include "core/model/clang_arguments.h"
#include "core/model/error.h"
#include "core/model/paths.h"
#include "core/model/text.h"
#include "core/toolkit/headers.h"
#include "core/translator/ptx_escapes.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

namespace kiln::cuda {
namespace {

class ErrorList : public DiagnosticConsumer
{
public:
    void HandleDiagnostic(DiagnosticsEngine::Level level, const ::clang::Diagnostic& diagnostic) override
    {
        if (level == DiagnosticsEngine::Note) {
            if (!errors.empty())
                errors.back().locations.push_back(diagnostic.getLocation());
            return;
        }
        llvm::SmallString<200> text;
        diagnostic.FormatDiagnostic(text);
        const Sema* sema = compiler->hasSema() ? &compiler->getSema() : nullptr;
        const auto* making =
            sema && !sema->CodeSynthesisContexts.empty() ? &sema->CodeSynthesisContexts.back() : nullptr;
        const bool isInstance = making && making->Kind == Sema::CodeSynthesisContext::TemplateInstantiation;
        errors.push_back({diagnostic.getID(),
                          std::string(text.str()),
                          {diagnostic.getLocation()},
                          isInstance ? dyn_cast<FunctionDecl>(making->Entity) : nullptr});
    }

    const CompilerInstance* compiler = nullptr;
    std::vector<ClangError> errors;
};

/// What is gathered while Clang reads.
struct Reading
{
    const ProgramSource& program;
    const std::function<void(const CudaUnit&)>& use;
    ErrorList list{};
    Outline outline{};
    std::vector<std::string> files{};
    bool isInUsersFile = false, isDone = false;
    std::exception_ptr thrown{}; ///< Clang's own frames cannot pass an exception on
};

class FileWatcher : public PPCallbacks
{
public:
    FileWatcher(Reading& reading, const SourceManager& sources)
        : m_reading(reading)
        , m_sources(sources)
    {
    }

    void FileChanged(SourceLocation location, FileChangeReason reason, SrcMgr::CharacteristicKind kind, FileID) override
    {
        const FileID file = m_sources.getFileID(m_sources.getExpansionLoc(location));
        if (reason == EnterFile)
            enter(file, m_sources.getFilename(location).str(), kind == SrcMgr::C_User);
        m_reading.isInUsersFile = m_reading.outline.userFiles.contains(file);
    }

private:
    void enter(FileID file, const std::filesystem::path& path, bool seemsUsers)
    {
        const ProgramSource& program = m_reading.program;
        const bool isVirtual = path.empty() || path.native().starts_with(kiln::clang::virtualFolder);
        // To Clang, a header in a CUDA source's own folder can be a system header too.
        const bool isListed = program.file(path.native()) || contains(program.includeFolders, path.parent_path())
                           || (seemsUsers && !isVirtual);
        if (isListed || path == kiln::clang::mainFile || path == kiln::clang::preludeFile)
            m_reading.outline.userFiles.insert(file);
        if (isListed && !contains(m_reading.files, withoutDots(path).native()))
            m_reading.files.push_back(withoutDots(path));
    }

    Reading& m_reading;
    const SourceManager& m_sources;
};

class UnitConsumer : public ASTConsumer
{
public:
    explicit UnitConsumer(Reading& reading)
        : m_reading(reading)
    {
    }

    void HandleTranslationUnit(ASTContext& context) override
    {
        m_reading.isDone = true;
        context.getDiagnostics().setSuppressAllDiagnostics(true);
        m_reading.outline.context = &context;
        m_reading.outline.collect(context.getTranslationUnitDecl());
        try {
            m_reading.use(CudaUnit(m_reading.outline, m_reading.list.errors, m_reading.files));
        } catch (...) {
            m_reading.thrown = std::current_exception();
        }
    }

private:
    Reading& m_reading;
};

class ReadUnit : public ASTFrontendAction
{
public:
    explicit ReadUnit(Reading& reading)
        : m_reading(reading)
    {
    }

private:
    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, llvm::StringRef) override
    {
        m_reading.list.compiler = &compiler;
        compiler.getDiagnostics().setClient(&m_reading.list, false);
        compiler.getDiagnostics().setFatalsAsError(true);
        const SourceManager& sources = compiler.getSourceManager();
        compiler.getPreprocessor().addPPCallbacks(std::make_unique<FileWatcher>(m_reading, sources));
        compiler.getPreprocessor().setTokenWatcher([&reading = m_reading, &sources](const ::clang::Token& token) {
            if (!reading.isInUsersFile || token.isAnnotation() || token.is(tok::eof))
                return;
            const char* sign = tok::getPunctuatorSpelling(token.getKind());
            const IdentifierInfo* name = token.getIdentifierInfo();
            reading.outline.words.emplace(sources.getExpansionLoc(token.getLocation()), name   ? name->getName()
                                                                                        : sign ? sign
                                                                                               : "");
        });
        return std::make_unique<UnitConsumer>(m_reading);
    }

    Reading& m_reading;
};

} // namespace

void CudaUnit::read(const ProgramSource& program, const std::vector<std::string>& macros, const std::string& more,
                    const std::function<void(const CudaUnit&)>& use)
{
    std::vector<std::string> arguments = clangArguments(program, KILN_CLANG_HEADERS);
    for (const std::string& macro : macros)
        arguments.push_back("-D" + macro);
    ProgramSource whole = program;
    for (SourceFile& file : whole.files)
        file.text = withEscapedRegisters(std::move(file.text));
    std::ranges::copy(toolkitHeaders(), std::back_inserter(whole.files));
    // assert.h comes again after the defines, since NDEBUG may be among them.
    const std::string main = kiln::clang::includeLines({kiln::clang::preludeFile}) + "#include <assert.h>\n"
                           + kiln::clang::includeLines(program.sources) + more;
    Reading reading{program, use};
    instrument::runOnProgram(std::make_unique<ReadUnit>(reading), whole, arguments, main);
    if (reading.thrown)
        std::rethrow_exception(reading.thrown);
    if (!reading.isDone)
        refuse("Clang does not take the program's options.");
}

CudaUnit::CudaUnit(const Outline& outline, const std::vector<ClangError>& errors, std::vector<std::string> files)
    : m_outline(outline)
    , m_errors(outline, errors)
    , m_files(std::move(files))
    , m_redefinesType(std::ranges::any_of(
          errors, [](const ClangError& error) { return error.text.starts_with("typedef redefinition"); }))
{
}

void CudaUnit::requireSound(const NamedDecl* declaration) const
{
    if (m_sound.contains(declaration))
        return;
    const SourceError* own = m_errors.within(declaration);
    if (const SourceError* error = own || isInToolkit(declaration) ? own : m_errors.behind(declaration))
        throw error->refusal();
    if (declaration->isInvalidDecl())
        refuseAt(declaration, "{} depends on a declaration that has an error.", nameOf(declaration));
    m_sound.insert(declaration);
}

Diagnostic CudaUnit::diagnosticAt(SourceLocation location, Severity severity, std::string message) const
{
    if (location.isInvalid())
        return {.severity = severity, .message = std::move(message)};
    const SourceManager& sources = m_outline.sources();
    location = sources.getExpansionLoc(location);
    std::string& path = m_paths[sources.getFileID(location)];
    if (path.empty())
        path = withoutDots(sources.getFilename(location).str());
    return {severity, path == kiln::clang::preludeFile ? std::string(preludeName) : path,
            static_cast<int>(sources.getExpansionLineNumber(location)),
            static_cast<int>(sources.getExpansionColumnNumber(location)), std::move(message)};
}

} // namespace kiln::cuda

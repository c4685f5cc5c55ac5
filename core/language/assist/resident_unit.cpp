#include "core/language/assist/resident_unit.h"

#include "core/model/error.h"

#include <span>

namespace kiln::clang {
namespace {

bool editsLastSource(const CodeContext& context)
{
    const auto& sources = context.program.sources;
    return std::ranges::count(sources, context.file) == 1 && sources.back() == context.file;
}

std::string mainPath(const CodeContext& context)
{
    return editsLastSource(context) ? context.file : mainFile;
}

std::vector<std::string> commandLine(const CodeContext& context)
{
    std::vector<std::string> arguments = argumentsFor(context.program, context.dialect);
    arguments.emplace_back("-Wno-pragma-once-outside-header");
    for (const char* file : {driverMacrosFile, preludeFile})
        arguments.insert(arguments.end(), {"-Xclang", "-include", "-Xclang", file});
    if (editsLastSource(context)) {
        for (const std::string& source : std::span(context.program.sources).first(context.program.sources.size() - 1))
            arguments.insert(arguments.end(), {"-Xclang", "-include", "-Xclang", source});
    }
    return arguments;
}

using InclusionVisitor = std::function<void(CXFile, std::span<CXSourceLocation>)>;

void forEachInclusion(CXTranslationUnit unit, InclusionVisitor visit)
{
    const auto call = [](CXFile file, CXSourceLocation* stack, unsigned depth, CXClientData function) {
        (*static_cast<InclusionVisitor*>(function))(file, {stack, depth});
    };
    clang_getInclusions(unit, call, &visit);
}

} // namespace

ResidentUnit::ResidentUnit(const CodeContext& context)
    : m_context(context)
{
    constexpr unsigned options = CXTranslationUnit_PrecompiledPreamble | CXTranslationUnit_CreatePreambleOnFirstParse
                               | CXTranslationUnit_DetailedPreprocessingRecord;
    const std::string main = mainText(context);
    m_unit =
        parse(m_index.get(), mainPath(context), commandLine(context), unsavedFiles(context.program, main), options);
    reachFile();
}

std::string ResidentUnit::mainText(const CodeContext& context) const
{
    // The semicolon ends the preamble.
    return "#define __KILN_MAIN\n;\n" + includeLines(context.program.sources)
         + (m_isReached ? "" : includeLines({context.file}));
}

bool ResidentUnit::suits(const CodeContext& context) const
{
    // libclang trusts the size and time of a header that it took from the disk, and never looks for a new header that
    // would hide one in its preamble. So other files mean another unit.
    return mainPath(context) == mainPath(m_context) && commandLine(context) == commandLine(m_context)
        && std::ranges::equal(context.program.files, m_context.program.files, {}, &SourceFile::path, &SourceFile::path);
}

void ResidentUnit::update(const CodeContext& context)
{
    if (context == m_context)
        return;
    m_context = context;
    m_isReached = true;
    reparse();
    reachFile();
}

void ResidentUnit::reparse()
{
    const std::string main = mainText(m_context);
    auto files = unsavedFiles(m_context.program, main);
    if (clang_reparseTranslationUnit(get(), static_cast<unsigned>(files.size()), files.data(), 0) != 0)
        throw Error({Status::Crashed, "libclang crashed"});
}

void ResidentUnit::reachFile()
{
    if (editsLastSource(m_context))
        return;
    m_isReached = false;
    forEachInclusion(get(), [this, edited = file()](CXFile included, auto) { m_isReached |= included == edited; });
    if (!m_isReached)
        reparse();
}

std::vector<std::pair<CXFile, std::size_t>> ResidentUnit::headers() const
{
    std::vector<std::pair<CXFile, std::size_t>> found;
    forEachInclusion(get(), [&, edited = file()](CXFile included, std::span<CXSourceLocation> stack) {
        for (const CXSourceLocation location : stack) {
            if (const Position position = positionOf(location); position.file == edited)
                found.emplace_back(included, position.offset);
        }
    });
    return found;
}

CompletionResults ResidentUnit::completeAt(const CodeContext& context, std::size_t offset)
{
    if (context.file != m_context.file)
        update(context);
    const std::string_view before = std::string_view(context.program.file(context.file)->text).substr(0, offset);
    unsigned line = 1;
    unsigned column = 1;
    for (std::size_t i = 0; i < before.size(); ++i, ++column) {
        if (before[i] != '\n' && before[i] != '\r')
            continue;
        // For completion, clang takes CR LF and LF CR alike as one line end.
        if (const std::string_view pair = before.substr(i, 2); pair == "\r\n" || pair == "\n\r")
            ++i;
        ++line;
        column = 0;
    }
    const std::string main = mainText(context);
    auto files = unsavedFiles(context.program, main);
    return {clang_codeCompleteAt(get(), context.file.c_str(), line, column, files.data(),
                                 static_cast<unsigned>(files.size()), CXCodeComplete_IncludeMacros),
            clang_disposeCodeCompleteResults};
}

} // namespace kiln::clang

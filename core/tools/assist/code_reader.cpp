#include "core/tools/assist/code_reader.h"

#include "core/building/driver_macros.h"
#include "core/building/llvm_ir.h"
#include "core/formats/files.h"
#include "core/model/limits.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/os/process.h"
#include "core/sources/sources.h"

namespace kiln {
namespace {

constexpr std::size_t mostFailures = 4;
constexpr std::string_view scratchPrefix = "kiln-preambles-";

class Setting
{
public:
    Setting(const CodeQuestion& question, HeaderChoice& headers)
        : m_files(question.job.files)
        , m_scope(resolveParams(question.job.workspace->params))
        , m_context{.dialect = question.dialect, .file = question.file}
    {
        choose(question.job.workspace->programs);
        ProgramSource& program = m_context.program;
        BuildUnit unit{.source = std::move(program)};
        headers.addKnown(unit, m_files);
        program = std::move(unit.source);
        if (question.target && !isCuda(program)) { // without an answer, libclang's own macros are better than no help
            attempt([&] {
                program.driverMacros = driverMacrosFor(program, *question.target, MacroWorker::Spare, {question.stop});
            });
        }
        m_ownFiles = program.files.size();
        // An include that a macro makes is found by libclang alone, which must not read an edited file from disk.
        for (const auto& [path, text] : m_files.edited) {
            if (!m_context.program.file(path))
                m_context.program.files.push_back({path, *text});
        }
    }

    const CodeContext& context() const { return m_context; }

    /// The program without the files that are there only because they are open.
    ProgramSource ownProgram() const
    {
        ProgramSource program = m_context.program;
        program.files.resize(m_ownFiles);
        return program;
    }

    std::string writtenText(const std::string& path) const
    {
        const auto edited = m_files.edited.find(path);
        return edited != m_files.edited.end() ? *edited->second : readText(path, limits::sourceBytes).text;
    }

    TextMap mapOf(const std::string& path) const
    {
        return m_isTemplate && contains(m_context.program.sources, path) ? TextMap(writtenText(path), m_scope)
                                                                         : TextMap();
    }

private:
    /// The first program with the file as a source, else the first that may include it, else the first of all.
    void choose(const std::vector<ProgramSpec>& programs)
    {
        const auto take = [&](const ProgramSpec& spec, ProgramSource program) {
            m_context.program = std::move(program);
            m_isTemplate = spec.isTemplate;
        };
        for (const ProgramSpec& spec : programs) {
            if (std::ranges::any_of(spec.sources,
                                    [&](const std::string& path) { return m_files.resolve(path) == m_context.file; }))
                return take(spec, gatherProgram(spec, m_scope, m_files));
        }
        for (const ProgramSpec& spec : programs) {
            ProgramSource program;
            if (spec.sources.empty() || !attempt([&] { program = gatherProgram(spec, m_scope, m_files); }).ok())
                continue;
            if (program.file(m_context.file))
                return take(spec, std::move(program));
            if (m_context.program.sources.empty())
                take(spec, std::move(program));
        }
        if (m_context.program.sources.empty())
            refuse("No program with readable sources uses this file.");
    }

    const FileContext& m_files;
    Scope m_scope;
    CodeContext m_context;
    std::size_t m_ownFiles = 0;
    bool m_isTemplate = false;
};

} // namespace

CodeReader::CodeReader(ipc::Seconds timeout)
    : m_timeout(timeout)
    , m_process({os::helperPath("kiln-lang")})
{
}

template<typename Request>
typename Request::Reply CodeReader::ask(const Request& request, const std::stop_token& stop)
{
    if (const auto known = std::ranges::find(m_failures, request.context, &Failure::context); known != m_failures.end())
        throw Error(known->outcome);
    typename Request::Reply reply;
    Outcome outcome = attempt([&] {
        if (!m_process.isRunning()) {
            m_scratch.reset();
            attempt([&] { // libclang also works without the folder.
                const std::filesystem::path parent = absolute(std::filesystem::temp_directory_path());
                os::TemporaryFolder::removeAbandoned(parent, scratchPrefix);
                m_scratch.emplace(parent, scratchPrefix);
            });
            if (m_scratch)
                m_process.ask(ipc::UseScratch{m_scratch->path()}, {stop, m_timeout});
        }
        reply = m_process.ask(request, {stop, m_timeout});
    });
    if (outcome.status == Status::Crashed || outcome.status == Status::Timeout) {
        outcome.message = fmt::format("libclang {} on this text. Code assistance resumes after the next edit.",
                                      outcome.status == Status::Crashed ? "crashed" : "hung");
        m_failures.push_front({request.context, outcome});
        m_failures.resize(std::min(m_failures.size(), mostFailures));
    }
    if (!outcome.ok())
        throw Error(std::move(outcome));
    return reply;
}

/// Clang's own marks would cover the host code, and would miss what cannot be translated.
std::vector<CodeMark> CodeReader::translatorsMarks(const CodeContext& context, const std::stop_token& stop)
{
    const Translation& translation = m_translator.translate({}, context.program, context.dialect, stop);
    std::vector<Diagnostic> diagnostics = translation.diagnostics;
    for (const RefusedKernel& kernel : translation.refused) {
        Diagnostic cause = kernel.cause;
        cause.severity = kernel.isMistake ? Severity::Error : Severity::Warning;
        if (!contains(diagnostics, cause))
            diagnostics.push_back(std::move(cause));
    }
    std::vector<CodeMark> marks;
    const std::string_view text = context.program.file(context.file)->text;
    for (const Diagnostic& diagnostic : diagnostics) {
        const std::size_t offset =
            std::min(startOfLine(text, diagnostic.line) + std::max(diagnostic.column, 1) - 1, text.size());
        if (diagnostic.file == context.file)
            marks.push_back({diagnostic.severity, {offset, offset}, diagnostic.message});
    }
    return marks;
}

CodeAnalysis CodeReader::analyse(const CodeQuestion& question)
{
    if (isLlvmIr(question.file))
        return {};
    const Setting setting(question, m_headers);
    CodeAnalysis analysis = ask(ipc::AnalyseCode{setting.context()}, question.stop);
    // Text that is being typed may stop short of its headers, and a header that is gone cannot be added.
    std::erase_if(analysis.headers, [](const std::string& path) { return !std::filesystem::exists(path); });
    if (m_headers.learn({.source = setting.ownProgram()}, {.headers = analysis.headers, .hasErrors = true}, ""))
        return analyse(question);
    if (isCuda(setting.context().program))
        analysis.marks = translatorsMarks(setting.context(), question.stop);
    const TextMap map = setting.mapOf(question.file);
    for (CodeMark& mark : analysis.marks)
        mark.span = map.toWritten(mark.span);
    for (TextSpan& span : analysis.inactive)
        span = map.toWritten(span);
    for (OutlineEntry& entry : analysis.outline) {
        entry.span = map.toWritten(entry.span);
        entry.nameOffset = map.toWritten(entry.nameOffset);
    }
    return analysis;
}

Completions CodeReader::complete(const CodeQuestion& question, std::size_t offset)
{
    const Setting setting(question, m_headers);
    return ask(ipc::CompleteCode{setting.context(), setting.mapOf(question.file).toCompiled(offset)}, question.stop);
}

Overloads CodeReader::overloads(const CodeQuestion& question, TextSpan callee, std::size_t argument)
{
    const Setting setting(question, m_headers);
    const TextMap map = setting.mapOf(question.file);
    return ask(ipc::FindOverloads{setting.context(),
                                  {map.toCompiled(callee.begin), map.toCompiled(callee.end)},
                                  map.toCompiled(argument)},
               question.stop);
}

SymbolAnswer CodeReader::describe(const CodeQuestion& question, std::size_t offset)
{
    const Setting setting(question, m_headers);
    SymbolAnswer answer{
        ask(ipc::DescribeSymbol{setting.context(), setting.mapOf(question.file).toCompiled(offset)}, question.stop)};
    if (const std::string& file = answer.symbol.file; !file.empty() && file != preludeName)
        answer.place = lineAndColumn(setting.writtenText(file), setting.mapOf(file).toWritten(answer.symbol.offset));
    return answer;
}

} // namespace kiln

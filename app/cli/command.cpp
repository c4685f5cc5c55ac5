#include "app/cli/command.h"

#include "core/formats/data/data_file.h"
#include "core/os/streams.h"

#include <set>

namespace kiln::cli {
namespace {

std::vector<std::string> valuesOf(const Flag& flag)
{
    if (auto* const* list = std::get_if<std::vector<std::string>*>(&flag.variable))
        return **list;
    const std::string& value = *std::get<std::string*>(flag.variable);
    return value.empty() ? std::vector<std::string>() : std::vector{value};
}

} // namespace

std::pair<std::string, std::string> splitSetting(std::string_view flag, const std::string& text, std::string_view form)
{
    const auto equals = text.find('=');
    if (equals == 0 || equals == std::string::npos)
        refuse("{} takes {}, not {}.", flag, form, inQuotes(text));
    return {std::string(trimmed(text.substr(0, equals))), text.substr(equals + 1)};
}

Flags& Command::flags()
{
    declare(m_flags);
    if (std::ranges::any_of(m_flags.list, [](const Flag& flag) { return flag.output.has_value(); }))
        m_flags.add("--force", m_isForced, "Let an output replace any file, even a source or an input");
    return m_flags;
}

Status Command::perform(bool isJson)
{
    m_isJson = isJson;
    m_showsProgress = !isJson && os::isTerminal(os::Stream::Errors);
    m_report.outcome = attempt([this] { run(); });
    if (const Outcome written = attempt([this] { writeReports(); }); succeeded())
        m_report.outcome = written;
    else if (!written.ok() && written.text() != m_report.outcome.text())
        warn(written.text());
    showProgress({});
    if (m_output.cut)
        warn(outputCutNotice());
    if (m_report.benchmark)
        warnAll(m_report.benchmark->warnings);
    for (const std::string& warning : m_warnings)
        m_report.diagnostics.push_back({.severity = Severity::Warning, .message = warning});

    if (isJson) {
        printJson();
    } else {
        printMessages();
        printText();
        if (succeeded() && !m_conclusion.empty())
            printOut("{}\n", m_conclusion);
        printFailure(m_report.outcome);
    }
    return m_report.outcome.status;
}

void Command::printJson() const
{
    Json object = reportJson(m_report);
    if (succeeded())
        object["message"] = m_conclusion;
    if (m_device)
        object["device"] = deviceJson(*m_device);
    addJson(object);
    std::string text = dump(object);
    text.pop_back();
    writeOutput(text);
    streamJson();
    printOut("}}\n");
}

void Command::checkOutputs() const
{
    struct File
    {
        std::string flag, path;
        OutputRule rule;
    };
    std::vector<File> files;
    for (auto flag = m_flags.list.rbegin(); flag != m_flags.list.rend(); ++flag) {
        const std::optional<OutputRule>& rule = flag->output;
        if (!rule)
            continue;
        const std::string name = split(flag->name, ',').back();
        for (const std::string& value : valuesOf(*flag))
            files.push_back(
                {name, rule->followsEquals ? splitSetting(name, value, flag->valueName).second : value, *rule});
    }
    if (files.empty())
        return;
    std::vector<std::filesystem::path> read = inputs();
    for (const Flag& flag : m_flags.list) {
        if (flag.isInput)
            std::ranges::copy(valuesOf(flag), std::back_inserter(read));
    }
    Outputs outputs(std::move(read), m_isForced);
    outputs.reserve(os::standardOutputPath);
    std::set<std::string> archives; // Each takes any number of buffers.
    for (const File& file : files) {
        if (file.rule.kind == OutputKind::Data && isArchive(file.path) && !archives.insert(file.path).second)
            continue;
        at(file.flag, [&] {
            if (file.rule.checkName)
                file.rule.checkName(file.path);
            outputs.add(file.path, file.rule.kind);
        });
    }
}

void Command::showProgress(std::string_view activity)
{
    if (m_showsProgress && (m_hasProgressLine || !activity.empty()))
        printErr("\r\033[K{}{}", activity, activity.empty() ? "" : "…");
    m_hasProgressLine = !activity.empty();
}

void Command::takeOutput(const ipc::Output& output)
{
    m_output.text += output.text;
    m_output.cut = output.cut;
    showProgress({});
    m_showsProgress = false; // Wiping the line could now take a kernel's text along.
    if (!m_isJson) {
        writeOutput(output.text);
        flushOutput();
    }
}

} // namespace kiln::cli

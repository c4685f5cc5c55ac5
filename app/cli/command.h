#pragma once

#include "app/cli/command_table.h"
#include "app/cli/flags.h"
#include "app/cli/printing.h"

namespace kiln::cli {

/// Splits a flag's value at the first =. `form` is for the message, as in "NAME=VALUE".
std::pair<std::string, std::string> splitSetting(std::string_view flag, const std::string& text, std::string_view form);

/// A command of kiln-cli. Its members hold its flags and its result.
class Command
{
public:
    virtual ~Command() = default;

    /// Declares the flags, and --force if one of them names an output. Call it once.
    Flags& flags();
    /// Runs it and prints the result.
    Status perform(bool isJson);
    /// An exit status that stands in for that of a success.
    virtual int ownExitStatus() const { return 0; }

protected:
    virtual void declare(Flags& flags) = 0;
    /// It throws an Error to fail. What it has found until then is still printed.
    virtual void run() = 0;
    /// Writes the files that tell how it went, after a failure too.
    virtual void writeReports() {}
    virtual void printText() const = 0;
    /// Adds the command's own fields, which are there after a failure too.
    virtual void addJson(Json& object) const = 0;
    /// Prints further fields, each after a comma, that are too long to hold in memory twice.
    virtual void streamJson() const {}
    virtual void printMessages() const { printDiagnostics(m_report.diagnostics); }

    /// The files that the command reads, besides those that its flags name.
    virtual std::vector<std::filesystem::path> inputs() const { return {}; }
    /// Refuses an output that cannot be written, or that would replace an input or a document without --force.
    void checkOutputs() const;

    bool succeeded() const { return m_report.outcome.ok(); }
    void warn(std::string message) { m_warnings.push_back(std::move(message)); }
    void warnAll(const std::vector<std::string>& messages)
    {
        std::ranges::copy(messages, std::back_inserter(m_warnings));
    }
    /// Says on a terminal's last line what is going on. An empty text wipes the line.
    void showProgress(std::string_view activity);
    /// Takes what a kernel prints. As text it is shown at once.
    void takeOutput(const ipc::Output& output);

    bool m_isJson = false, m_isForced = false;
    Report m_report; ///< perform() sets its outcome
    std::optional<DeviceInfo> m_device;
    std::string m_conclusion; ///< the last line and the JSON message of a success
    ipc::Output m_output;

private:
    void printJson() const;

    Flags m_flags;
    std::vector<std::string> m_warnings;
    bool m_showsProgress = false, m_hasProgressLine = false;
};

} // namespace kiln::cli

#include "core/tools/importing/import.h"
#include "app/cli/command.h"
#include "app/cli/copied_files.h"
#include "core/os/interruption.h"

namespace kiln::cli {
namespace {

class ImportCommand : public Command
{
    void declare(Flags& flags) override
    {
        flags.add("FILE", "", m_file, "The file, a recording, or the Intercept Layer's folder", {.isRequired = true});
        flags.add("-o,--output", "FILE.kiln", m_outputFile, "The workspace to write",
                  {.isRequired = true, .output = OutputRule{OutputKind::Document}});
        flags.add("--launch", "WHICH", m_launches, "The launches to take from a folder: N[-M] or KERNEL[:N[-M]]",
                  {.ifEmpty = "A number or a kernel's name is needed"});
        m_copied.declare(flags);
    }

    void run() override
    {
        const os::Interruption interruption;
        m_copied.made = importWorkspace(
            m_file, m_outputFile, m_isForced, m_copied.consent(m_isJson), {interruption.token()},
            m_launches.empty() ? LaunchRange() : at("--launch", [&] { return parseChosenLaunches(m_launches); }));
        warnAll(m_copied.made.warnings);
    }

    void printText() const override { m_copied.printText(); }
    void addJson(Json& object) const override { m_copied.addJson(object); }

    std::string m_file, m_outputFile, m_launches;
    CopiedFiles m_copied;
};

} // namespace

std::unique_ptr<Command> makeImport()
{
    return std::make_unique<ImportCommand>();
}

} // namespace kiln::cli

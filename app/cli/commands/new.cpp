#include "app/cli/job_command.h"
#include "core/formats/files.h"
#include "core/formats/workspace_file.h"

namespace kiln::cli {
namespace {

class NewCommand : public JobCommand
{
    void declare(Flags& flags) override
    {
        declareJob(flags);
        flags.add("-o,--output", "FILE.kiln", m_outputFile, "The workspace to write",
                  {.isRequired = true, .output = OutputRule{OutputKind::Document}});
    }

    void run() override
    {
        if (!openJob(m_file).isBare)
            refuse("'new' takes a source file, and {} is a workspace already.", m_file);
        open();
        checkWorkspaceName(m_outputFile);
        checkWritable(m_outputFile);
        guessLaunch();
        const Workspace workspace = relocated(*m_job.workspace, m_job.files.folder, folderOf(m_outputFile));
        // A file that has this very text already needs no --force.
        const std::string text = printWorkspace(workspace);
        if (!std::filesystem::is_regular_file(m_outputFile) || readPart(m_outputFile, 0, text.size() + 1) != text)
            checkOutputs();
        saveWorkspace(m_outputFile, workspace);
    }

    void printText() const override
    {
        if (!succeeded())
            return;
        printGuess();
        printWritten(m_outputFile);
    }

    void addJson(Json&) const override {}

    std::string m_outputFile;
};

} // namespace

std::unique_ptr<Command> makeNew()
{
    return std::make_unique<NewCommand>();
}

} // namespace kiln::cli

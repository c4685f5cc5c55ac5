#include "core/tools/exporting/export.h"
#include "app/cli/copied_files.h"
#include "app/cli/job_command.h"
#include "core/os/interruption.h"

namespace kiln::cli {
namespace {

class ExportCommand : public JobCommand
{
    void declare(Flags& flags) override
    {
        declareJob(flags);
        flags.add("--to", "KIND", m_kind, "cpp, python or bundle", {.isRequired = true, .choices = exportKindNames});
        flags.add("-o,--output", "FOLDER", m_folder, "The folder to write into",
                  {.isRequired = true, .output = OutputRule{OutputKind::Document}});
        m_copied.declare(flags);
    }

    void run() override
    {
        const ExportRequest request{chosen<ExportKind>(exportKindNames, m_kind), std::filesystem::path(m_file).stem(),
                                    m_folder, m_isForced, m_copied.consent(m_isJson)};
        const bool needsDevice = request.kind != ExportKind::Bundle;
        m_job = readJob(m_file, m_kernel);
        if (needsDevice)
            m_target = chooseDevice(Need::OneDevice);
        const os::Interruption interruption;
        m_copied.made = exportWorkspace(request, m_pipeline, m_job, needsDevice ? &m_target : nullptr,
                                        {interruption.token(), ipc::Seconds(m_timeout)});
        warnAll(m_copied.made.warnings);
    }

    void printText() const override { m_copied.printText(); }
    void addJson(Json& object) const override { m_copied.addJson(object); }

    std::string m_kind, m_folder;
    CopiedFiles m_copied;
};

} // namespace

std::unique_ptr<Command> makeExport()
{
    return std::make_unique<ExportCommand>();
}

} // namespace kiln::cli

#pragma once

#include "app/cli/device_command.h"
#include "core/pipeline/pipeline.h"
#include "core/tools/reporting/report_file.h"

namespace kiln::cli {

/// The number of the launch that --step names by its id, kernel or place; of the first one if `name` is empty.
std::uint32_t launchNamed(const std::string& name, const Workspace& workspace);

struct JobFlags
{
    bool hasSelector = true; ///< --device
    bool hasKernel = true; ///< --kernel
    bool hasVariant = true; ///< --variant
};

/// A command that takes a source file or a workspace to a device.
class JobCommand : public DeviceCommand
{
protected:
    /// Declares the device flags, FILE, and the flags that change its build.
    void declareJob(Flags& flags, JobFlags wanted = {});
    /// Declares --report.
    void declareReport(Flags& flags);
    /// Adds the command's own results to its report.
    virtual void addToReport(ReportContents&) const {}
    void writeReports() override;
    /// They include the headers that only a build can tell, so check the outputs again before writing them.
    std::vector<std::filesystem::path> inputs() const override;

    /// Reads a file, and applies the flags to it. `kernel` is the one to launch of a source file.
    Job readJob(const std::string& file, const std::string& kernel) const;
    /// Sets m_job and m_target.
    void open(Need need = Need::OneDevice);
    /// Settles a source file's launch, so that flags can be checked against its params and buffers.
    void guessLaunch();
    /// Opens the job, checks the outputs and guesses the launch: the first step of most commands.
    void start(Need need = Need::OneDevice);

    /// Like control(), and it also takes what kernels print.
    Control jobControl();
    /// Makes `report` the command's own, and throws its outcome if that is a failure.
    void adopt(Report report);
    void reach(Goal goal) { adopt(m_pipeline.perform(goal, m_job, &m_target, jobControl())); }
    /// Runs a search through variants of the job. Ctrl+C stops it, and what it has found is still printed.
    void searchVariants(const std::function<void(const Control&)>& search);

    /// Prints the launch that was guessed for a source file, and nothing for a workspace.
    void printGuess() const;

    std::string m_file, m_kernel, m_variant;
    std::vector<std::string> m_settings; ///< NAME=VALUE
    Job m_job;
    Target m_target;
    Pipeline m_pipeline;
    bool m_isGuessed = false;
    bool m_runsSteps = false; ///< so Python may load while the driver does

private:
    std::vector<std::string> m_defines, m_includes;
    std::string m_buildOptions, m_reportFile;
};

} // namespace kiln::cli

#pragma once

#include "app/cli/job_command.h"

namespace kiln::cli {

/// A command that runs a job as it is written, and reports its times and checks.
class RunningCommand : public JobCommand
{
protected:
    void declareTrace(Flags& flags);

    /// Calls `work`, and then collect() if there is a result. That holds after a failed check too, when the data are
    /// wanted most.
    void runAndCollect(const std::function<void()>& work);
    /// Saves the trace.
    virtual void collect(const RunResult& result);

    /// Prints the device, then printResult(), then the checks and the findings.
    void printText() const override;
    /// Prints the times of launches and transfers, and the first values of the outputs.
    virtual void printResult(const RunResult& result) const;
    void addJson(Json& object) const override;
    void addToReport(ReportContents& contents) const override;
    /// It is empty if the job did not run.
    const RunResult& result() const;

private:
    std::string m_traceFile;
};

} // namespace kiln::cli

#pragma once

#include "core/pipeline/pipeline.h"
#include "tests/support/scratch.h"

#include <QString>

namespace kiln::test {

/// One pipeline and one worker for many small workspaces, on the default device.
class Rig : public Scratch
{
public:
    /// `members` are the workspace's beyond its format and its program.
    Job job(std::string_view source, std::string_view members)
    {
        write("k.cl", source);
        return openJob(write(
            "w.kiln", fmt::format(R"({{"format": 1, "programs": {{"main": {{"sources": ["k.cl"]}}}}, {}}})", members)));
    }

    Report run(std::string_view source, std::string_view members, const Control& control = {})
    {
        return pipeline.perform(Goal::Run, job(source, members), &target, control);
    }

    /// The outcome's text and the warnings, a line each; empty when all is well.
    std::string complaints(std::string_view source, std::string_view members)
    {
        Report report;
        const Outcome opening = attempt([&] { report = run(source, members); });
        std::string text = opening.text() + report.outcome.text();
        for (const Diagnostic& diagnostic : report.diagnostics)
            text += "\n" + diagnostic.message;
        return text;
    }

    std::vector<DriverStatus> drivers = loadDrivers();
    Target target = chooseTarget(drivers, qEnvironmentVariable("KILN_TEST_DEVICE").toStdString());
    Pipeline pipeline;
};

} // namespace kiln::test

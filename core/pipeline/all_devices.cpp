#include "core/pipeline/all_devices.h"

#include "core/model/text.h"
#include "core/pipeline/pipeline.h"

#include <thread>

namespace kiln {

std::vector<DeviceBuild> buildForAll(const Job& job, const std::vector<Target>& targets, const Control& control)
{
    std::map<const Driver*, std::vector<std::size_t>> byDriver;
    for (std::size_t i = 0; i < targets.size(); ++i)
        byDriver[targets[i].driver.get()].push_back(i);

    control.announce("Building for " + plural(targets.size(), "device"));
    std::vector<DeviceBuild> builds(targets.size());
    const auto buildEach = [&](const std::vector<std::size_t>& indices) {
        Pipeline pipeline;
        for (const std::size_t i : indices) {
            const auto start = std::chrono::steady_clock::now();
            Report report = pipeline.perform(Goal::Build, job, &targets[i], {control.stop, control.timeout});
            const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
            builds[i] = {targets[i].device, std::move(report), time.count()};
        }
    };
    std::vector<std::jthread> threads;
    threads.reserve(byDriver.size());
    for (const auto& entry : byDriver)
        threads.emplace_back(buildEach, entry.second);
    threads.clear();
    return builds;
}

Outcome overallOutcome(const std::vector<DeviceBuild>& builds)
{
    const auto statusOf = [](const DeviceBuild& build) { return build.report.outcome.status; };
    const auto worst = std::ranges::max_element(builds, {}, statusOf);
    if (worst == builds.end() || worst->report.outcome.ok())
        return {};
    return {statusOf(*worst),
            fmt::format("Built for {} of {}. On {}: {}", std::ranges::count(builds, Status::Ok, statusOf),
                        plural(builds.size(), "device"), worst->device.id, worst->report.outcome.text())};
}

std::string describeBuild(const Report& report)
{
    if (!report.outcome.ok())
        return report.outcome.message;
    std::size_t kernels = 0;
    for (const ProgramInfo& program : report.programs)
        kernels += program.kernels.size();
    const auto warnings = std::ranges::count(report.diagnostics, Severity::Warning, &Diagnostic::severity);
    return fmt::format("{} built, {}", plural(kernels, "kernel"),
                       warnings > 0 ? plural(warnings, "warning") : "no warnings");
}

} // namespace kiln

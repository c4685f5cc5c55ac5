#pragma once

#include "core/model/device.h"
#include "core/model/tuning.h"
#include "core/model/variant_results.h"
#include "core/tools/history/differences.h"
#include "core/tools/profiling/profile.h"

#include <filesystem>

namespace kiln {

/// What a report tells. Whatever is absent or empty gets no section.
struct ReportContents
{
    std::string title;
    Outcome outcome;
    std::optional<DeviceInfo> device;
    std::shared_ptr<const Workspace> workspace;
    std::optional<Ranking> ranking;
    std::optional<TestGrid> tests;
    std::optional<Benchmark> timings; ///< A plain run's have one sample.
    std::vector<CheckResult> checks;
    std::optional<std::vector<Finding>> findings; ///< empty if Check found nothing
    std::optional<Profile> profile;
    std::optional<Search> search;
    std::optional<Sweep> sweep;
    Differences changes;
    std::string changesTitle;
    std::vector<std::string> notes;
};

void checkReportName(const std::filesystem::path& path);
/// Writes HTML or Markdown, as the name says.
void saveReport(const std::filesystem::path& path, const ReportContents& contents);

/// A failure that kept the tests from running, or from ending, is an error of its own.
void saveJUnit(const std::filesystem::path& path, const std::string& suite, const std::optional<TestGrid>& grid,
               const Outcome& outcome);

} // namespace kiln

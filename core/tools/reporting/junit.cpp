#include "core/formats/files.h"
#include "core/formats/outputs/saved_files.h"
#include "core/tools/reporting/blocks.h"
#include "core/tools/reporting/report_file.h"

namespace kiln {

void saveJUnit(const std::filesystem::path& path, const std::string& suite, const std::optional<TestGrid>& grid,
               const Outcome& outcome)
{
    std::string cases;
    std::size_t count = 0, failures = 0, errors = 0;
    double seconds = 0;
    const auto add = [&](const std::string& variant, const std::string& name, const Outcome& result, double time) {
        cases += fmt::format(R"(  <testcase classname="{}" name="{}" time="{:.3f}")",
                             page::markup(variant.empty() ? suite : suite + "." + variant), page::markup(name), time);
        ++count;
        seconds += time;
        if (result.ok()) {
            cases += "/>\n";
            return;
        }
        const bool isWrong = result.status == Status::Failed;
        ++(isWrong ? failures : errors);
        cases += fmt::format(">\n   <{0} type=\"{1}\" message=\"{2}\">{2}</{0}>\n  </testcase>\n",
                             isWrong ? "failure" : "error", statusName(result.status), page::markup(result.text()));
    };
    for (const TestResult& result : grid ? grid->results : std::vector<TestResult>())
        add(result.variant, titleOf(result.size), result.outcome, result.seconds);
    if (!grid || count < grid->variants.size() * grid->sizes.size())
        add("", "all tests", outcome, 0);
    writeText(path,
              {withChecksum(fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>{}
-->
<testsuites>
 <testsuite name="{}" tests="{}" failures="{}" errors="{}" time="{:.3f}">
{} </testsuite>
</testsuites>
)",
                                        reportMark, page::markup(suite), count, failures, errors, seconds, cases))});
}

} // namespace kiln

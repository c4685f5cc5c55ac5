#include "app/cli/findings.h"
#include "app/cli/job_command.h"
#include "core/tools/checking/device_comparison.h"

#include <cmath>

namespace kiln::cli {
namespace {

void printComparison(const DeviceComparison& comparison)
{
    Table table{{"STEP", "NAME", "TURNS", comparison.devices[0].id, comparison.devices[1].id, "OUTPUTS"}};
    for (const ComparedStep& step : comparison.steps) {
        const auto time = [&](std::size_t side) { return step.turns > 0 ? formatDuration(step.medians[side]) : "-"; };
        table.push_back(
            {placeOfStep(step.path), step.name, formatCount(step.turns), time(0), time(1), describeAgreement(step)});
    }
    if (table.size() > 1)
        printOut("{} against {}. Times are medians of unwarmed launches.\n\n", comparison.devices[0].fullName(),
                 comparison.devices[1].fullName());
    printTable(table, "llrrrl");
    for (const DeviceDifference& difference : comparison.differences)
        printOut("DIFFERS  {}\n", describe(difference));
}

Json differenceJson(const DeviceDifference& difference)
{
    const query::Comparison::Answer& errors = difference.errors;
    Json object = instanceJson(difference.instance);
    object.update({{"buffer", difference.buffer},
                   {"mismatches", errors.mismatches},
                   {"first_index", errors.first.value().element},
                   {"max_ulp", errors.ulp.error},
                   {"max_abs", errors.absolute.error},
                   {"values", Json::array({difference.firstValue, difference.secondValue})},
                   {"atol", difference.tolerance.absolute},
                   {"rtol", difference.tolerance.relative},
                   {"ulp", difference.tolerance.ulp}});
    return object;
}

Json comparedStepJson(const ComparedStep& step)
{
    return {{"step", placeOfStep(step.path)},
            {"name", step.name},
            {"turns", step.turns},
            {"median_ns", step.turns > 0 ? Json(step.medians) : Json()},
            {"max_ulp", step.maxUlp},
            {"differs", step.differs}};
}

class CompareCommand : public JobCommand
{
    void declare(Flags& flags) override
    {
        declareJob(flags, {.hasSelector = false});
        const auto checkSelectors = [this] {
            return m_selectors.size() != 2 || contains(m_selectors, "")
                     ? "compare takes --device twice, as in --device gpu --device cpu"
                     : "";
        };
        flags.add("--device", "SEL", m_selectors,
                  "Give it twice; the second is the reference. With --host, local/SEL is on this machine",
                  {.isRequired = true, .excludes = {"--partition"}, .check = checkSelectors});
        flags.add("--atol", "X", m_atol, "The absolute tolerance (default: by the type and the data)");
        flags.add("--rtol", "X", m_rtol, "The relative tolerance (default: 1e-5 for float)");
        flags.add("--ulp", "N", m_ulp, "The tolerance in steps of the type; 0 alone asks for equality",
                  {.range = std::pair(0.0, 1e18)});
        flags.checks.emplace_back([this] {
            for (const double tolerance : {m_atol.value_or(0), m_rtol.value_or(0)}) {
                if (tolerance < 0 || !std::isfinite(tolerance))
                    refuse("A tolerance is a number from 0 up.");
            }
        });
    }

    Target targetOf(const std::string& selector) const
    {
        constexpr std::string_view here = "local/";
        return selector.starts_with(here) ? chooseTarget(localDrivers(), selector.substr(here.size()))
                                          : chooseTarget(m_drivers, selector);
    }

    Target chooseDevice(Need need) override
    {
        loadDevices(need);
        return targetOf(m_selectors[0]);
    }

    void run() override
    {
        start(Need::AllDevices);
        ComparisonRequest request{m_job, m_target, targetOf(m_selectors[1])};
        if (m_atol || m_rtol || m_ulp)
            request.tolerance = Tolerance{m_atol.value_or(0), m_rtol.value_or(0), m_ulp.value_or(0)};
        DeviceComparison& comparison = m_comparison.emplace(compareOnDevices(m_pipeline, request, jobControl()));
        comparison.report.result.reset(); // It is large, and not printed.
        m_conclusion = comparison.summary();
        adopt(comparison.report);
    }

    void printText() const override
    {
        if (!m_comparison)
            return;
        if (m_report.plan)
            printGuess();
        printFindings(m_report.findings);
        printComparison(*m_comparison);
    }

    void addJson(Json& object) const override
    {
        if (!m_report.findings.empty())
            object["findings"] = findingsJson(m_report.findings);
        const DeviceComparison comparison = m_comparison.value_or(DeviceComparison());
        const auto identity = [](const DeviceInfo& device) { return Json{{"id", device.id}, {"name", device.name}}; };
        object["devices"] = m_comparison ? listOf(comparison.devices, identity) : Json::array();
        object["differences"] = listOf(comparison.differences, differenceJson);
        object["steps"] = listOf(comparison.steps, comparedStepJson);
    }

    std::vector<std::string> m_selectors;
    std::optional<double> m_atol, m_rtol;
    std::optional<std::uint64_t> m_ulp;

    std::optional<DeviceComparison> m_comparison;
};

} // namespace

std::unique_ptr<Command> makeCompare()
{
    return std::make_unique<CompareCommand>();
}

} // namespace kiln::cli

#include "core/tools/checking/check.h"
#include "app/cli/findings.h"
#include "app/cli/job_command.h"

namespace kiln::cli {
namespace {

void printCheck(const CheckReport& check)
{
    Table table{
        {"KERNEL", "LAUNCHES", "FLOPS", "GLOBAL READ", "WRITTEN", "LOCAL READ", "WRITTEN", "BARRIERS", "ATOMICS"}};
    const auto count = [](double figure) { return formatCount(static_cast<std::uint64_t>(figure)); };
    const auto bytes = [](double figure) { return formatBytes(static_cast<std::uint64_t>(figure)); };
    for (const KernelCounts& kernel : check.counts)
        table.push_back({kernel.kernel, formatCount(kernel.launches), count(kernel.flops),
                         bytes(kernel.globalLoadBytes), bytes(kernel.globalStoreBytes), bytes(kernel.localLoadBytes),
                         bytes(kernel.localStoreBytes), count(kernel.barriers), count(kernel.atomics)});
    printTable(table, "lrrrrrrrr");
    for (const std::string& note : check.notes)
        printOut("Note: {}\n", note);
    for (const std::string& gap : check.gaps)
        printOut("Not checked in full: {}\n", gap);
}

Json countsJson(const KernelCounts& counts)
{
    return {{"kernel", counts.kernel},
            {"estimate", counts.countedItems < counts.items},
            {"launches", counts.launches},
            {"work_items", counts.items},
            {"simulated_work_items", counts.countedItems},
            {"flops", counts.flops},
            {"global_load_bytes", counts.globalLoadBytes},
            {"global_store_bytes", counts.globalStoreBytes},
            {"local_load_bytes", counts.localLoadBytes},
            {"local_store_bytes", counts.localStoreBytes},
            {"constant_load_bytes", counts.constantLoadBytes},
            {"barriers", counts.barriers},
            {"atomics", counts.atomics}};
}

class CheckCommand : public JobCommand
{
    void declare(Flags& flags) override
    {
        declareJob(flags);
        flags.add("--partial", m_isPartial, "Only each launch's first and last work-group, and 4 turns of each loop");
        static constexpr std::array<std::string_view, 1> passes{"bounds"};
        flags.add("--only", "PASS", m_only, "Only this pass, which is the fastest", {.choices = passes});
        flags.add("--shadow-memory", "MIB", m_shadowMebibytes,
                  "The most shadow memory for one pass (default: half of what the buffers leave)",
                  {.range = std::pair(1, 1 << 30)});
        declareReport(flags);
    }

    void run() override
    {
        start();
        const CheckRequest request{m_job, m_target, m_isPartial, !m_only.empty(),
                                   std::uint64_t{m_shadowMebibytes} << 20};
        m_check = checkOnDevice(m_pipeline, request, jobControl(), {});
        m_conclusion = m_check.summary();
        adopt(m_check.report);
        // A script takes exit status 0 for a clean check, unless it has asked for a partial one.
        if (!m_isPartial && m_check.gaps.size() > (m_only.empty() ? 0 : 1))
            refuse("The check is incomplete, with no findings so far. {} To accept a check of only a part, pass "
                   "--partial.",
                   fmt::join(m_check.gaps, " "));
    }

    void addToReport(ReportContents& contents) const override
    {
        if (m_check.hasEnded)
            contents.findings = m_report.findings;
        contents.notes = m_check.gaps;
    }

    void printText() const override
    {
        if (m_check.report.plan)
            printGuess();
        printFindings(m_report.findings);
        printCheck(m_check);
    }

    void addJson(Json& object) const override
    {
        object.update({{"findings", findingsJson(m_report.findings)},
                       {"accepted", findingsJson(m_check.accepted)},
                       {"device_ns", m_check.deviceTime},
                       {"complete", m_check.isComplete()},
                       {"gaps", m_check.gaps},
                       {"notes", m_check.notes},
                       {"counts", listOf(m_check.counts, countsJson)}});
    }

    bool m_isPartial = false;
    std::string m_only;
    std::uint32_t m_shadowMebibytes = 0;

    CheckReport m_check;
};

} // namespace

std::unique_ptr<Command> makeCheck()
{
    return std::make_unique<CheckCommand>();
}

} // namespace kiln::cli

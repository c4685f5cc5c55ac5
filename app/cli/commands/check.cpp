#include "core/tools/checking/check.h"
#include "app/cli/findings.h"
#include "app/cli/job_command.h"

namespace kiln::cli {
namespace {

void printCheck(const CheckReport& check)
{
    Table table{{"ESTIMATES", "LAUNCHES", "INSTRUCTIONS", "FLOPS", "GLOBAL READ", "WRITTEN", "LOCAL READ", "WRITTEN",
                 "BARRIERS", "ATOMICS"}};
    const auto count = [](double figure) { return formatCount(static_cast<std::uint64_t>(figure)); };
    const auto bytes = [](double figure) { return formatBytes(static_cast<std::uint64_t>(figure)); };
    for (const KernelCounts& kernel : check.counts)
        table.push_back({kernel.kernel, formatCount(kernel.launches), count(kernel.instructions), count(kernel.flops),
                         bytes(kernel.globalLoadBytes), bytes(kernel.globalStoreBytes), bytes(kernel.localLoadBytes),
                         bytes(kernel.localStoreBytes), count(kernel.barriers), count(kernel.atomics)});
    printTable(table, "lrrrrrrrrr");
    for (const std::string& note : check.notes)
        printOut("Note: {}\n", note);
    for (const std::string& gap : check.gaps)
        printOut("Not checked in full: {}\n", gap);
}

Json countsJson(const KernelCounts& counts)
{
    return {{"kernel", counts.kernel},
            {"estimate", true},
            {"launches", counts.launches},
            {"work_items", counts.items},
            {"simulated_work_items", counts.simulatedItems},
            {"instructions", counts.instructions},
            {"flops", counts.flops},
            {"global_load_bytes", counts.globalLoadBytes},
            {"global_store_bytes", counts.globalStoreBytes},
            {"local_load_bytes", counts.localLoadBytes},
            {"local_store_bytes", counts.localStoreBytes},
            {"constant_load_bytes", counts.constantLoadBytes},
            {"barriers", counts.barriers},
            {"atomics", counts.atomics},
            {"by_instruction", counts.byInstruction}};
}

class CheckCommand : public JobCommand
{
    void declare(Flags& flags) override
    {
        declareJob(flags);
        flags.add("--partial", m_isPartial, "Only each launch's first and last work-group, and 4 turns of each loop");
    }

    void run() override
    {
        start(Need::Simulator);
        m_check = checkOnSimulator(m_pipeline, {m_job, m_target, simulator(), m_isPartial}, jobControl(), {});
        m_conclusion = m_check.summary();
        adopt(m_check.report);
        // A script takes exit status 0 for a clean check, unless it has asked for a partial one.
        if (!m_check.isComplete() && !m_isPartial)
            refuse("The check is incomplete, with no findings so far. {} To accept a check of only a part, pass "
                   "--partial.",
                   fmt::join(m_check.gaps, " "));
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
                       {"complete", m_check.isComplete()},
                       {"gaps", m_check.gaps},
                       {"notes", m_check.notes},
                       {"counts", listOf(m_check.counts, countsJson)}});
    }

    bool m_isPartial = false;

    CheckReport m_check;
};

} // namespace

std::unique_ptr<Command> makeCheck()
{
    return std::make_unique<CheckCommand>();
}

} // namespace kiln::cli

#include "app/cli/findings.h"
#include "app/cli/job_command.h"
#include "app/cli/source_lines.h"
#include "core/formats/data/data_file.h"
#include "core/tools/debugging/probes.h"

namespace kiln::cli {
namespace {

class ProbingCommand : public JobCommand
{
    void declare(Flags& flags) override
    {
        declareJob(flags);
        flags.add("--at", "[FILE:]LINE", m_place, "Evaluate before this line runs", {.isRequired = true});
        flags.add("--expr", "EXPRESSION", m_expressions, "What to evaluate, in OpenCL C", {.isRequired = true});
        m_hasVisit =
            &flags.add("--visit", "N", m_visit, "Which of a work-item's visits to the line, from 0 (default: the last)")
                 .isGiven;
        flags.add("--step", "STEP", m_step,
                  "The launch, by its id, kernel or place (default: the first with that line)");
        flags.add("--turn", "N", m_turn, "That launch's turn in its loops, from 0");
        flags.add("--save", "FILE", m_saved, "Save the values, shaped as the launch is; an .npz also gets the visits",
                  {.output = OutputRule{OutputKind::Data, checkDataFileName}});
    }

    void run() override
    {
        start();
        if (!m_saved.empty() && m_expressions.size() > 1 && !isArchive(m_saved))
            refuse("--save: Only an .npz file holds several probes.");
        m_report = {};
        const Control limits = jobControl();
        PreparedRun planned = planFor(Goal::Validate, m_pipeline, m_job, m_target, limits, m_report);
        checkOutputs();
        const std::uint32_t launch = launchNamed(m_step, *m_report.workspace);
        const Breakpoint place = lineNamed("--at", m_place, m_report, planned.plan.launches[launch]);
        for (const std::string& text : m_expressions)
            m_probes.push_back({{text, place.file, place.line},
                                *m_hasVisit ? std::optional(m_visit) : std::nullopt,
                                m_saved.empty() ? "" : fmt::format("probe {}", m_probes.size())});

        Replay replay(std::move(planned), m_report, m_target, limits);
        std::vector<ProbeOutcome> outcomes =
            runProbes(replay, m_pipeline.instrumenter(), m_probes,
                      {m_step.empty() ? std::nullopt : std::optional(launch), m_turn}, false);
        std::vector<BufferLayout> buffers;
        for (std::size_t i = 0; i < outcomes.size(); ++i) {
            if (!outcomes[i].outcome.ok())
                refuse("{}: {}", m_expressions[i], outcomes[i].outcome.message);
            warnAll(warningsOf(outcomes[i]));
            std::ranges::copy(outcomes[i].result.buffers, std::back_inserter(buffers));
        }
        m_outcomes = std::move(outcomes);
        if (m_saved.empty())
            return;
        replay.seek(replay.positionOf(m_outcomes.back().instance) + 1);
        at("--save",
           [&] { replay.data().save(std::span(buffers).first(isArchive(m_saved) ? buffers.size() : 1), m_saved); });
    }

    void printText() const override
    {
        for (std::size_t i = 0; i < m_outcomes.size(); ++i) {
            const ProbeOutcome& probe = m_outcomes[i];
            printOut("{}:{}: {} {} in {}: {}\n", m_probes[i].expression.file, probe.line, probe.type.name,
                     m_expressions[i], describe(probe.instance), describe(probe));
        }
    }

    void addJson(Json& object) const override
    {
        object["probes"] = listOf(m_outcomes, [this](const ProbeOutcome& probe) {
            const SourceExpression& expression = m_probes[&probe - m_outcomes.data()].expression;
            const ProbeResult& result = probe.result;
            const auto number = [&](const Bytes& bytes) {
                return bytes.empty() ? Json()
                                     : numberJson(loadScalar(probe.type.components.front().scalar, bytes.data()));
            };
            Json entry{{"expr", expression.text},    {"type", probe.type.name},    {"file", expression.file},
                       {"line", probe.line},         {"work_items", result.items}, {"reached", result.reached},
                       {"min", number(result.min)},  {"max", number(result.max)},  {"nan", result.nans},
                       {"visits", result.mostVisits}};
            entry.update(instanceJson(probe.instance));
            return entry;
        });
        object["output"] = m_output.text;
    }

    std::string m_place, m_step, m_saved;
    std::vector<std::string> m_expressions;
    std::uint32_t m_turn = 0, m_visit = 0;
    const bool* m_hasVisit = nullptr;

    std::vector<Probe> m_probes;
    std::vector<ProbeOutcome> m_outcomes;
};

} // namespace

std::unique_ptr<Command> makeProbe()
{
    return std::make_unique<ProbingCommand>();
}

} // namespace kiln::cli

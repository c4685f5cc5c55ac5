#include "app/cli/findings.h"
#include "app/cli/running_command.h"
#include "core/devices/run_data.h"
#include "core/formats/data/data_file.h"
#include "core/planning/planner.h"
#include "core/tools/checking/first_nan.h"

namespace kiln::cli {
namespace {

struct BufferStatistics
{
    std::string buffer;
    Statistics statistics;
};

StepPath stepNamed(const Workspace& workspace, const std::string& name)
{
    StepPath found;
    std::vector<std::string> known;
    for (const ListedStep& listed : listSteps(workspace)) {
        const std::string place = placeOfStep(listed.path);
        known.push_back(listed.step->id.empty() ? place : listed.step->id);
        found = listed.step->id == name || place == name ? listed.path : found;
    }
    if (found.empty())
        refuse("There is no step {}. {}", inQuotes(name), suggestion(name, known));
    return found;
}

Json statisticsJson(const BufferStatistics& entry)
{
    const Statistics& figures = entry.statistics;
    return {{"buffer", entry.buffer},         {"min", numberJson(figures.min)},
            {"max", numberJson(figures.max)}, {"mean", figures.mean},
            {"std", figures.deviation},       {"nan", figures.nan},
            {"inf", figures.infinite},        {"zero", figures.zero}};
}

Json hostSpanJson(const HostSpan& span)
{
    return {{"kind", hostKindName(span.kind)}, {"name", span.name}, {"start_ns", span.start}, {"end_ns", span.end}};
}

class RunCommand : public RunningCommand
{
    void declare(Flags& flags) override
    {
        declareJob(flags);
        flags.add("--save", "BUFFER=FILE", m_saves,
                  "Save a buffer after the run, as .npy, .npz, .csv, .tsv, .png, .bin or .raw",
                  {.output = OutputRule{OutputKind::Data, checkDataFileName, true}});
        flags.add("--stats", "BUFFER", m_summarised, "Print a buffer's statistics");
        flags.add("--until", "STEP", m_until, "Stop after a step, by its id or its place, such as steps[2]");
        flags.add("--find-nan", m_findsNan, "Stop at the first launch that turns finite data into NaN or infinity");
        flags.add("--allow-inf", m_allowsInfinity, "With --find-nan, pass over infinities", {.needs = "--find-nan"});
        flags.add("--no-guards", m_isUnguarded, "Leave out the guards that catch writes just outside a buffer",
                  {.excludes = {"--find-nan"}});
        declareTrace(flags);
        declareReport(flags);
    }

    static auto splitSave(const std::string& save) { return splitSetting("--save", save, "BUFFER=FILE"); }

    void run() override
    {
        open();
        m_job.isGuarded = !m_isUnguarded;
        checkOutputs();
        guessLaunch();
        for (const std::string& save : m_saves)
            at("--save", [&] { bufferIndex(*m_job.workspace, splitSave(save).first); });
        for (const std::string& buffer : m_summarised)
            at("--stats", [&] { bufferIndex(*m_job.workspace, buffer); });
        if (!m_until.empty())
            m_job.lastStep = at("--until", [&] { return stepNamed(*m_job.workspace, m_until); });
        runAndCollect([this] { m_findsNan ? adopt(findNan()) : reach(Goal::Run); });
    }

    Report findNan()
    {
        const NanRequest request{m_job, m_target, m_allowsInfinity};
        Report report = findFirstNan(m_pipeline, request, jobControl());
        if (!report.outcome.ok())
            return report;
        m_conclusion = request.allClear();
        // The search makes no checks, and its times are of one launch at a time, so an ordinary run follows.
        Report ordinary = m_pipeline.perform(Goal::Run, m_job, &m_target, {.timeout = ipc::Seconds(m_timeout)});
        ordinary.diagnostics = report.diagnostics;
        return ordinary;
    }

    void collect(const RunResult& result) override
    {
        RunningCommand::collect(result);
        const RunData data(m_target.driver, result.id);
        const auto layoutOf = [&](const std::string& name) {
            return result.buffers.at(bufferIndex(*m_job.workspace, name)).layout;
        };
        for (const std::string& buffer : m_summarised)
            m_statistics.push_back({layoutOf(buffer).name, data.ask(query::Summary{{buffer}})});
        for (const std::string& save : m_saves) {
            const auto [buffer, file] = splitSave(save);
            std::vector<BufferLayout> buffers;
            for (const std::string& other : isArchive(file) ? m_saves : std::vector{save}) {
                if (splitSave(other).second == file && !findNamed(buffers, splitSave(other).first))
                    buffers.push_back(layoutOf(splitSave(other).first));
            }
            if (const std::string& path = file; buffers.front().name == buffer) // An archive is written once.
                at("--save " + save, [&] { data.save(buffers, path); });
        }
    }

    void printResult(const RunResult& result) const override
    {
        RunningCommand::printResult(result);
        Table table{{"BUFFER", "MIN", "MAX", "MEAN", "STD", "NAN", "INF", "ZERO"}};
        for (const auto& [buffer, figures] : m_statistics) {
            table.push_back({buffer, formatFigure(figures.min), formatFigure(figures.max), formatFigure(figures.mean),
                             formatFigure(figures.deviation), formatCount(figures.nan), formatCount(figures.infinite),
                             formatCount(figures.zero)});
        }
        printTable(table, "lrrrrrrr");
    }

    void addJson(Json& object) const override
    {
        RunningCommand::addJson(object);
        object["findings"] = findingsJson(m_report.findings);
        object["clock"] = clockName(result().isHostTimed);
        object["host"] = listOf(result().host, hostSpanJson);
        object["output"] = m_output.text;
        object["output_cut"] = m_output.cut;
        object["stats"] = listOf(m_statistics, statisticsJson);
    }

    /// A run may have ten million events.
    void streamJson() const override
    {
        std::vector<std::string> starts;
        for (const EventLabel& label : result().labels) {
            starts.push_back(dump({{"kind", eventKindName(label.kind)},
                                   {"name", label.name},
                                   {"queue", orNull(label.queue)},
                                   {"step", orNull(placeOfStep(label.path))}}));
            starts.back().pop_back();
        }
        const std::vector<Event>& events = result().events;
        printOut(",\"events\":[");
        for (const Event& event : events) {
            printOut(R"({}{},"queued_ns":{},"submit_ns":{},"start_ns":{},"end_ns":{}}})",
                     &event == events.data() ? "" : ",", starts.at(event.label), event.queued, event.submitted,
                     event.started, event.ended);
        }
        printOut("]");
    }

    std::vector<std::string> m_saves, m_summarised;
    std::string m_until;
    bool m_findsNan = false, m_allowsInfinity = false, m_isUnguarded = false;

    std::vector<BufferStatistics> m_statistics;
};

} // namespace

std::unique_ptr<Command> makeRun()
{
    return std::make_unique<RunCommand>();
}

} // namespace kiln::cli

#include "app/cli/command.h"
#include "app/cli/recording_text.h"
#include "core/formats/trace.h"
#include "core/model/limits.h"

namespace kiln::cli {
namespace {

class LaunchesCommand : public Command
{
    void declare(Flags& flags) override
    {
        flags.add("DIR", "", m_folder, "A recording's folder", {.isRequired = true});
        flags.add("--all", m_showsAll, "List every launch, not only the captured ones and each kernel's first");
        flags.add("--kernel", "NAME", m_kernel, "List only this kernel's launches, and all of them");
        flags.add("--baseline", "DIR", m_baselineFolder, "Compare with this recording");
        flags.add("--trace", "FILE", m_traceFile, "Write the timeline as a Chrome trace (.json) or a table (.csv)",
                  {.output = OutputRule{OutputKind::Report, checkTraceFileName}});
    }

    void run() override
    {
        checkOutputs();
        m_recording = readRecording(m_folder);
        if (!m_kernel.empty() && !findNamed(m_recording.kernels, m_kernel))
            refuse("--kernel: There is no kernel {}. {}", inQuotes(m_kernel),
                   suggestion(m_kernel, namesOf(m_recording.kernels)));
        if (!m_baselineFolder.empty())
            m_changes = compareRecordings(at("--baseline", [&] { return digestOf(readRecording(m_baselineFolder)); }),
                                          digestOf(m_recording));
        if (!m_traceFile.empty())
            saveTrace(m_traceFile, m_recording.timeline, fmt::format("{}", fmt::join(m_recording.devices, ", ")));
        m_conclusion = m_recording.summary();
    }

    bool isChosen(const RecordedLaunch& launch) const
    {
        return m_kernel.empty() || m_recording.kernels[launch.kernel].name == m_kernel;
    }

    void printText() const override
    {
        if (!succeeded())
            return;
        const auto sizes = [](const Shape& shape) { return fmt::format("{}", fmt::join(shape, " × ")); };
        Table table{{"LAUNCH", "KERNEL", "START", "TIME", "GLOBAL", "LOCAL", ""}};
        std::size_t hidden = 0;
        for (const RecordedLaunch& launch : m_recording.launches) {
            const bool isShown =
                isChosen(launch) && (m_showsAll || !m_kernel.empty() || launch.isSlowed || launch.ordinal == 0);
            hidden += isChosen(launch) && !isShown;
            const Event* event = m_recording.eventOf(launch);
            if (isShown)
                table.push_back({std::to_string(launch.index),
                                 fmt::format("{}:{}", m_recording.kernels[launch.kernel].name, launch.ordinal),
                                 event ? formatDuration(static_cast<double>(event->started)) : "",
                                 event ? formatDuration(static_cast<double>(event->duration())) : "unfinished",
                                 sizes(launch.globalSize()), sizes(launch.localSize()),
                                 launch.capture > 0 ? "captured"
                                 : launch.isSlowed  ? "slowed by a failed capture"
                                                    : ""});
        }
        printTable(table, "rlrrlll");
        if (hidden > 0)
            printOut("--all lists the other {}.\n\n", formatCount(hidden));
        printOut("{}{}", describeChanges(m_recording, m_changes), describeRecording(m_recording));
        printWritten(m_traceFile);
    }

    void addJson(Json& object) const override { object.update(recordingJson(m_recording, m_changes)); }

    void streamJson() const override
    {
        std::vector<std::string> names;
        for (const RecordedKernel& kernel : m_recording.kernels)
            names.push_back(dump(kernel.name));
        fmt::memory_buffer text;
        const char* separator = "";
        writeOutput(R"(,"launches":[)");
        for (const RecordedLaunch& launch : m_recording.launches) {
            if (!isChosen(launch))
                continue;
            fmt::format_to(
                fmt::appender(text),
                R"({}{{"index":{},"name":{},"ordinal":{},"captured":{},"slowed":{},"global":[{}],"local":[{}],)",
                std::exchange(separator, ","), launch.index, names[launch.kernel], launch.ordinal, launch.capture > 0,
                launch.isSlowed, fmt::join(std::span(launch.global).first(launch.dimensions), ","),
                fmt::join(std::span(launch.local).first(launch.local[0] > 0 ? launch.dimensions : 0), ","));
            if (const Event* event = m_recording.eventOf(launch))
                fmt::format_to(fmt::appender(text), R"("start_ns":{},"end_ns":{}}})", event->started, event->ended);
            else
                text.append(std::string_view(R"("start_ns":null,"end_ns":null})"));
            if (text.size() > limits::MiB) {
                writeOutput({text.data(), text.size()});
                text.clear();
            }
        }
        writeOutput(fmt::to_string(text) + "]");
    }

    std::string m_folder, m_kernel, m_baselineFolder, m_traceFile;
    bool m_showsAll = false;

    Recording m_recording;
    std::vector<KernelChange> m_changes;
};

} // namespace

std::unique_ptr<Command> makeLaunches()
{
    return std::make_unique<LaunchesCommand>();
}

} // namespace kiln::cli

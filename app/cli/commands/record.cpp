#include "core/tools/recording/record.h"
#include "app/cli/command.h"
#include "app/cli/recording_text.h"
#include "core/devices/setup.h"
#include "core/ipc/remote.h"
#include "core/os/interruption.h"

namespace kiln::cli {
namespace {

class RecordCommand : public Command
{
    void declare(Flags& flags) override
    {
        flags.rest = &m_request.setup.command;
        flags.add("-o,--output", "DIR", m_folder, "The recording's folder; an older recording there is replaced",
                  {.isRequired = true, .ifEmpty = "A folder's name is needed"});
        flags.add("--capture", "WHICH", m_captures, "Capture first (of each kernel), all, KERNEL[:N[-M]] or N[-M]");
        flags.add("--budget", "MIB", m_budget, "The most disk space for captured data (default: 4096)",
                  {.range = std::pair(1, 1 << 30)});
        flags.add("--replace", "KERNEL=FILE", m_replacements, "Run a kernel from this source or workspace instead");
        flags.add("--baseline", "DIR", m_baselineFolder,
                  "Compare with this recording (default with --replace: the one in DIR)");
        flags.add("--folder", "FOLDER", m_request.setup.folder, "The application's working folder");
        flags.add("--env", "NAME=VALUE", m_request.setup.environment, "Set a variable for the application");
        const Flag& host =
            flags.add("--host", "USER@HOST", m_request.host.name, "Run it on another machine, through ssh");
        flags.add("--worker", "PATH", m_request.host.worker, "The path of kiln-worker on that machine",
                  {.needs = "--host"});
        flags.checks.emplace_back([this, &host] {
            if (host.isGiven)
                at("--host", [&] { ipc::checkHostName(m_request.host.name); });
        });
    }

    void readFlags()
    {
        if (m_request.setup.command.empty())
            refuse("Give the application and its arguments after --, as in: kiln-cli record -o rec -- ./program");
        m_request.output = m_folder;
        m_request.sharesStreams = true;
        m_request.setup.budget = std::uint64_t{m_budget} * limits::MiB;
        for (const std::string& text : m_captures)
            m_request.setup.captures.push_back(at("--capture", [&] { return parseCaptureChoice(text); }));
        for (const std::string& text : m_replacements) {
            const auto given = splitSetting("--replace", text, "KERNEL=FILE");
            m_request.setup.replacements.push_back(
                at("--replace", [&] { return replacementFrom(openJob(given.second), given.first); }));
        }
        if (!m_request.host.isRemote() || !m_request.host.worker.empty())
            return;
        const DeviceSetup setup = loadSetup();
        if (const Host* known = findNamed(setup.hosts, m_request.host.name))
            m_request.host = *known;
    }

    void run() override
    {
        readFlags();
        std::optional<RecordingDigest> baseline;
        if (!m_baselineFolder.empty())
            baseline = at("--baseline", [&] { return digestOf(readRecording(m_baselineFolder)); });
        else if (!m_replacements.empty() && isRecording(m_folder))
            attempt([&] { baseline = digestOf(readRecording(m_folder)); });

        std::optional<os::Interruption> interruption; // An application on this machine gets the signals itself.
        RecordControl control;
        if (m_request.host.isRemote())
            control.stop = interruption.emplace().token();
        control.onProgress = [](const RecordingProgress& progress) {
            writeOutput(progress.output);
            printErr("{}", progress.errors);
        };
        m_exitStatus = record(m_request, control);
        m_recording = readRecording(m_folder);
        if (baseline)
            m_changes = compareRecordings(*baseline, digestOf(*m_recording));
        else if (!m_replacements.empty())
            m_recording->notes.emplace_back(
                "To compare, record the unchanged application first, into the same folder or that of --baseline.");
        if (baseline && !baseline->edited.empty())
            m_recording->notes.push_back(
                fmt::format("The baseline is not the unchanged application: it had an edited {}. Keep the "
                            "unchanged one's recording in a folder of its own, and pass --baseline.",
                            fmt::join(baseline->edited, " and ")));
        noteUnusedChoices();
    }

    void noteUnusedChoices()
    {
        const std::vector<RecordedKernel>& kernels = m_recording->kernels;
        for (std::size_t i = 0; i < m_captures.size() && !kernels.empty(); ++i) {
            const CaptureChoice& choice = m_request.setup.captures[i];
            const RecordedKernel* kernel = findNamed(kernels, choice.kernel);
            const std::uint64_t count = kernel ? kernel->launches : m_recording->launches.size();
            if (!kernel && !choice.kernel.empty())
                m_recording->notes.push_back(fmt::format("The application launched no kernel {}. {}",
                                                         inQuotes(choice.kernel),
                                                         suggestion(choice.kernel, namesOf(kernels))));
            else if (choice.first >= count)
                m_recording->notes.push_back(
                    fmt::format("--capture {} took nothing: the last launch was number {}.", m_captures[i], count - 1));
        }
    }

    // Standard output is the application's.
    void printText() const override
    {
        if (m_recording)
            printErr("\n{}{}Recorded in {}. {}\n", describeChanges(*m_recording, m_changes),
                     describeRecording(*m_recording), m_folder, m_recording->summary());
    }

    void addJson(Json& object) const override
    {
        object.update(recordingJson(m_recording ? *m_recording : Recording(), m_changes));
    }

    int ownExitStatus() const override { return m_exitStatus; }

    RecordRequest m_request;
    std::string m_folder, m_baselineFolder;
    std::vector<std::string> m_captures, m_replacements;
    std::uint32_t m_budget = limits::captureBytes / limits::MiB;

    int m_exitStatus = 0;
    std::optional<Recording> m_recording;
    std::vector<KernelChange> m_changes;
};

} // namespace

std::unique_ptr<Command> makeRecord()
{
    return std::make_unique<RecordCommand>();
}

} // namespace kiln::cli

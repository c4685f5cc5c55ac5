#include "core/tools/recording/recording.h"

#include "core/formats/files.h"
#include "core/formats/json_tree.h"
#include "core/hosting/recorded_application.h"
#include "core/model/opencl_errors.h"
#include "core/model/text.h"
#include "core/os/child_process.h"
#include "core/os/files.h"
#include "core/tools/recording/log_reader.h"

#include <nlohmann/json.hpp>

#include <numeric>

namespace kiln {
namespace {

namespace fs = std::filesystem;

/// Returns why nothing was recorded, for the case that nothing was. `launches` gets the number that the recorder
/// counted.
std::string readManifest(Recording& recording, std::uint64_t& launches)
{
    const std::string text = readText(recording.folder / recording::manifestName, limits::workspaceBytes).text;
    parseJson(text); // for its messages, and its limit on nesting
    try {
        const auto manifest = nlohmann::json::parse(text);
        if (const auto format = manifest.at("format").get<double>(); format != recording::format)
            refuse("It has the format {}, and this Kiln reads {}. Open it with a newer Kiln.", format,
                   recording::format);
        recording.command = manifest.value("command", std::vector<std::string>());
        recording.workingFolder = manifest.value("folder", "");
        for (const auto& entry : manifest.value("/settings/replace"_json_pointer, nlohmann::json::array()))
            recording.replaced.push_back(entry.at("kernel"));
        if (!manifest.contains("end"))
            return {};
        const auto& end = manifest.at("end");
        recording.exitStatus = end.at("status").get<int>();
        launches = end.at("launches");
        if (end.at("processes") == 0)
            return "The recorder was not loaded. The program may be linked statically, be set-user-ID, be built for "
                   "another "
                   "processor, or run in a container.";
        if (end.at("drivers") == 0)
            return "The application loaded no OpenCL driver. It may not have OpenCL switched on, may have found no "
                   "driver, "
                   "or may hand its work to a process that does not inherit its environment.";
        return "The application loaded an OpenCL driver, but launched no kernel. See its own messages, and any failed "
               "calls.";
    } catch (const nlohmann::json::exception&) {
        refuse("It lacks something that Kiln writes there.");
    }
}

void sumUpKernels(Recording& recording)
{
    std::vector<std::vector<std::int64_t>> plain(recording.kernels.size()), slowed(plain.size());
    for (const RecordedLaunch& launch : recording.launches) {
        RecordedKernel& kernel = recording.kernels[launch.kernel];
        ++kernel.launches;
        kernel.captured += launch.capture > 0;
        if (const Event* event = recording.eventOf(launch)) {
            kernel.total = std::min(kernel.total + event->duration(), std::int64_t{1} << 61);
            (launch.isSlowed ? slowed : plain)[launch.kernel].push_back(event->duration());
        }
    }
    for (std::size_t i = 0; i < plain.size(); ++i) {
        std::vector<std::int64_t>& times = plain[i].empty() ? slowed[i] : plain[i];
        const auto middle = times.begin() + std::ssize(times) / 2;
        std::ranges::nth_element(times, middle);
        recording.kernels[i].median = times.empty() ? 0 : static_cast<double>(*middle);
    }
    std::vector<std::uint32_t> order(plain.size()), positions(plain.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t i) { return recording.kernels[i].total; });
    std::vector<RecordedKernel> sorted;
    for (const std::uint32_t i : order) {
        positions[i] = sorted.size();
        sorted.push_back(std::move(recording.kernels[i]));
    }
    recording.kernels = std::move(sorted);
    for (RecordedLaunch& launch : recording.launches)
        launch.kernel = positions[launch.kernel];
}

void addClosingNotes(Recording& recording, const std::string& whyNothing, std::uint64_t counted)
{
    if (const std::string signal = os::fromShellCode(*recording.exitStatus).signal; !signal.empty())
        recording.notes.push_back(fmt::format("The application ended by a signal: {}.", signal));
    if (recording.launches.size() < counted)
        recording.notes.push_back(
            fmt::format("The recording has only {} of the {} launches. A log is missing or cut short.",
                        formatCount(recording.launches.size()), formatCount(counted)));
    else if (recording.launches.empty())
        recording.notes.push_back("No launch was recorded. " + whyNothing);
    if (const auto count = std::ranges::count(recording.launches, RecordedLaunch::noEvent, &RecordedLaunch::event))
        recording.notes.push_back(fmt::format(
            "{} of the launches had not finished when the application ended, or failed.", formatCount(count)));
    for (const std::string& kernel : recording.replaced) {
        const auto isAboutIt = [&](const std::string& note) { return note.starts_with("The edited " + kernel + " "); };
        if (std::ranges::none_of(recording.notes, isAboutIt))
            recording.notes.push_back(
                fmt::format("Nothing was replaced by the edited {}, since the application made no such kernel. {}",
                            kernel, suggestion(kernel, namesOf(recording.kernels))));
    }
}

} // namespace

std::string FailedCall::text() const
{
    return fmt::format("{}{} failed{} with {}. {}", function, subject.empty() ? "" : " (" + subject + ")",
                       count > 1 ? fmt::format(" {} times", formatCount(count)) : "", openClErrorName(error),
                       openClErrorMeaning(error));
}

const RecordedLaunch* Recording::launchAt(std::uint64_t index) const
{
    const auto found = std::ranges::lower_bound(launches, index, {}, &RecordedLaunch::index);
    return found != launches.end() && found->index == index ? &*found : nullptr;
}

bool Recording::hasReplaced(const std::string& kernel) const
{
    return contains(notes, "The edited " + kernel + " took the place of the application's.");
}

std::string Recording::summary() const
{
    std::uint64_t captured = 0;
    double time = 0;
    for (const RecordedKernel& kernel : kernels) {
        captured += kernel.captured;
        time += static_cast<double>(kernel.total);
    }
    return launches.empty()
             ? "No launches."
             : fmt::format("{} launch{} of {} took {} on the device; {} captured.", formatCount(launches.size()),
                           launches.size() == 1 ? "" : "es", plural(kernels.size(), "kernel"), formatDuration(time),
                           captured > 0 ? formatCount(captured) : "none");
}

bool isRecording(const fs::path& folder)
{
    std::error_code unreadable;
    return fs::exists(folder / recording::manifestName, unreadable);
}

Recording readRecording(const fs::path& folder, const std::stop_token& stop)
{
    if (!isRecording(folder))
        refuse("{} is no recording: it has no {} that you may read. kiln-cli record makes one.", folder.string(),
               recording::manifestName);
    Recording recording{.folder = fs::absolute(folder)};
    const auto reading = [&](std::string_view name, const auto& read) {
        if (const Outcome outcome = attempt(read); !outcome.ok())
            refuse("The recording {} cannot be read. {}: {}", folder.string(), name, outcome.text());
    };
    std::string whyNothing;
    std::uint64_t counted = 0;
    reading(recording::manifestName, [&] { whyNothing = readManifest(recording, counted); });
    LogReader logs(recording);
    for (const fs::path& path : os::entriesOf(folder)) {
        if (const std::string name = path.filename(); isLogName(name))
            reading(name, [&] { logs.read(os::MappedFile(path, os::MappedFile::Access::Read).bytes(), stop); });
    }
    if (stop.stop_requested())
        throw Error({Status::Stopped, "Stopped."});
    logs.finish();
    sumUpKernels(recording);
    recording.hints = hintsFor(recording, logs.costs());
    if (recording.exitStatus)
        addClosingNotes(recording, whyNothing, counted);
    return recording;
}

} // namespace kiln

#include "core/hosting/recorded_application.h"

#include "core/model/error.h"
#include "core/model/recording_format.h"
#include "core/model/text.h"
#include "core/os/files.h"
#include "core/os/process.h"

#include <nlohmann/json.hpp>

#include <cstring>
#include <fstream>

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view replacementPrefix = "edited-";

void writePrivateFile(const fs::path& path, std::string_view bytes)
{
    const fs::path temporary = path.parent_path() / ".new";
    if (!(std::ofstream(temporary, std::ios::binary) << bytes << std::flush))
        refuse("Cannot write {}. Is the disk full?", path.string());
    fs::permissions(temporary, fs::perms::owner_read | fs::perms::owner_write);
    fs::rename(temporary, path);
}

/// Returns an empty path if the user has no such folder.
fs::path prepareSourceCache()
{
    constexpr std::uint64_t mostBytes = 256 * limits::MiB;
    const char *cache = std::getenv("XDG_CACHE_HOME"), *home = std::getenv("HOME");
    fs::path folder = (cache && *cache ? fs::path(cache) : fs::path(home ? home : "") / ".cache") / "kiln/sources";
    const Outcome outcome = attempt([&] {
        fs::create_directories(folder = fs::absolute(folder));
        fs::permissions(folder, fs::perms::owner_all);
        std::multimap<fs::file_time_type, fs::path, std::greater<>> newestFirst;
        for (const fs::path& file : os::entriesOf(folder))
            newestFirst.emplace(fs::last_write_time(file), file);
        std::uint64_t bytes = 0;
        for (const auto& [time, file] : newestFirst) {
            bytes += fs::file_size(file);
            if (bytes > mostBytes)
                fs::remove(file);
        }
    });
    return outcome.ok() || fs::is_directory(folder) ? folder : fs::path();
}

/// A recording holds no environment variables, so those that `env` would set are left out.
std::vector<std::string> withoutSettings(std::vector<std::string> command)
{
    for (auto word = command.begin(); word != command.end(); ++word) {
        if (fs::path(*word).filename() != "env")
            continue;
        const auto end = std::find_if(word + 1, command.end(), [](const std::string& next) {
            return !next.starts_with('-') && next.find('=') == std::string::npos;
        });
        command.erase(std::remove_if(word + 1, end, [](const std::string& next) { return !next.starts_with('-'); }),
                      end);
    }
    return command;
}

} // namespace

bool isLogName(std::string_view name)
{
    const auto isPart = [](char letter) { return letter == '-' || (letter >= '0' && letter <= '9'); };
    using recording::logPrefix, recording::logSuffix;
    return name.starts_with(logPrefix) && name.ends_with(logSuffix)
        && std::ranges::all_of(name.substr(logPrefix.size(), name.size() - logPrefix.size() - logSuffix.size()),
                               isPart);
}

bool isDataName(std::string_view name)
{
    const std::string start = std::string(recording::dataName) + "/";
    return name.starts_with(start) && name.size() == start.size() + recording::DataName().size()
        && name.find_first_not_of("0123456789abcdef", start.size()) == std::string_view::npos;
}

std::uint64_t endOfRecords(std::span<const std::byte> log, std::uint64_t start)
{
    for (recording::Header header; start + sizeof(header) <= log.size(); start += header.size) {
        std::memcpy(&header, &log[start], sizeof(header));
        if (header.size < sizeof(header) || header.size % 8 != 0 || start + header.size > log.size())
            break;
    }
    std::atomic_thread_fence(std::memory_order_acquire);
    return start;
}

void checkRecordingFolder(const fs::path& folder)
{
    if (fs::exists(folder) && !fs::is_directory(folder))
        refuse("{} is a file, and a recording is a folder.", folder.string());
    if (!os::entriesOf(folder).empty()
        && !(fs::exists(folder / recording::manifestName) && fs::exists(folder / recording::countersName)))
        refuse("{} has other files in it. Choose a new or empty folder.", folder.string());
}

void prepareRecordingFolder(const fs::path& folder)
{
    const std::vector<fs::path> entries = fs::is_directory(folder) ? os::entriesOf(folder) : std::vector<fs::path>();
    const auto isOwn = [](const fs::path& entry) {
        const std::string name = entry.filename();
        return isLogName(name) || name.starts_with(replacementPrefix) || name == recording::manifestName
            || name == recording::countersName || name == recording::dataName;
    };
    checkRecordingFolder(folder);
    for (const fs::path& entry : entries) {
        if (isOwn(entry))
            fs::remove_all(entry);
    }
    fs::create_directories(folder / recording::dataName);
    for (const fs::path& own : {folder, folder / recording::dataName})
        fs::permissions(own, fs::perms::owner_all);
    writePrivateFile(folder / recording::countersName, std::string(sizeof(recording::Counters), '\0'));
    writePrivateFile(folder / recording::manifestName, fmt::format(R"({{"format": {}}})", recording::format));
}

RecordedApplication::RecordedApplication(const RecordingSetup& setup, const fs::path& folder,
                                         os::Application::Streams streams)
    : m_setup(setup)
    , m_folder(fs::absolute(folder))
    , m_sourceCache(prepareSourceCache())
{
    if (setup.command.empty())
        refuse("There is no command to record.");
    m_counters.emplace(m_folder / recording::countersName, os::MappedFile::Access::Write);
    for (const Replacement& replacement : setup.replacements)
        writePrivateFile(m_folder / fmt::format("{}{}.cl", replacementPrefix, replacement.kernel), replacement.source);
    writeManifest();
    m_application.emplace(setup.command, setup.folder, environment(), streams);
}

/// The dynamic linker splits its list at spaces and colons.
std::string RecordedApplication::recorderPath()
{
    const fs::path path = os::helperPath(fmt::format("kiln-recorder{}", os::Library::extension));
    if (!fs::exists(path))
        refuse("The recorder {} is missing. Install Kiln whole, or unpack its portable archive.", path.string());
    if (path.native().find_first_of(" :") == std::string::npos)
        return path;
    const fs::path link = m_linkFolder.emplace(fs::temp_directory_path(), "kiln-recorder-").path() / path.filename();
    fs::create_symlink(path, link);
    return link;
}

std::vector<std::string> RecordedApplication::environment()
{
    std::vector<std::string> settings = m_setup.environment;
    const auto valueOf = [&](const std::string& name) -> std::string {
        const auto given = std::find_if(settings.rbegin(), settings.rend(),
                                        [&](const std::string& setting) { return setting.starts_with(name + "="); });
        const char* own = std::getenv(name.c_str());
        return given != settings.rend() ? given->substr(name.size() + 1) : own ? own : "";
    };
    const auto append = [&](const std::string& name, const std::string& value) {
        const std::string old = valueOf(name);
        settings.push_back(fmt::format("{}={}{}{}", name, old, old.empty() ? "" : ":", value));
    };
    append("LD_PRELOAD", recorderPath());
    append("ASAN_OPTIONS", "verify_asan_link_order=0"); // or a program with the sanitizer refuses any preloaded library
    settings.push_back(fmt::format("{}={}", recording::folderVariable, m_folder.string()));
    // These libraries then build from the source, which a cached binary would hide.
    if (!m_setup.captures.empty() || !m_setup.replacements.empty()) {
        for (const auto& [name, value] :
             {std::pair("PYOPENCL_NO_CACHE", "1"), std::pair("OPENCV_OPENCL_CACHE_ENABLE", "0")}) {
            if (valueOf(name).empty())
                settings.push_back(fmt::format("{}={}", name, value));
        }
    }
    return settings;
}

void RecordedApplication::writeManifest() const
{
    using Json = nlohmann::ordered_json;
    Json captures = Json::array(), replacements = Json::array();
    for (const CaptureChoice& choice : m_setup.captures)
        captures.push_back({{"kernel", choice.kernel},
                            {"each", choice.isOfEachKernel},
                            {"first", choice.first},
                            {"last", choice.last}});
    for (const Replacement& replacement : m_setup.replacements)
        replacements.push_back(
            {{"kernel", replacement.kernel}, {"file", fmt::format("{}{}.cl", replacementPrefix, replacement.kernel)}});
    Json manifest{{"format", recording::format},
                  {"command", withoutSettings(m_setup.command)},
                  {"folder", fs::absolute(m_setup.folder.empty() ? "." : m_setup.folder).lexically_normal().string()},
                  {"settings",
                   {{"capture", captures},
                    {"replace", replacements},
                    {"budget", m_setup.budget},
                    {"source_cache", m_sourceCache.string()}}}};
    if (m_exitStatus) {
        const auto& counters = *reinterpret_cast<const recording::Counters*>(m_counters->bytes().data());
        manifest["end"] = {{"status", *m_exitStatus},
                           {"processes", counters.processes.load()},
                           {"drivers", counters.drivers.load()},
                           {"launches", counters.launches.load()}};
    }
    writePrivateFile(m_folder / recording::manifestName,
                     manifest.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

RecordingProgress RecordedApplication::wait(std::chrono::milliseconds limit)
{
    RecordingProgress progress;
    progress.exitStatus = m_application->wait(limit, progress.output, progress.errors);
    if (std::exchange(m_exitStatus, progress.exitStatus) != m_exitStatus) {
        m_hasSentManifest = false;
        attempt([&] { writeManifest(); }); // Without its end, as on a full disk, the recording still opens.
    }
    return progress;
}

void RecordedApplication::captureNext(std::uint32_t launches)
{
    reinterpret_cast<recording::Counters*>(m_counters->bytes().data())->wantedCaptures += launches;
}

// The logs' ends are taken first and sent last, so that no record arrives before the data that it names.
void RecordedApplication::addNewPieces(RecordingProgress& progress)
{
    std::uint64_t room = 32 * limits::MiB;
    std::vector<std::pair<std::string, std::uint64_t>> ends;
    for (const fs::path& path : os::entriesOf(m_folder)) {
        if (const std::string name = path.filename(); isLogName(name))
            ends.emplace_back(name,
                              endOfRecords(os::MappedFile(path, os::MappedFile::Access::Read).bytes(), m_sent[name]));
    }
    for (const fs::path& path : os::entriesOf(m_folder / recording::dataName)) {
        if (const std::string name = path.lexically_relative(m_folder); isDataName(name))
            ends.emplace(ends.begin(), name, fs::file_size(path));
    }
    const auto add = [&](const std::string& name, std::uint64_t offset, std::uint64_t size) {
        const os::MappedFile file(m_folder / name, os::MappedFile::Access::Read);
        const std::span<const std::byte> part = file.bytes().subspan(offset, size);
        progress.pieces.push_back({name, offset, {reinterpret_cast<const char*>(part.data()), part.size()}});
    };
    for (const auto& [name, end] : ends) {
        const bool isNew = !m_sent.contains(name);
        std::uint64_t& sent = m_sent[name];
        const std::uint64_t size = std::min(end - sent, room);
        if (size > 0 || isNew)
            add(name, std::exchange(sent, sent + size), size);
        room -= size;
        progress.hasMorePieces |= sent < end;
    }
    if (const std::string name(recording::manifestName);
        !progress.hasMorePieces && !std::exchange(m_hasSentManifest, true))
        add(name, 0, fs::file_size(m_folder / name));
}

} // namespace kiln

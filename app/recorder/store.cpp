#include "app/recorder/store.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

namespace kiln::recorder {
namespace {

namespace fs = std::filesystem;

/// No reader ever sees a part of the file.
bool writeWhole(const fs::path& path, std::string_view bytes)
{
    const fs::path temporary = path.parent_path() / ("." + std::to_string(::gettid()));
    const int file = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    ssize_t written = 0;
    while (file >= 0 && !bytes.empty() && (written = ::write(file, bytes.data(), bytes.size())) > 0)
        bytes.remove_prefix(written);
    const bool isWritten =
        file >= 0 && ::close(file) == 0 && bytes.empty() && ::rename(temporary.c_str(), path.c_str()) == 0;
    if (!isWritten)
        ::unlink(temporary.c_str());
    return isWritten;
}

[[noreturn]] void endCapturing(const std::string& reason)
{
    counters()->isFull = 1;
    throw CaptureFailure(reason + " No further launch is captured.");
}

/// `store` gives what stands for a text.
Json describeProgram(const Program& program, const auto& store)
{
    Json units = Json::array();
    for (const Unit& unit : program) {
        Json headers = Json::array();
        for (const auto& [path, text] : unit.headers)
            headers.push_back({{"path", path}, {"data", store(text)}});
        units.push_back({{"form", unit.form},
                         {"data", store(unit.code)},
                         {"options", unit.options},
                         {"folder", unit.folder},
                         {"headers", std::move(headers)}});
    }
    return units;
}

Settings readSettings()
{
    Settings read;
    try {
        const Json given = Json::parse(readFile(folder() / recording::manifestName).value_or("")).at("settings");
        for (const Json& choice : given.at("capture"))
            read.choices.push_back({choice.at("kernel"), choice.at("each"), choice.at("first"), choice.at("last")});
        for (const Json& entry : given.at("replace"))
            read.replacements[entry.at("kernel")] =
                readFile(folder() / entry.at("file").get<std::string>()).value_or("");
        read.budget = given.at("budget");
        read.sourceCache = given.at("source_cache").get<std::string>();
    } catch (const Json::exception&) {
        Locked()->note("The recorder cannot read its settings, so it captures and replaces nothing.");
    }
    return read;
}

} // namespace

const Settings& settings()
{
    static const auto* const read = new Settings(readSettings());
    return *read;
}

std::optional<std::string> readFile(const fs::path& path)
{
    constexpr std::uint64_t largest = 256 << 20;
    std::error_code error;
    const std::uint64_t size = fs::file_size(path, error);
    if (error || size > largest)
        return {};
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
        return {};
    return bytes;
}

void requireRoom(std::uint64_t bytes)
{
    if (bytes > settings().budget)
        endCapturing("The captured data have reached the budget of " + std::to_string(settings().budget >> 20)
                     + " MiB.");
}

std::string storeData(std::string_view bytes)
{
    std::string name = hashOf(bytes);
    const fs::path path = folder() / recording::dataName / name;
    if (::access(path.c_str(), F_OK) == 0)
        return name;
    requireRoom(counters()->dataBytes += bytes.size());
    if (!writeWhole(path, bytes))
        endCapturing("The recorder cannot write to its folder; the disk may be full.");
    return name;
}

std::string storeJson(const Json& json)
{
    return storeData(json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

Json storeProgram(const Program& program)
{
    return describeProgram(program, storeData);
}

// CBOR takes texts in any encoding.
void rememberSource(std::string_view binary, const Program& program)
{
    std::string bytes;
    Json::to_cbor(describeProgram(program, std::identity()), bytes);
    if (!settings().sourceCache.empty())
        writeWhole(settings().sourceCache / hashOf(binary), bytes);
}

std::optional<Program> recallSource(std::string_view binary)
{
    const fs::path path = settings().sourceCache / hashOf(binary);
    Program program;
    try {
        for (const Json& unit : Json::from_cbor(readFile(path).value_or(""))) {
            program.push_back({unit.at("form"), unit.at("data"), unit.at("options"), unit.at("folder")});
            for (const Json& header : unit.at("headers"))
                program.back().headers[header.at("path")] = header.at("data");
        }
    } catch (const Json::exception&) {
        return {};
    }
    ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0); // The files that have not been used for longest go first.
    return program.empty() ? std::nullopt : std::optional(std::move(program));
}

} // namespace kiln::recorder

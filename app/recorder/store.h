#pragma once

#include "app/recorder/process.h"
#include "core/model/data_hash.h"

#include <nlohmann/json.hpp>

#include <optional>

// The recording's data files and settings, and the user's cache of the sources of binaries.

namespace kiln::recorder {

using Json = nlohmann::json;
using recording::hashOf;

/// Says why a launch cannot be captured.
using CaptureFailure = std::runtime_error;

/// The manifest's "settings".
struct Settings
{
    /// Takes the launches from `first` to `last`: of one kernel, of each kernel, or among all launches.
    struct Choice
    {
        std::string kernel;
        bool isOfEachKernel = false;
        std::uint64_t first = 0, last = 0;
    };

    std::vector<Choice> choices;
    std::uint64_t budget = 0;
    std::map<std::string, std::string> replacements; ///< sources by kernel
    std::filesystem::path sourceCache;
};

const Settings& settings();

std::optional<std::string> readFile(const std::filesystem::path& path);

/// Throws if that many more bytes would pass the budget, which ends all capturing.
void requireRoom(std::uint64_t bytes);
/// Adds a data file to the recording, unless it has that already, and returns its name.
std::string storeData(std::string_view bytes);
std::string storeJson(const Json& json);
/// Stores the program's texts, and returns its description.
Json storeProgram(const Program& program);

/// An application that caches a binary loads exactly these bytes again, so they identify its source.
void rememberSource(std::string_view binary, const Program& program);
std::optional<Program> recallSource(std::string_view binary);

} // namespace kiln::recorder

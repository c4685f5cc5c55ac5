#pragma once

#include "core/building/report.h"
#include "core/model/text.h"

#include <nlohmann/json.hpp>

namespace kiln::cli {

/// Nothing more is written once a write has failed.
void writeOutput(std::string_view text);
/// Returns the error of the first write to standard output that failed, if any.
std::error_code flushOutput();

template<typename... Args>
void printOut(fmt::format_string<Args...> format, Args&&... args)
{
    writeOutput(fmt::format(format, std::forward<Args>(args)...));
}

template<typename... Args>
void printErr(fmt::format_string<Args...> format, Args&&... args)
{
    flushOutput();
    const std::string text = fmt::format(format, std::forward<Args>(args)...);
    std::fwrite(text.data(), 1, text.size(), stderr);
}

using Table = std::vector<std::vector<std::string>>;

/// `alignments` has an l or an r for each column. A table with only its heading is left out.
std::string formatTable(const Table& table, std::string_view alignments);
inline void printTable(const Table& table, std::string_view alignments)
{
    writeOutput(formatTable(table, alignments));
}
/// Prints to standard error, with `lead` before each message.
void printDiagnostics(const std::vector<Diagnostic>& diagnostics, const std::string& lead = {});
/// Prints to standard error, and nothing for a success.
void printFailure(const Outcome& outcome);
/// Prints "Wrote FILE.", and nothing for an empty name.
void printWritten(const std::string& file);

using Json = nlohmann::ordered_json;

template<typename Items, typename Write>
Json listOf(const Items& items, Write write)
{
    Json list = Json::array();
    for (const auto& item : items)
        list.push_back(write(item));
    return list;
}

/// Null for an empty text or list, and for the line or column 0.
template<typename Value>
Json orNull(const Value& value)
{
    return value == Value() ? Json() : Json(value);
}

template<typename Value>
Json orNull(const std::optional<Value>& value)
{
    return value ? Json(*value) : Json();
}

/// Null for a figure that is not above 0, which stands for unknown.
template<typename Figure>
Json ifPositive(Figure figure)
{
    return figure > 0 ? Json(figure) : Json();
}

std::string dump(const Json& json);
Json deviceJson(const DeviceInfo& device);
/// The status, the message and the diagnostics, with which every command's object begins.
Json reportJson(const Report& report);

} // namespace kiln::cli

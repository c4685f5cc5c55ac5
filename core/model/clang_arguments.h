#pragma once

#include "core/model/device.h"
#include "core/model/program.h"

// How Clang is made to read a program as a device's compiler would.

namespace kiln::clang {

// The folder of the files that Kiln gives Clang from memory. None of them exists on disk.
constexpr std::string_view virtualFolder = "/kiln/";
constexpr const char* mainFile = "/kiln/main.cl";
constexpr const char* driverMacrosFile = "/kiln/driver.h";
constexpr const char* preludeFile = "/kiln/defines.h";

/// `headers` is the folder of Clang's own headers.
std::vector<std::string> openClArguments(const ProgramSource& program, const Dialect& dialect,
                                         std::string_view headers);
std::string includeLines(const std::vector<std::string>& paths);
/// The text of mainFile.
std::string mainText(const ProgramSource& program);

} // namespace kiln::clang

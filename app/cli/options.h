#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace kiln::cli {

struct Options
{
    enum class Command { Devices, Build, New, Run, Bench, Peak, Check, Compare, Debug, Tune, Sweep, Import, Export };

    Command command = Command::Devices;
    bool json = false;
    std::string device;
    std::string host, worker;
    std::string driver;
    std::vector<std::string> driverEnvironment;
    std::string partition;
    double timeout = 60;
    std::vector<std::string> settings; ///< NAME=VALUE

    bool gpus = false, cpus = false, allProperties = false;
    std::vector<std::string> extensions;
    std::string keywords;
    bool showsDrivers = false, showsDifferences = false;
    std::vector<std::string> otherExports;
    std::string exportFile;

    std::string file;
    std::vector<std::string> defines, includes;
    std::string buildOptions;
    std::string kernel;

    bool allDevices = false;
    std::string binaryFile, translationFile, program;
    bool rawBinary = false;

    std::string output;
    bool force = false, allowsOutside = false;
    std::string exportKind;

    std::vector<std::string> saves; ///< BUFFER=FILE
    std::vector<std::string> statistics;
    std::string traceFile;
    std::string until; ///< a step's id or place

    bool findsNan = false, allowsInfinity = false, isUnguarded = false;

    bool isPartial = false;
    std::string otherDevice; ///< the second that `compare` is given
    std::optional<double> atol, rtol;
    std::optional<std::uint64_t> ulp;

    std::string step, item = "0";
    std::uint32_t turn = 0, stops = 10;
    std::vector<std::string> breakpoints, watches;

    bool isCold = false;
    std::string baselineFile;

    std::string strategy;
    std::uint64_t seed = 1, budget = 0;
    double seconds = 0;
    std::uint32_t workers = 0;
    bool tunesLocal = false, restarts = false;
    std::vector<std::string> exports;
    std::string over; ///< NAME=VALUES
    std::vector<std::string> variants; ///< NAME=VALUE,…
    std::vector<std::string> devices; ///< of a sweep; `device` is the first
};

/// Nothing, after printing the help or the version. A bad flag is an Error.
std::optional<Options> parseOptions(int argc, char** argv);

} // namespace kiln::cli

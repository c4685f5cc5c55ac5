#pragma once

#include <memory>

/// The commands in the order of --help. Each row names the function that ends its file in app/cli/commands.
#define KILN_COMMANDS(ROW)                                                                                             \
    ROW(makeDevices, "devices", "List the OpenCL devices")                                                             \
    ROW(makeBuild, "build", "Build a source file or a workspace, and list its kernels")                                \
    ROW(makeNew, "new", "Write a runnable workspace from a kernel's signature")                                        \
    ROW(makeRun, "run", "Run a workspace, or a source file with guessed arguments")                                    \
    ROW(makeBench, "bench", "Time a workspace until the figures are stable")                                           \
    ROW(makeTest, "test", "Run every variant at every size, and make the checks")                                      \
    ROW(makePeak, "peak", "Measure a device's bandwidth, arithmetic rates and latency")                                \
    ROW(makeCheck, "check", "Find memory errors, races and faulty arithmetic, and count the work")                     \
    ROW(makeProfile, "profile", "Say why each kernel takes its time, line by line")                                    \
    ROW(makeCompare, "compare", "Run on two devices, and show where the results part")                                 \
    ROW(makeProbe, "probe", "Evaluate an expression at a line, in every work-item")                                    \
    ROW(makeDebug, "debug", "Print a work-item's variables at breakpoints and faults")                                 \
    ROW(makeTune, "tune", "Find the fastest variant that gives the right result")                                      \
    ROW(makeSweep, "sweep", "Time a workspace at each value of a size param")                                          \
    ROW(makeRecord, "record", "Record an application's launches, and capture some with their data")                    \
    ROW(makeLaunches, "launches", "List a recording's kernels and launches, and what wastes time")                     \
    ROW(makeImport, "import", "Make a workspace of captured launches, a .sim file or a T1 file")                       \
    ROW(makeExport, "export", "Write a host program, or gather all into a folder")

namespace kiln::cli {

class Command;

#define KILN_DECLARE_MAKER(make, name, summary) std::unique_ptr<Command> make();
KILN_COMMANDS(KILN_DECLARE_MAKER)
#undef KILN_DECLARE_MAKER

} // namespace kiln::cli

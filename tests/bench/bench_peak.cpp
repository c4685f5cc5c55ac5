// Do Kiln's ceilings reach clpeak's? The two take turns on the default device, and the best of each counts.
//
// Usage: bench_peak [TURNS]

#include "core/devices/ceilings.h"
#include "tests/bench/figures.h"

#include <QProcess>
#include <QRegularExpression>

using namespace kiln;
using namespace kiln::bench;

namespace {

/// The best of a section's vector widths.
double bestIn(const QString& output, const QString& heading)
{
    double best = 0;
    const QRegularExpression figure(R"(\w+ +: ([\d.]+))");
    for (const auto& match : figure.globalMatch(output.section(heading, 1, 1).section("\n\n", 0, 0)))
        best = std::max(best, match.captured(1).toDouble());
    return best;
}

} // namespace

int main(int argc, char** argv)
{
    const Target target = chooseTarget(loadDrivers(), "");
    const DeviceInfo& device = target.device;
    fmt::print("On {}\n\n", device.name);
    const std::array<std::pair<Ceiling, const char*>, 3> sections{{{Ceiling::Bandwidth, "Global memory bandwidth"},
                                                                   {Ceiling::Fp32, "Single-precision compute"},
                                                                   {Ceiling::Fp64, "Double-precision compute"}}};
    Peaks ours;
    Peaks theirs;
    Samples times;
    for (int turn = 0; turn < (argc > 1 ? std::stoi(argv[1]) : 2); ++turn) {
        Peaks peaks;
        times.add(timed([&] { peaks = measurePeaks(chooseTarget(loadDrivers(), device.id), {}); }));

        QProcess clpeak;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const char* variable : {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES"}) // ocl-icd's, and Khronos's loader's
            environment.insert(variable, target.driver->info().library.c_str());
        clpeak.setProcessEnvironment(environment);
        clpeak.start("clpeak", {"-p", "0", "-d", QString::number(device.index), "--use-event-timer",
                                "--global-bandwidth", "--compute-sp", "--compute-dp"});
        require(clpeak.waitForFinished(-1), "clpeak is not installed");
        const QString output = clpeak.readAllStandardOutput();
        require(output.contains(device.name.c_str()), "clpeak ran on another device");
        for (const auto& [ceiling, heading] : sections) {
            ours[ceiling] = std::max(ours[ceiling], peaks[ceiling]);
            theirs[ceiling] = std::max(theirs[ceiling], bestIn(output, heading));
        }
    }
    const double least = device.type == DeviceType::Gpu ? 0.98 : 0.9;
    bool holds = true;
    for (const auto& [ceiling, heading] : sections) {
        const double ratio = ours[ceiling] / theirs[ceiling];
        holds &= verdict(fmt::format("{}: {} against clpeak's {}, ratio {:.3f}", heading, ours.text(ceiling),
                                     theirs.text(ceiling), ratio),
                         fmt::format("{}", least), ratio >= least);
    }
    holds &= verdict("The longest measurement took " + formatDuration(times.longest()), "10 s", times.longest() < 10e9);
    return holds ? 0 : 1;
}

// Statistics of 1 GiB of floats on the default device: against NumPy, and on a GPU against clpeak's bandwidth.

#include "core/devices/run_data.h"
#include "core/pipeline/pipeline.h"
#include "tests/bench/figures.h"
#include "tests/support/scratch.h"

#include <QCoreApplication>
#include <QProcess>
#include <QRegularExpression>

#include <cmath>

using namespace kiln;
using namespace kiln::bench;

namespace {

constexpr std::uint64_t side = 1 << 14;
constexpr double bytes = side * side * sizeof(float);

// It is timed in float32, as people call it, and checked in float64.
constexpr const char* script = R"(
import sys, time, numpy as np
a = np.load(sys.argv[1])
for turn in range(5):
    start = time.perf_counter()
    a.min(), a.max(), a.mean(), a.std(), np.count_nonzero(np.isnan(a)), np.count_nonzero(np.isinf(a))
    print((time.perf_counter() - start) * 1e9)
print(float(a.min()), float(a.max()), a.mean(dtype=np.float64), a.std(dtype=np.float64),
      np.count_nonzero(np.isnan(a)), np.count_nonzero(np.isinf(a)))
)";

QString outputOf(const QString& program, const QStringList& arguments, const QProcessEnvironment& environment)
{
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(program, arguments);
    require(process.waitForFinished(300'000) && process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0,
            fmt::format("{} did not run. {}", program.toStdString(), process.readAllStandardError().toStdString()));
    return process.readAllStandardOutput();
}

/// In GB/s, the best of its vector widths.
double peakBandwidth(const Target& target)
{
    // A driver that is not registered has to be named, and the two common loaders each have their own way.
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("OCL_ICD_VENDORS", QString::fromStdString(target.driver->info().library));
    environment.insert("OCL_ICD_FILENAMES", QString::fromStdString(target.driver->info().library));
    const QString output = outputOf("clpeak", {"--global-bandwidth"}, environment);
    double peak = 0;
    for (const QString& section : output.split("Device: ")) {
        if (peak > 0 || section.section('\n', 0, 0).trimmed() != QString::fromStdString(target.device.name).trimmed())
            continue;
        for (const auto& match : QRegularExpression(R"(float\d*\s*:\s*([\d.]+))").globalMatch(section))
            peak = std::max(peak, match.captured(1).toDouble());
    }
    require(peak > 0, "clpeak did not measure this device:\n" + output.toStdString());
    return peak;
}

struct TimedSummary
{
    Samples request, kernel;
    AnyAnswer answer;
};

TimedSummary measure(std::string_view name, const RunData& data, const AnyQuery& query, SummaryPath path = {},
                     int turns = 5)
{
    TimedSummary timing{.answer = *data.scan(query, path).answer};
    for (int turn = 0; turn < turns; ++turn)
        timing.request.add(timed([&] { timing.kernel.add(static_cast<double>(data.scan(query, path).kernelTime)); }));
    timing.request.print(name);
    return timing;
}

void requireAgreement(const TimedSummary& timing, const QStringList& numpy)
{
    const auto& ours = std::get<Statistics>(timing.answer.form);
    const std::array<double, 6> figures{ours.min.real(),
                                        ours.max.real(),
                                        ours.mean,
                                        ours.deviation,
                                        static_cast<double>(ours.nan),
                                        static_cast<double>(ours.infinite)};
    for (int i = 0; const double figure : figures) {
        const double theirs = numpy.at(i++).toDouble();
        require(std::abs(figure - theirs) <= 1e-9 * std::abs(theirs),
                fmt::format("Kiln has {} where NumPy has {}", figure, theirs));
    }
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    const test::Scratch files;
    files.write("k.cl", "kernel void idle(int unused) {}");
    const Job job = openJob(files.write("w.kiln", R"({"format": 1, "programs": {"main": {"sources": ["k.cl"]}},
        "buffers": {"a": {"type": "float", "shape": [16384, 16384], "init": {"random": [1000, 1001]}}},
        "steps": [{"launch": "idle", "global": [1], "args": [0]}]})"));
    const Target target = chooseTarget(loadDrivers(), "");
    fmt::print("1 GiB of floats on {}\n", target.device.name);
    const Report report = Pipeline().perform(Goal::Run, job, &target, {});
    require(report.outcome.ok(), report.outcome.text());
    const RunData data(target.driver, report.result->id);

    measure("tile of 512 × 512", data, {query::Tile{{"a"}, 0, side, side, 0, 0, side / 512, 512, 512, {0}}});
    measure("envelope of 1,024", data, {query::Envelope{{"a"}, 0, 0, side * side / 1024, 1024}});
    measure("histogram of 256", data, {query::Histogram{{"a"}, {}, 1000, 1001, 256}});
    measure("search for > 2000", data, {query::Find{{"a"}, query::parseCondition("> 2000", {})}});

    data.save({&report.result->buffers.front().layout, 1}, files.path("a.npy"));
    const QStringList numpy =
        outputOf(qEnvironmentVariable("PYTHON", "/usr/bin/python3"), {"-c", script, files.path("a.npy").c_str()},
                 QProcessEnvironment::systemEnvironment())
            .simplified()
            .split(' ');
    Samples theirs;
    for (const QString& time : numpy.first(5))
        theirs.add(time.toDouble());
    theirs.print("NumPy's statistics");
    const AnyQuery summary{query::Summary{{"a"}}};
    const TimedSummary host = measure("Kiln's, on the host", data, summary, SummaryPath::Host);
    requireAgreement(host, numpy.last(6));
    const double ratio = host.request.median() / theirs.median();
    bool holds = verdict(fmt::format("Ratio {:.3f}, and the figures agree", ratio), "at most 0.5", ratio <= 0.5);
    if (target.device.type != DeviceType::Gpu)
        return holds ? 0 : 1;

    data.scan(summary, SummaryPath::Device); // waits for the kernel's build
    const TimedSummary device = measure("Kiln's, on the device", data, summary, SummaryPath::Automatic, 51);
    requireAgreement(device, numpy.last(6));
    require(device.kernel.median() > 0, "the device computed nothing");
    device.kernel.print("its kernel");
    const TimedSummary narrow = measure("without fp64", data, summary, SummaryPath::DeviceWithoutDoubles, 51);
    requireAgreement(narrow, numpy.last(6));
    narrow.kernel.print("its kernel");
    const double peak = peakBandwidth(target);
    const double rate = bytes / device.kernel.median();
    holds &=
        verdict(fmt::format("The kernel reads {:.0f} GB/s, {:.0f}% of clpeak's {:.0f}; the whole request {:.0f} GB/s",
                            rate, 100 * rate / peak, peak, bytes / device.request.median()),
                "at least 60% for the kernel", rate >= 0.6 * peak);
    return holds ? 0 : 1;
}

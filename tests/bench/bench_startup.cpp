// How soon the real program shows a launch form, against a bare Qt window with one QScintilla editor that has taken a
// key, and what it costs to leave it open.

#include "core/sources/shipped.h"
#include "tests/bench/figures.h"
#include "tests/bench/process_tree.h"
#include "tests/support/scratch.h"

#include <QProcess>
#include <QThread>

using namespace kiln;
using namespace kiln::bench;

namespace {

/// Returns once the probe has printed `line`.
void startProgram(QProcess& process, const QString& name, const QString& file, const char* line, bool runs = false)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("LD_PRELOAD", STARTUP_PROBE);
    if (runs)
        environment.insert("KILN_PROBE_RUNS", "1");
    process.setProcessEnvironment(environment);
    process.start(QCoreApplication::applicationDirPath() + "/" + name, {file});
    do {
        require(process.canReadLine() || process.waitForReadyRead(), name.toStdString() + " did not say " + line);
    } while (process.readLine().trimmed() != line);
}

void endProgram(QProcess& process)
{
    process.kill();
    process.waitForFinished();
    QThread::msleep(300); // for its helpers to end
}

double timeStart(const QString& name, const QString& file, const char* line, Samples& times)
{
    QProcess process;
    const double time = timed([&] { startProgram(process, name, file, line); });
    times.add(time);
    endProgram(process);
    return time;
}

/// Ratios are taken within each turn, since a shared machine's speed drifts.
bool startsFast(const QString& example)
{
    Samples bare, launchForm, ratios;
    for (int turn = 0; turn < 61; ++turn) {
        const double peer = timeStart("bare_editor", example + ".cl", "usable", bare);
        ratios.add(timeStart("kiln", example + ".kiln", "launch", launchForm) / peer);
    }
    bare.print("bare editor");
    launchForm.print("Kiln, with the blur example's launch form");
    return verdict(fmt::format("Ratio {:.2f}", ratios.median()), "at most 3", ratios.median() <= 3);
}

bool restsWhenIdle(const QString& example, const test::Scratch& home)
{
    QProcess process;
    startProgram(process, "kiln", example + ".kiln", "launch", true);
    QThread::sleep(10);
    require(std::filesystem::exists(home.path("data/kiln/history")), "the example did not run");
    const auto id = static_cast<pid_t>(process.processId());
    const double before = processorTime(id);
    QThread::sleep(15);
    const double used = std::max(processorTime(id) - before, 0.0);
    const std::size_t processes = familyOf(id).size();
    endProgram(process);
    return verdict(fmt::format("In 15 idle seconds after a run, {} processes used {}", processes, formatDuration(used)),
                   "under 1 ms", used < 1e6);
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    const test::Scratch home;
    qputenv("XDG_DATA_HOME", home.path("data").c_str());
    qputenv("XDG_CONFIG_HOME", home.path("config").c_str());
    const QString example = QString::fromStdString(shippedFolder() / "examples/blur/blur");
    const bool isFast = startsFast(example);
    return restsWhenIdle(example, home) && isFast ? 0 : 1;
}

// How soon the real program takes a key, against a bare Qt window with one QScintilla editor, and what it costs to
// leave it open.

#include "core/sources/shipped.h"
#include "tests/bench/figures.h"
#include "tests/bench/process_tree.h"
#include "tests/support/scratch.h"

#include <QProcess>
#include <QThread>

using namespace kiln;
using namespace kiln::bench;

namespace {

void awaitLine(QProcess& process, const std::string& line)
{
    require((process.canReadLine() || process.waitForReadyRead()) && process.readLine().trimmed() == line.c_str(),
            process.program().toStdString() + " did not say " + line);
}

/// Returns once it is usable.
void startProgram(QProcess& process, const QString& name, const QStringList& arguments, bool runs = false)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("LD_PRELOAD", STARTUP_PROBE);
    if (runs)
        environment.insert("KILN_PROBE_RUNS", "1");
    process.setProcessEnvironment(environment);
    process.start(QCoreApplication::applicationDirPath() + "/" + name, arguments);
    awaitLine(process, "usable");
}

void endProgram(QProcess& process)
{
    process.kill();
    process.waitForFinished();
    QThread::msleep(300); // for its helpers to end
}

/// `launchForm` gets the time until that is there too.
double timeStart(const QString& name, const QStringList& arguments, Samples& times, Samples* launchForm = nullptr)
{
    QProcess process;
    const double time = timed([&] { startProgram(process, name, arguments); });
    times.add(time);
    if (launchForm)
        launchForm->add(time + timed([&] { awaitLine(process, "launch"); }));
    endProgram(process);
    return time;
}

/// Ratios are taken within each turn, since a shared machine's speed drifts.
bool startsFast(const QString& example)
{
    Samples bare, welcome, opened, launchForm, welcomeRatios, openedRatios;
    for (int turn = 0; turn < 61; ++turn) {
        const double peer = timeStart("bare_editor", {example + ".cl"}, bare);
        welcomeRatios.add(timeStart("kiln", {}, welcome) / peer);
        openedRatios.add(timeStart("kiln", {example + ".kiln"}, opened, &launchForm) / peer);
    }
    bare.print("bare editor");
    welcome.print("Kiln, welcome page");
    opened.print("Kiln, blur example");
    launchForm.print("with its launch form");
    return verdict(fmt::format("Ratios {:.2f} and {:.2f}", welcomeRatios.median(), openedRatios.median()),
                   "at most 1.5", std::max(welcomeRatios.median(), openedRatios.median()) <= 1.5);
}

bool restsWhenIdle(const QString& example, const test::Scratch& home)
{
    QProcess process;
    startProgram(process, "kiln", {example + ".kiln"}, true);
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

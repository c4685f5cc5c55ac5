#include "core/building/tools.h"

#include "core/formats/files.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <QDeadlineTimer>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>

namespace kiln {
namespace {

constexpr std::chrono::seconds timeLimit{60};

QString locate(const Tool& tool)
{
    const QString name = QString::fromStdString(tool.name);
    QString path;
    for (int version = tool.newest; version >= tool.oldest && path.isEmpty(); --version)
        path = QStandardPaths::findExecutable(QString("%1-%2").arg(name).arg(version));
    if (path.isEmpty())
        path = QStandardPaths::findExecutable(name);
    if (path.isEmpty())
        refuse("This needs {}, and no suitable version is on the PATH. On Debian and Ubuntu: sudo apt install {}",
               tool.name, tool.package);
    return path;
}

} // namespace

int versionOf(const Tool& tool)
{
    return locate(tool).section('-', -1).toInt();
}

std::string runTool(const Tool& tool, const std::vector<std::string>& arguments, std::string_view content,
                    const std::stop_token& stop)
{
    const QString program = locate(tool);
    // The tool runs in a folder of its own, so that its output never contains a temporary path.
    const QTemporaryDir folder;
    if (!folder.isValid())
        refuse("Kiln cannot make a temporary folder for {}: {}.", tool.name, folder.errorString().toStdString());
    writeAtomically(folder.filePath("program").toStdString(), [&](const ByteSink& write) { write(content); });
    QStringList words;
    for (const std::string& argument : arguments)
        words << QString::fromStdString(argument);

    QProcess process;
    process.setWorkingDirectory(folder.path());
    process.start(program, words << "program", QIODevice::ReadOnly);
    const QDeadlineTimer deadline(timeLimit);
    while (process.state() != QProcess::NotRunning && !process.waitForFinished(50)) {
        if (stop.stop_requested() || deadline.hasExpired())
            process.kill();
    }
    if (stop.stop_requested())
        throw Error({Status::Stopped, "Stopped."});
    if (process.error() == QProcess::FailedToStart || process.exitStatus() != QProcess::NormalExit)
        refuse("{} did not finish: {}.", program.toStdString(), process.errorString().toStdString());
    if (process.exitCode() != 0)
        refuse("{} {}. It says: {}", program.toStdString(), tool.complaint,
               trimmed(process.readAllStandardError().left(400).toStdString()));
    return process.readAllStandardOutput().toStdString();
}

} // namespace kiln

#include "core/session/building/tools.h"

#include "core/model/error.h"
#include "core/model/text.h"

#include <QDeadlineTimer>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryFile>

namespace kiln {
namespace {

constexpr std::chrono::seconds timeLimit{60};

QString locate(const Tool& tool)
{
    constexpr int newest = 40;
    constexpr int oldest = 10;
    const QString name = QString::fromStdString(tool.name);
    QString path;
    for (int version = newest; version >= oldest && path.isEmpty(); --version)
        path = QStandardPaths::findExecutable(QString("%1-%2").arg(name).arg(version));
    if (path.isEmpty())
        path = QStandardPaths::findExecutable(name);
    if (path.isEmpty())
        refuse("This view needs {}, which is not on the PATH. On Debian and Ubuntu: sudo apt install {}", tool.name,
               tool.package);
    return path;
}

} // namespace

std::string runTool(const Tool& tool, const std::vector<std::string>& arguments, std::string_view content,
                    const std::stop_token& stop)
{
    const QString program = locate(tool);
    QTemporaryFile file;
    if (!file.open() || file.write(content.data(), std::ssize(content)) != std::ssize(content) || !file.flush())
        refuse("Kiln cannot write a temporary file for {}: {}.", tool.name, file.errorString().toStdString());
    QStringList words;
    for (const std::string& argument : arguments)
        words << QString::fromStdString(argument);

    QProcess process;
    process.start(program, words << file.fileName(), QIODevice::ReadOnly);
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
        refuse("{} cannot read the driver's code, and may be older than the driver's compiler. It says: {}",
               program.toStdString(), trimmed(process.readAllStandardError().left(400).toStdString()));
    return replaced(process.readAllStandardOutput().toStdString(), file.fileName().toStdString(), "program");
}

} // namespace kiln

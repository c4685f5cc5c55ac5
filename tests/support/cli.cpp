#include "tests/support/cli.h"

#include "tests/support/simulator.h"

#include <QCoreApplication>
#include <QJsonDocument>

#include <fmt/format.h>

namespace kiln::test {

QString CliResult::summary() const
{
    const QString status = json["status"].toString();
    return exit == 0 && status == "ok" ? status : QString("%1 %2: %3").arg(exit).arg(status, message());
}

Cli::Cli()
    : program(QCoreApplication::applicationDirPath() + "/kiln-cli")
{
    std::filesystem::create_directory(path("tmp"));
    environment.insert("TMPDIR", path("tmp").c_str());
    environment.insert("XDG_CONFIG_HOME", path("config").c_str());
    environment.insert("XDG_DATA_HOME", path("data").c_str());
    environment.insert("KILN_PYTHON", "/usr/bin/python3"); // the one that sees the system's NumPy
    // Faults are safe only on the CPU, whatever else the machine has.
    environment.insert("OCL_ICD_VENDORS", "pocl.icd");
}

void Cli::addSimulator()
{
    if (hasSimulator())
        environment.insert("OCL_ICD_FILENAMES", oclgrindLibrary);
}

void Cli::start(QProcess& process, const QString& arguments) const
{
    process.setWorkingDirectory(path().c_str());
    process.setProcessEnvironment(environment);
    process.start(program, QProcess::splitCommand(arguments));
}

CliResult Cli::text(const QString& arguments) const
{
    QProcess process;
    start(process, arguments);
    const bool ended = process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

CliResult Cli::json(const QString& arguments) const
{
    CliResult result = text(arguments + " --json");
    const auto document = QJsonDocument::fromJson(result.out.toUtf8());
    result.json = document.object();
    if (!document.isObject())
        result.exit = -1;
    return result;
}

void Cli::workspace(std::string_view source, std::string_view members) const
{
    write("k.cl", source);
    write("w.kiln", fmt::format(R"({{"format": 1, "programs": {{"main": {{"sources": ["k.cl"]}}}}, {}}})", members));
}

} // namespace kiln::test

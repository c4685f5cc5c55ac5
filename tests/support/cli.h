#pragma once

#include "tests/support/scratch.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QProcess>

namespace kiln::test {

struct CliResult
{
    int exit = -1; ///< -1 if kiln-cli crashed or hung, or if its JSON was not exactly one object
    QString out, errors;
    QJsonObject json;

    QJsonValue operator[](const char* key) const { return json[QLatin1String(key)]; }
    QString message() const { return json["message"].toString(); }
    /// "ok", or the exit status, status and message: comparing it shows why a run failed.
    QString summary() const;
};

/// The real kiln-cli, with a working folder and a temporary folder of its own.
class Cli : public Scratch
{
public:
    Cli();

    /// `arguments` are split at spaces, except between double quotes.
    CliResult text(const QString& arguments) const;
    CliResult json(const QString& arguments) const;
    void start(QProcess& process, const QString& arguments) const;

    /// Writes k.cl, and w.kiln with that program and the given members.
    void workspace(std::string_view source, std::string_view members) const;

    /// Lets Oclgrind be seen beside PoCL if it is installed, and still no other driver.
    void addSimulator();

    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    QString program; ///< the one beside the test, unless changed
};

struct SimulatingCli : Cli
{
    SimulatingCli() { addSimulator(); }
};

} // namespace kiln::test

#include "core/sources/pyopencl_headers.h"

#include <QDir>
#include <QStandardPaths>

namespace kiln {

std::optional<std::filesystem::path> findPyOpenClHeaders()
{
    QStringList packages = qEnvironmentVariable("PYTHONPATH").split(':', Qt::SkipEmptyParts), prefixes;
    for (const QString& python : {qEnvironmentVariable("KILN_PYTHON"), QString("python3")}) {
        if (const QString path = python.isEmpty() ? QString() : QStandardPaths::findExecutable(python); !path.isEmpty())
            prefixes << QDir::cleanPath(QFileInfo(path).absolutePath() + "/..");
    }
    prefixes << QDir::homePath() + "/.local"
             << "/usr/local"
             << "/usr";
    for (const QString& prefix : prefixes) {
        for (const QFileInfo& version :
             QDir(prefix + "/lib").entryInfoList({"python3*"}, QDir::Dirs, QDir::Name | QDir::Reversed))
            packages << version.filePath() + "/site-packages" << version.filePath() + "/dist-packages";
    }
    for (const QString& place : packages) {
        if (const QDir folder(place + "/pyopencl/cl"); folder.exists())
            return folder.filesystemAbsolutePath();
    }
    return {};
}

} // namespace kiln

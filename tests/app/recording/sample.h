#pragma once

#include "tests/support/scratch.h"

#include <QCoreApplication>

namespace kiln::test {

/// Writes the header that the sample application needs in its working folder, and returns its command.
inline QString sampleCommand(const Scratch& folder, const QString& scene)
{
    std::filesystem::create_directories(folder.path("headers"));
    folder.write("headers/factor.h", "#pragma once\n#define FACTOR (BASE + 2)\n");
    return QString("\"%1/sample_application\" %2").arg(QCoreApplication::applicationDirPath(), scene);
}

} // namespace kiln::test

#pragma once

#include <QStringList>

namespace kiln {

/// The newest first. A file that has gone stays, since its disk may only be unmounted.
QStringList recentFiles();
void addRecentFile(const QString& path);

} // namespace kiln

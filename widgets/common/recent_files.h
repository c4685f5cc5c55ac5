#pragma once

#include <QStringList>

namespace kiln {

/// Returns the newest first. A missing file stays listed, since its disk may only be unmounted.
QStringList recentFiles();
void addRecentFile(const QString& path);

} // namespace kiln

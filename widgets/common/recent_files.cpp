#include "widgets/common/recent_files.h"

#include <QSettings>

namespace kiln {
namespace {

constexpr qsizetype mostRecent = 10;
constexpr const char* recentKey = "recentFiles";

} // namespace

QStringList recentFiles()
{
    return QSettings().value(recentKey).toStringList();
}

void addRecentFile(const QString& path)
{
    QStringList recent = recentFiles();
    if (recent.value(0) == path)
        return;
    recent.prepend(path);
    recent.removeDuplicates();
    QSettings().setValue(recentKey, recent.mid(0, mostRecent));
}

} // namespace kiln

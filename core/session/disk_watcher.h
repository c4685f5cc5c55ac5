#pragma once

#include "core/session/delay.h"

#include <QFileSystemWatcher>

#include <filesystem>
#include <map>
#include <optional>
#include <set>

namespace kiln {

/// Tells when files change, appear or go, however they are written: in place, or by renaming another over them.
/// It compares contents, since a copy or a build tool can keep both a file's size and its time.
class DiskWatcher : public QObject
{
    Q_OBJECT

public:
    explicit DiskWatcher(QObject* parent = nullptr);

    void watch(const std::set<std::string>& paths);
    /// Looks at once. The system reports a change only after a moment, and one from another machine not at all.
    void compare();

signals:
    void changed(const std::string& path);

private:
    using Stamp = std::optional<std::size_t>; ///< a hash of the content; absent for a file that cannot be read

    static Stamp stampOf(const std::string& path);
    void subscribe();

    std::map<std::string, Stamp> m_stamps;
    QFileSystemWatcher m_watcher;
    Delay m_settle{100};
};

} // namespace kiln

#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

#include <filesystem>
#include <map>
#include <set>

namespace kiln {

/// Tells when files change, appear or go, however they are written: in place, or by renaming another over them.
class DiskWatcher : public QObject
{
    Q_OBJECT

public:
    explicit DiskWatcher(QObject* parent = nullptr);

    void watch(const std::set<std::string>& paths);

signals:
    void changed(const std::string& path);

private:
    using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

    static Stamp stampOf(const std::string& path);
    void subscribe();
    void compare();

    std::map<std::string, Stamp> m_stamps;
    QFileSystemWatcher m_watcher;
    QTimer m_settle;
};

} // namespace kiln

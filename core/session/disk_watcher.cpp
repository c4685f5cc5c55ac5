#include "core/session/disk_watcher.h"

#include "core/formats/files.h"
#include "core/model/error.h"
#include "core/model/limits.h"

namespace kiln {

namespace fs = std::filesystem;

DiskWatcher::DiskWatcher(QObject* parent)
    : QObject(parent)
{
    // Editors save in several steps, and the file may be empty or missing between them.
    connect(&m_settle, &QTimer::timeout, this, [this] {
        subscribe(); // a file that was replaced is a new one to the system
        compare();
    });
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_settle, qOverload<>(&QTimer::start));
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (!m_settle.isActive()) // a busy folder must not put the look off for ever
            m_settle.start();
    });
}

DiskWatcher::Stamp DiskWatcher::stampOf(const std::string& path)
{
    Stamp stamp;
    attempt([&] { // Kiln refuses a longer file, whatever its end holds
        const std::size_t size =
            std::min<std::uint64_t>(readableSize(path), std::max(limits::binaryBytes, limits::workspaceBytes) + 1);
        stamp = std::hash<std::string>()(readPart(path, 0, size));
    });
    return stamp;
}

void DiskWatcher::watch(const std::set<std::string>& paths)
{
    const std::size_t dropped =
        std::erase_if(m_stamps, [&](const auto& entry) { return !paths.contains(entry.first); });
    if (dropped == 0 && m_stamps.size() == paths.size())
        return;
    for (const std::string& path : paths) {
        if (!m_stamps.contains(path))
            m_stamps[path] = stampOf(path);
    }
    subscribe();
}

void DiskWatcher::subscribe()
{
    if (const QStringList old = m_watcher.files() + m_watcher.directories(); !old.isEmpty())
        m_watcher.removePaths(old);
    QStringList wanted;
    for (const auto& entry : m_stamps)
        wanted << QString::fromStdString(entry.first) << QString::fromStdString(fs::path(entry.first).parent_path());
    wanted.removeDuplicates();
    wanted.removeIf([](const QString& path) {
        std::error_code missing;
        return !fs::exists(path.toStdString(), missing);
    });
    if (!wanted.isEmpty())
        m_watcher.addPaths(wanted);
}

void DiskWatcher::compare()
{
    std::vector<std::string> different;
    for (auto& [path, stamp] : m_stamps) {
        if (const Stamp now = stampOf(path); std::exchange(stamp, now) != now)
            different.push_back(path);
    }
    for (const std::string& path : different)
        emit changed(path);
}

} // namespace kiln

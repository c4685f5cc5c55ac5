#include "core/session/recovery.h"

#include "core/model/error.h"
#include "core/session/document.h"

#include <QStandardPaths>
#include <QUuid>

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr const char* extension = ".unsaved";

fs::path newFile()
{
    const fs::path folder =
        fs::path(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString()) / "kiln/recovery";
    std::error_code reportedWhenWriting;
    fs::create_directories(folder, reportedWhenWriting);
    fs::permissions(folder, fs::perms::owner_all, reportedWhenWriting);
    return folder / (QUuid::createUuid().toString(QUuid::Id128).toStdString() + extension);
}

QString lockOf(const fs::path& file)
{
    return QString::fromStdString(file.string() + ".lock");
}

} // namespace

Recovery::Recovery(Document& document, QObject* parent)
    : QObject(parent)
    , m_document(document)
    , m_file(newFile())
    , m_lock(lockOf(m_file))
{
    connect(&m_delay, &QTimer::timeout, this, [this] { m_task = write(); });
    connect(&document, &Document::stateChanged, this, [this] {
        if (!m_delay.isActive()) // typing without a pause must not put it off
            m_delay.start();
    });
}

Recovery::~Recovery()
{
    m_task.cancel();
    m_runner.waitUntilIdle();
    std::error_code ignored;
    fs::remove(m_file, ignored);
}

Task Recovery::write(const fs::path& superseded)
{
    const auto store = [this, superseded, work = m_document.unsavedWork()](const TaskContext&) {
        if (!work.isEmpty() && !m_lock.isLocked()) // The lock is taken no sooner, since that waits for the disk.
            m_lock.tryLock();
        work.isEmpty() ? void(fs::remove(m_file)) : writeRecoveryFile(m_file, work);
        if (!superseded.empty())
            discard({superseded});
    };
    return m_runner.run(store,
                        [this](const Outcome& outcome) { emit written(QString::fromStdString(outcome.message)); });
}

std::vector<Recovery::Abandoned> Recovery::abandoned() const
{
    std::vector<Abandoned> found;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(m_file.parent_path(), ignored)) {
        // Taking a dead process's lock also clears it away, so locks with no work beside them are visited too.
        if (entry.path().extension() != ".lock" && entry.path().extension() != extension)
            continue;
        const bool isWork = entry.path().extension() == extension;
        QLockFile lock(isWork ? lockOf(entry.path()) : QString::fromStdString(entry.path()));
        lock.setStaleLockTime(0);
        if (lock.tryLock() && isWork)
            attempt([&] { found.push_back({entry.path(), readRecoveryFile(entry.path())}); });
    }
    std::ranges::sort(found, std::greater(),
                      [&](const Abandoned& one) { return fs::last_write_time(one.file, ignored); });
    return found;
}

void Recovery::recover(const Abandoned& abandoned)
{
    m_document.restore(abandoned.work);
    write(abandoned.file).detach(this);
}

void Recovery::discard(const Abandoned& abandoned)
{
    std::error_code ignored;
    fs::remove(abandoned.file, ignored);
}

} // namespace kiln

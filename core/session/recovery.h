#pragma once

#include "core/session/delay.h"
#include "core/session/recovery_file.h"
#include "core/session/task_runner.h"

#include <QLockFile>

namespace kiln {

class Document;

/// Keeps a copy of the document's unsaved work in the user's data folder, and finds those that a Kiln which was killed
/// left there. Each window has its own file, locked for as long as it lives.
class Recovery : public QObject
{
    Q_OBJECT

public:
    explicit Recovery(Document& document, QObject* parent = nullptr);
    /// An orderly end: the user has saved the work or let it go.
    ~Recovery() override;

    struct Abandoned
    {
        std::filesystem::path file;
        UnsavedWork work;
    };

    /// Newest first.
    std::vector<Abandoned> abandoned() const;
    /// Opens the document with the work put back, unsaved. After an Error, the copy is still there.
    void recover(const Abandoned& abandoned);
    static void discard(const Abandoned& abandoned);

signals:
    /// The copy is up to date, or `failure` says why not.
    void written(const QString& failure);

private:
    /// The file `superseded` is removed once this window's own copy holds the work.
    Task write(const std::filesystem::path& superseded = {});

    Document& m_document;
    std::filesystem::path m_file;
    QLockFile m_lock;
    Delay m_delay{300};
    TaskRunner m_runner;
    Task m_task;
};

} // namespace kiln

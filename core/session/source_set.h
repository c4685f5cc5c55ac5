#pragma once

#include "core/session/disk_copy.h"
#include "core/session/recovery_file.h"
#include "core/sources/job.h"

#include <QObject>

namespace kiln {

/// The source files that are open for editing. Builds use these texts, saved or not.
class SourceSet : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    /// Reads the file unless it is open already. An Error if it cannot be read.
    void open(const std::string& path);
    /// Drops unsaved edits.
    void close(const std::string& path);
    void closeAll();
    std::vector<std::string> paths() const;

    const std::string& text(const std::string& path) const { return *m_sources.at(path).text; }
    void setText(const std::string& path, std::string text);
    bool isModified(const std::string& path) const;
    std::vector<std::string> modifiedPaths() const;
    void save(const std::string& path);

    /// Takes another program's change to the file, unless that would cost edits: then the two are in conflict.
    void reread(const std::string& path);
    bool isInConflict(const std::string& path) const { return m_sources.at(path).onDisk.hasChanged(); }
    bool isMissing(const std::string& path) const { return m_sources.at(path).onDisk.isMissing(); }
    void resolveConflict(const std::string& path, bool keepEdits);

    UnsavedWork::File unsavedWork(const std::string& path) const;
    void restore(const UnsavedWork::File& file);

    decltype(FileContext::edited) texts() const;

signals:
    void opened(const std::string& path);
    void closing(const std::string& path);
    void closed();
    void saved();
    void edited(const std::string& path);
    /// The text has changed, and not through setText(). edited() follows.
    void replaced(const std::string& path);
    /// Whether a source is modified or in conflict may have changed.
    void stateChanged();

private:
    struct Source
    {
        DiskCopy onDisk;
        std::shared_ptr<const std::string> text;
    };

    void replaceText(const std::string& path, std::string text);

    std::map<std::string, Source> m_sources;
};

} // namespace kiln

#pragma once

#include "core/formats/files.h"
#include "core/session/job.h"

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

    decltype(FileContext::edited) texts() const;

signals:
    void opened(const std::string& path);
    void closing(const std::string& path);
    void closed();
    void edited(const std::string& path);
    void saved(const std::string& path);

private:
    struct Source
    {
        TextFile onDisk;
        std::shared_ptr<const std::string> text;
    };

    std::map<std::string, Source> m_sources;
};

} // namespace kiln

#pragma once

#include "core/session/disk_watcher.h"
#include "core/session/source_set.h"

#include <QUndoStack>

namespace kiln {

/// What is open: a workspace, or a bare source file with a guessed one, and the edits to it.
class Document : public QObject
{
    Q_OBJECT

public:
    explicit Document(QObject* parent = nullptr);

    /// An Error leaves what was open as it was.
    void open(const std::filesystem::path& path);
    bool isOpen() const { return !m_path.empty(); }
    const std::filesystem::path& path() const { return m_path; }
    bool isBare() const { return m_job.isBare; }

    const Workspace& workspace() const { return *m_job.workspace; }
    SourceSet& sources() { return m_sources; }
    QUndoStack& undoStack() { return m_undo; }
    std::string resolve(const std::string& path) const { return m_job.files.resolve(path); }

    Job snapshot() const;
    /// Whether the user has agreed to run the Python that documents in this one's folder name.
    bool mayRunPython() const { return m_pythonFolders.contains(folder()); }
    void allowPython() { m_pythonFolders.insert(folder()); }
    const std::filesystem::path& folder() const { return m_job.files.folder; }
    /// Goes up with every edit, so that an answer about an older state can be told.
    std::uint64_t revision() const { return m_revision; }

    /// One undoable change. Changes in a row with the same non-empty `field` undo together, as typing does.
    void edit(const QString& title, const std::function<void(Workspace&)>& change, const std::string& field = {});
    /// Takes a bare file's renewed guesses, unless it was edited since `basis`. That is no edit of the user's.
    void adoptGuesses(const Job& basis, const std::shared_ptr<const Workspace>& guessed);

    /// For a bare file: whether the user has replaced any guess.
    bool isWorkspaceModified() const;
    bool isModified() const;

    /// Saves the sources, and the workspace if it has a file.
    void save();
    void saveWorkspaceAs(const std::filesystem::path& path);

    /// Also follows these files on disk: a change to one is a new revision.
    void dependOn(const std::vector<std::string>& paths);
    /// The sources and headers that the last inspection or build read.
    const std::vector<std::string>& dependencies() const { return m_dependencies; }
    /// Takes the changes on disk that have not been reported yet.
    void checkDisk() { m_watcher.compare(); }
    /// The files that another program changed while they had edits here. They cannot be saved until it is resolved.
    std::vector<std::string> conflicts() const;
    /// An Error if the workspace on disk is wanted and cannot be read.
    void resolveConflict(const std::string& path, bool keepEdits);

    UnsavedWork unsavedWork() const;
    /// Opens the work's document and puts the edits back. Files that have gone since are written again.
    void restore(const UnsavedWork& work);

signals:
    void opened();
    void workspaceChanged();
    /// The workspace or a source was edited, so earlier answers are out of date.
    void revised();
    /// Anything that the title or the Save action depends on.
    void stateChanged();
    void reloaded();
    /// The workspace on disk has changed into one that cannot be read, so the last one stays.
    void reloadFailed(const QString& message);

private:
    class Change;

    void setWorkspace(std::shared_ptr<const Workspace> workspace);
    void revise();
    void watchFiles();
    void takeDiskChange(const std::string& path);
    void reloadWorkspace();

    std::filesystem::path m_path;
    Job m_job{std::make_shared<Workspace>()};
    std::shared_ptr<const Workspace> m_saved = m_job.workspace;
    std::uint64_t m_revision = 0;
    DiskCopy m_onDisk; ///< of a workspace
    std::vector<std::string> m_dependencies;
    std::set<std::filesystem::path> m_pythonFolders;
    DiskWatcher m_watcher;
    SourceSet m_sources;
    QUndoStack m_undo;
};

} // namespace kiln

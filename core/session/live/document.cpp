#include "core/session/live/document.h"

#include "core/formats/workspace_file.h"
#include "core/model/error.h"

namespace kiln {
namespace {

bool isAllGuessed(const Workspace& workspace, const Workspace& opened)
{
    const auto isGuessed = [](const LaunchEntry& entry) {
        const LaunchSpec& launch = *entry.launch;
        const std::size_t sizes = 2; // global and local
        return launch.offset.empty() && launch.guessed.size() >= launch.args.fields()->size() + sizes;
    };
    return workspace.programs == opened.programs && workspace.checks.empty()
        && std::ranges::all_of(workspace.params, &Param::guessed)
        && std::ranges::all_of(workspace.buffers, &BufferSpec::guessed)
        && std::ranges::all_of(launchesOf(workspace), isGuessed);
}

} // namespace

class Document::Change : public QUndoCommand
{
public:
    Change(Document& document, const QString& title, std::shared_ptr<const Workspace> after, std::string field)
        : QUndoCommand(title)
        , m_document(document)
        , m_before(document.m_job.workspace)
        , m_after(std::move(after))
        , m_field(std::move(field))
    {
    }

    void redo() override { m_document.setWorkspace(m_after); }
    void undo() override { m_document.setWorkspace(m_before); }
    int id() const override { return m_field.empty() ? -1 : 1; }

    bool mergeWith(const QUndoCommand* other) override
    {
        const auto* next = static_cast<const Change*>(other);
        if (next->m_field == m_field)
            m_after = next->m_after;
        return next->m_field == m_field;
    }

private:
    Document& m_document;
    std::shared_ptr<const Workspace> m_before, m_after;
    std::string m_field;
};

Document::Document(QObject* parent)
    : QObject(parent)
{
    connect(&m_sources, &SourceSet::edited, this, &Document::revise);
    connect(&m_sources, &SourceSet::closed, this, &Document::revise);
    connect(&m_sources, &SourceSet::saved, this, &Document::stateChanged);
}

void Document::open(const std::filesystem::path& path)
{
    Job job = openJob(path);
    if (job.isBare)
        SourceSet().open(job.files.resolve(path.filename())); // there would be nothing to show without it
    m_sources.closeAll();
    m_undo.clear();
    m_path = job.files.resolve(path.filename());
    m_job = std::move(job);
    m_saved = m_job.workspace;
    for (const ProgramSpec& program : workspace().programs) {
        for (const std::string& source : program.sources)
            attempt([&] { m_sources.open(resolve(source)); }); // validating the workspace reports a missing one
    }
    emit opened();
    emit workspaceChanged();
    revise();
}

Job Document::snapshot() const
{
    Job job = m_job;
    job.files.edited = m_sources.texts();
    return job;
}

void Document::edit(const QString& title, const std::function<void(Workspace&)>& change, const std::string& field)
{
    auto changed = std::make_shared<Workspace>(workspace());
    change(*changed);
    if (*changed != workspace())
        m_undo.push(new Change(*this, title, std::move(changed), field));
}

void Document::adoptGuesses(const Job& basis, const std::shared_ptr<const Workspace>& guessed)
{
    if (basis.workspace != m_job.workspace || *guessed == workspace())
        return;
    m_job.workspace = guessed;
    emit workspaceChanged();
    emit stateChanged();
}

bool Document::isWorkspaceModified() const
{
    return isBare() ? !isAllGuessed(workspace(), *m_saved) : m_job.workspace != m_saved;
}

bool Document::isModified() const
{
    return isWorkspaceModified() || !m_sources.modifiedPaths().empty();
}

void Document::save()
{
    for (const std::string& path : m_sources.modifiedPaths())
        m_sources.save(path);
    if (!isBare() && isWorkspaceModified())
        saveWorkspaceAs(m_path);
}

void Document::saveWorkspaceAs(const std::filesystem::path& path)
{
    const std::filesystem::path folder = folderOf(path);
    const Workspace moved = relocated(workspace(), m_job.files.folder, folder);
    saveWorkspace(path, moved);
    if (folder != m_job.files.folder) {
        m_undo.clear(); // earlier states have paths from the old folder
        m_job.workspace = std::make_shared<Workspace>(moved);
        m_job.files.folder = folder;
    }
    m_path = folder / path.filename();
    m_job.isBare = false;
    m_saved = m_job.workspace;
    emit workspaceChanged();
    emit stateChanged();
}

void Document::setWorkspace(std::shared_ptr<const Workspace> workspace)
{
    m_job.workspace = std::move(workspace);
    emit workspaceChanged();
    revise();
}

void Document::revise()
{
    ++m_revision;
    emit revised();
    emit stateChanged();
}

} // namespace kiln

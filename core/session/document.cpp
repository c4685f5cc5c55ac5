#include "core/session/document.h"

#include "core/formats/workspace_file.h"
#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/text.h"

namespace kiln {
namespace {

bool isAllGuessed(const Workspace& workspace, const Workspace& opened)
{
    const auto isGuessed = [](const Step& step) {
        const auto* launch = std::get_if<LaunchSpec>(&step.action);
        const std::size_t sizes = 2; // global and local
        return launch && step == Step{*launch} && launch->offset.empty() && launch->bytes.empty()
            && launch->flops.empty() && launch->guessed.size() >= launch->args.fields()->size() + sizes;
    };
    return workspace.programs == opened.programs && workspace.checks.empty() && workspace.queues.empty()
        && workspace.variants.empty() && workspace.sizes.empty() && workspace.steps.size() <= 1
        && std::ranges::all_of(workspace.params, &Param::guessed)
        && std::ranges::all_of(workspace.buffers, &BufferSpec::guessed)
        && std::ranges::all_of(workspace.steps, isGuessed);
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
    connect(&m_sources, &SourceSet::stateChanged, this, &Document::stateChanged);
    connect(&m_sources, &SourceSet::opened, this, &Document::watchFiles);
    // The watcher must know what Kiln wrote, or it would miss a program that puts the old text back at once.
    connect(&m_sources, &SourceSet::saved, this, &Document::checkDisk);
    connect(&m_watcher, &DiskWatcher::changed, this, &Document::takeDiskChange);
}

void Document::open(const std::filesystem::path& path)
{
    Job job = openJob(path);
    DiskCopy onDisk(job.files.resolve(path.filename()), job.isBare ? limits::sourceBytes : limits::workspaceBytes);
    m_sources.closeAll();
    m_undo.clear();
    m_path = job.files.resolve(path.filename());
    m_job = std::move(job);
    m_saved = m_job.workspace;
    m_onDisk = isBare() ? DiskCopy() : std::move(onDisk);
    dependOn({});
    for (const ProgramSpec& program : workspace().programs) {
        for (const std::string& source : program.sources)
            attempt([&] { m_sources.open(resolve(source)); }); // validating the workspace reports a missing one
    }
    for (const std::string& file : pythonFilesOf(workspace()))
        attempt([&] { m_sources.open(resolve(file)); });
    emit opened();
    emit workspaceChanged();
    revise();
}

Job Document::snapshot() const
{
    Job job = m_job;
    job.files.edited = m_sources.texts();
    job.files.mayRunPython = mayRunPython();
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
    return isBare() ? !isAllGuessed(workspace(), *m_saved) : m_job.workspace != m_saved || m_onDisk.isMissing();
}

bool Document::isModified() const
{
    return isWorkspaceModified() || !m_sources.modifiedPaths().empty();
}

void Document::save()
{
    // One file that cannot be written must not keep the others unsaved.
    Outcome failure;
    const auto tryTo = [&](const auto& work) {
        if (Outcome outcome = attempt(work); failure.ok())
            failure = std::move(outcome);
    };
    for (const std::string& path : m_sources.modifiedPaths())
        tryTo([&] { m_sources.save(path); });
    if (!isBare() && isWorkspaceModified()) {
        tryTo([&] {
            m_onDisk.write(printWorkspace(workspace()));
            m_saved = m_job.workspace;
            checkDisk();
        });
    }
    emit stateChanged();
    if (!failure.ok())
        throw Error(std::move(failure));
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
    m_onDisk = DiskCopy(m_path, limits::workspaceBytes);
    watchFiles();
    m_saved = m_job.workspace;
    emit workspaceChanged();
    emit stateChanged();
}

void Document::dependOn(const std::vector<std::string>& paths)
{
    m_dependencies = paths;
    watchFiles();
}

void Document::watchFiles()
{
    std::set<std::string> paths(m_dependencies.begin(), m_dependencies.end());
    paths.insert(m_path);
    for (const std::string& path : m_sources.paths())
        paths.insert(path);
    m_watcher.watch(paths);
}

void Document::takeDiskChange(const std::string& path)
{
    if (contains(m_sources.paths(), path))
        return m_sources.reread(path);
    if (isBare() || path != m_path)
        return revise();
    if (m_onDisk.refresh() && m_job.workspace == m_saved) {
        if (const Outcome outcome = attempt([this] { reloadWorkspace(); }); !outcome.ok())
            emit reloadFailed(QString::fromStdString(outcome.text()));
    }
    emit stateChanged();
}

void Document::reloadWorkspace()
{
    const auto loaded = std::make_shared<Workspace>(loadWorkspace(m_path));
    m_onDisk.accept();
    m_saved = loaded;
    m_undo.push(new Change(*this, tr("Reload"), loaded, {}));
    emit reloaded();
}

std::vector<std::string> Document::conflicts() const
{
    std::vector<std::string> paths = m_sources.paths();
    std::erase_if(paths, [this](const std::string& path) { return !m_sources.isInConflict(path); });
    if (m_onDisk.hasChanged() && isWorkspaceModified())
        paths.push_back(m_path);
    return paths;
}

void Document::resolveConflict(const std::string& path, bool keepEdits)
{
    if (contains(m_sources.paths(), path))
        return m_sources.resolveConflict(path, keepEdits);
    if (keepEdits) {
        m_onDisk.accept();
        m_saved = std::make_shared<Workspace>(); // no state of the undo history is the one on disk now
    } else {
        reloadWorkspace();
    }
    emit stateChanged();
}

UnsavedWork Document::unsavedWork() const
{
    UnsavedWork work{m_path};
    for (const std::string& path : m_sources.modifiedPaths())
        work.sources.push_back(m_sources.unsavedWork(path));
    if (isWorkspaceModified())
        work.workspace = {isBare() ? "" : m_path, printWorkspace(workspace()), fingerprint(m_onDisk.text())};
    return work;
}

void Document::restore(const UnsavedWork& work)
{
    const auto writeIfGone = [](const UnsavedWork::File& file) {
        if (file.path.empty() || std::filesystem::exists(file.path))
            return;
        std::filesystem::create_directories(std::filesystem::path(file.path).parent_path());
        writeText(file.path, {file.text});
    };
    std::ranges::for_each(work.sources, writeIfGone);
    writeIfGone(work.workspace);
    // If the document cannot be opened any more, its sources' edits are still worth having.
    if (const Outcome outcome = attempt([&] { open(work.document); }); !outcome.ok()) {
        if (work.sources.empty() || !work.workspace.text.empty())
            throw Error(outcome);
        open(work.sources.front().path);
    }
    for (const UnsavedWork::File& source : work.sources)
        m_sources.restore(source);
    if (work.workspace.text.empty())
        return;
    if (!isBare() && fingerprint(m_onDisk.text()) != work.workspace.basis && m_onDisk.text() != work.workspace.text)
        m_onDisk.markChanged();
    edit(tr("Recover"), [&](Workspace& edited) { edited = parseWorkspace(work.workspace.text); });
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

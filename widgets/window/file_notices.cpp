#include "widgets/window/file_notices.h"

#include "core/session/document.h"
#include "widgets/common/banner.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/window/file_actions.h"

namespace kiln {

FileNotices::FileNotices(Document& document, FileActions& files)
    : m_document(document)
    , m_files(files)
    , m_recovery(document)
    , m_failure(new Banner)
    , m_conflict(new Banner)
    , m_missing(new Banner)
    , m_offer(new Banner)
    , m_note(new Banner)
    , m_noteRoom(new QWidget)
    , m_abandoned(m_recovery.abandoned())
{
    makeColumn(this, {m_failure, m_conflict, m_missing, m_offer, m_noteRoom}, {}, 1);
    (new QVBoxLayout(m_noteRoom))->addWidget(m_note);
    m_noteRoom->layout()->setContentsMargins({});

    const auto showFailure = [this](const QString& message) { m_failure->display(message); };
    connect(&files, &FileActions::failed, this, showFailure);
    connect(&files, &FileActions::succeeded, m_failure, &QWidget::hide);
    connect(&document, &Document::reloadFailed, this, [=](const QString& message) {
        showFailure(tr("The workspace has changed on disk, and the version from before stays open. %1").arg(message));
    });
    connect(&document, &Document::reloaded, m_failure, &QWidget::hide);
    connect(&m_recovery, &Recovery::written, this, [=, this](const QString& failure) {
        if (!std::exchange(m_isRecoveryBroken, !failure.isEmpty()) && m_isRecoveryBroken && m_failure->isHidden())
            showFailure(tr("Unsaved edits would not survive a crash. %1").arg(failure));
    });
    connect(&document, &Document::stateChanged, this, &FileNotices::showConflict);
    connect(&document, &Document::stateChanged, this, &FileNotices::showMissing);
    connect(&document, &Document::opened, this, &FileNotices::offerRecovery);
    setSurface(m_note, Surface::Note);
    connect(&document, &Document::opened, this, [this] {
        constexpr int longest = 400; // an essay must not take the editor's place
        const QString note = qt(m_document.workspace().note).simplified();
        note.isEmpty() ? m_note->hide() : m_note->display(note.size() > longest ? note.left(longest) + "…" : note);
    });
    offerRecovery();
}

void FileNotices::showConflict()
{
    const std::vector<std::string> conflicts = m_document.conflicts();
    const std::string path = conflicts.empty() ? "" : conflicts.front();
    if (std::exchange(m_conflictShown, path) == path)
        return;
    if (path.empty())
        return m_conflict->hide();
    const auto resolve = [this, path](bool keepEdits) {
        m_conflictShown.clear();
        m_files.tryTo([&] { m_document.resolveConflict(path, keepEdits); });
        showConflict();
    };
    m_conflict->display(
        tr("%1 has changed on disk, and has unsaved edits here.").arg(fileNameOf(path)),
        {{tr("&Keep My Edits"), [=] { resolve(true); }}, {tr("&Load from Disk"), [=] { resolve(false); }}});
}

void FileNotices::showMissing()
{
    QStringList names;
    for (const std::string& path : m_document.sources().paths()) {
        if (m_document.sources().isMissing(path))
            names << fileNameOf(path);
    }
    if (std::exchange(m_missingShown, names) == names)
        return;
    if (names.isEmpty())
        return m_missing->hide();
    m_missing->display(tr("Moved or deleted on disk: %1. Saving writes the text here back.").arg(names.join(", ")));
}

void FileNotices::offerRecovery()
{
    if (m_abandoned.empty())
        return m_offer->hide();
    std::ranges::stable_partition(m_abandoned,
                                  [this](const auto& one) { return one.work.document == m_document.path(); });
    const UnsavedWork& work = m_abandoned.front().work;
    QStringList names;
    for (const UnsavedWork::File& source : work.sources)
        names << fileNameOf(source.path);
    if (!work.workspace.text.empty())
        names << (work.workspace.path.empty() ? tr("the launch of %1").arg(fileNameOf(work.document))
                                              : fileNameOf(work.document));

    const auto take = [this] {
        Recovery::Abandoned first = std::move(m_abandoned.front());
        m_abandoned.erase(m_abandoned.begin());
        return first;
    };
    const auto recover = [=, this] {
        if (m_files.confirmLeaving())
            m_files.tryTo([&] { m_recovery.recover(take()); });
        offerRecovery();
    };
    const auto discard = [=, this] {
        Recovery::discard(take());
        offerRecovery();
    };
    m_offer->display(
        tr("Kiln ended with unsaved edits to %1.").arg(names.join(", ")),
        {{tr("Rec&over"), recover}, {tr("Disc&ard"), discard}, {tr("Later"), [this] { m_abandoned.clear(); }}});
}

} // namespace kiln

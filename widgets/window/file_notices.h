#pragma once

#include "core/session/recovery.h"

#include <QWidget>

namespace kiln {

class Banner;
class FileActions;

/// The strips above the editor: a file that could not be opened or saved, one that changed on disk while it had edits,
/// one that is gone, work that can be recovered, and the workspace's note.
class FileNotices : public QWidget
{
    Q_OBJECT

public:
    FileNotices(Document& document, FileActions& files);

    void setNoteHidden(bool isHidden) { m_noteRoom->setHidden(isHidden); }

private:
    void showConflict();
    void showMissing();
    void offerRecovery();

    Document& m_document;
    FileActions& m_files;
    Recovery m_recovery;
    Banner *m_failure, *m_conflict, *m_missing, *m_offer, *m_note;
    QWidget* m_noteRoom; ///< so that hiding it does not bring back a dismissed note
    std::string m_conflictShown;
    QStringList m_missingShown;
    std::vector<Recovery::Abandoned> m_abandoned;
    bool m_isRecoveryBroken = false;
};

} // namespace kiln

#pragma once

#include "core/session/delay.h"
#include "core/session/task_runner.h"
#include "core/tools/history/run_record.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace kiln {

class DifferenceView;
class Document;
class HintStack;
class HistoryController;

/// The sources and the workspace of a run, against those of another or the editor's.
class ChangesView : public QWidget
{
    Q_OBJECT

public:
    enum Reference { RunBefore, PinnedRun, Editor };

    ChangesView(HistoryController& history, Document& document);

    /// With an `older` run, the two are compared, whatever the reference.
    void display(const StoredRun& run, const StoredRun* older);
    void setReference(Reference reference);

private:
    void refresh();
    void compare(const StoredRun& before, const StoredRun* after);
    void showHint(const QString& hint);

    HistoryController& m_history;
    const Document& m_document;
    StoredRun m_run, m_older;
    QString m_asked; ///< identifies the comparison that is shown or being computed
    QComboBox* m_reference;
    QLabel* m_direction;
    DifferenceView* m_view;
    HintStack* m_stack;
    Delay m_typingPause{250};
    Task m_task;
};

} // namespace kiln

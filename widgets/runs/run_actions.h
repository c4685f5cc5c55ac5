#pragma once

#include "core/tools/history/run_record.h"

#include <QObject>

class QAction;
class QMenu;

namespace kiln {

class Banner;
class HistoryController;
class RunList;
class Document;

/// Benchmarking, and what can be done with the list's selected runs.
class RunActions : public QObject
{
    Q_OBJECT

public:
    /// Questions are asked in `banner`.
    RunActions(Document& document, HistoryController& history, Banner& banner, QWidget& panel);

    /// Until there is a list, no run is selected.
    void follow(RunList& list);

    QAction* benchmark() const { return m_benchmark; }
    QAction* coldCache() const { return m_cold; }
    QAction* pin() const { return m_pin; }
    QAction* restore() const { return m_restore; }
    /// The actions for the selected runs.
    void fillMenu(QMenu& menu) const;

signals:
    void editorComparisonWanted();
    /// An action needs the panel to be seen.
    void panelWanted();

private:
    /// Null unless exactly one is selected.
    const StoredRun* chosen() const;
    void enable();
    void askName();
    void askFile();
    void confirmDeleting();

    Document& m_document;
    HistoryController& m_history;
    RunList* m_list = nullptr;
    Banner& m_banner;
    QAction *m_benchmark, *m_cold, *m_pin, *m_name, *m_compare, *m_restore, *m_export, *m_delete;
};

} // namespace kiln

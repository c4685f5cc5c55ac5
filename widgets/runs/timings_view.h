#pragma once

#include "core/tools/history/run_record.h"

#include <QScrollArea>

class QTreeWidget;

namespace kiln {

class Message;

/// A run's figures for each kernel, and all that one must know to read them.
class TimingsView : public QScrollArea
{
    Q_OBJECT

public:
    TimingsView();

    /// `baseline` is the run that it was compared with, if that is still there.
    void display(const StoredRun& run, const StoredRun* baseline, bool isAnyPinned);

private:
    void fillTable(const RunRecord& record);

    QTreeWidget* m_table;
    Message *m_failures, *m_warnings, *m_method, *m_setting;
};

} // namespace kiln

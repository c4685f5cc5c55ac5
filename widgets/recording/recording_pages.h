#pragma once

#include "core/tools/recording/recording_comparison.h"

#include <QTabWidget>

class QTreeWidget;

namespace kiln {

class HintStack;
class LaunchList;
class TextView;

/// What a recording has besides its timeline.
class RecordingPages : public QTabWidget
{
    Q_OBJECT

public:
    RecordingPages();

    LaunchList& launches() const { return *m_launches; }
    /// Null clears all pages.
    void display(const std::shared_ptr<const Recording>& recording, const std::vector<KernelChange>& changes);
    void appendOutput(const QByteArray& text);
    void clearOutput();

private:
    struct List
    {
        QString title, emptyHint;
        QTreeWidget* tree = nullptr;
        HintStack* stack = nullptr;
    };

    List addList(const QString& title, const QString& emptyHint, const QStringList& headings,
                 std::string_view alignments);
    void showCount(const List& list);

    LaunchList* m_launches;
    List m_hints, m_failures, m_changes;
    TextView* m_output;
};

} // namespace kiln

#include "widgets/recording/recording_pages.h"

#include "core/model/opencl_errors.h"
#include "core/model/text.h"
#include "widgets/common/labels.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/style/theme.h"
#include "widgets/common/text_view.h"
#include "widgets/recording/launch_list.h"

namespace kiln {

RecordingPages::RecordingPages()
    : m_launches(new LaunchList)
    , m_output(new TextView)
{
    setDocumentMode(true);
    addTab(m_launches, tr("Launches"));
    m_hints = addList(tr("Hints"),
                      tr("Kiln sees no blocking reads, idle time, repeated builds or tiny launches worth a hint."),
                      {tr("Time"), tr("Hint")}, "rs");
    m_failures = addList(tr("Failed calls"), tr("No OpenCL call has failed."),
                         {tr("First at"), tr("Count"), tr("Call"), tr("Error"), tr("Meaning")}, "rrlls");
    m_changes = addList(tr("Comparison"), tr("Open a launch, edit its kernel, and choose Run with Edits."),
                        {tr("Kernel"), tr("Median before"), tr("With the edits"), tr("Change"), tr("Captured outputs")},
                        "lrrrs");
    wrapColumn(*m_hints.tree, 1);
    wrapColumn(*m_failures.tree, 4);
    m_output->setAccessibleName(tr("Application output"));
    addTab(m_output, tr("Output"));
}

RecordingPages::List RecordingPages::addList(const QString& title, const QString& emptyHint,
                                             const QStringList& headings, std::string_view alignments)
{
    List list{title, emptyHint, makeColumnTree(title, headings, alignments)};
    list.tree->setRootIsDecorated(false);
    list.stack = new HintStack(list.tree);
    addTab(list.stack, title);
    return list;
}

void RecordingPages::showCount(const List& list)
{
    const int count = list.tree->topLevelItemCount();
    setTabText(indexOf(list.stack),
               count > 0 && &list != &m_changes ? QString("%1 (%2)").arg(list.title).arg(count) : list.title);
    list.stack->setHint(count > 0 ? QString() : list.emptyHint);
}

void RecordingPages::display(const std::shared_ptr<const Recording>& recording,
                             const std::vector<KernelChange>& changes)
{
    const auto time = [](auto nanoseconds) { return qt(formatDuration(static_cast<double>(nanoseconds))); };
    const bool hadChanges = m_changes.tree->topLevelItemCount() > 0;
    m_launches->display(recording);
    for (const List* list : {&m_hints, &m_failures, &m_changes})
        list->tree->clear();
    const Recording none;
    const Recording& shown = recording ? *recording : none;
    for (const std::string& note : shown.notes)
        addCells(m_hints.tree->invisibleRootItem(), {tr("Note"), qt(note)});
    for (const RecordingHint& hint : shown.hints)
        addCells(m_hints.tree->invisibleRootItem(), {time(hint.cost), qt(hint.message)});
    for (const FailedCall& failure : shown.failures)
        addCells(m_failures.tree->invisibleRootItem(),
                 {time(failure.firstTime), qt(formatCount(failure.count)),
                  qt(failure.function + (failure.subject.empty() ? "" : " (" + failure.subject + ")")),
                  qt(openClErrorName(failure.error)), qt(openClErrorMeaning(failure.error))});
    for (const KernelChange& change : changes) {
        const auto median = [&](const RecordedKernel& kernel) {
            return kernel.launches > 0 ? time(kernel.median) : tr("absent");
        };
        QTreeWidgetItem* row =
            addCells(m_changes.tree->invisibleRootItem(),
                     {qt(change.name()) + (shown.hasReplaced(change.name()) ? tr(" (edited)") : QString()),
                      median(change.before), median(change.after), qt(change.timeChange()), qt(change.outputs())});
        if (change.otherOutputs > 0)
            row->setForeground(4, colors().warning);
    }
    for (const List* list : {&m_hints, &m_failures, &m_changes})
        showCount(*list);

    const auto wasReplaced = [&](const std::string& kernel) { return shown.hasReplaced(kernel); };
    if (shown.exitStatus && (shown.launches.empty() || !std::ranges::all_of(shown.replaced, wasReplaced)))
        setCurrentWidget(m_hints.stack);
    else if (!changes.empty() && !hadChanges)
        setCurrentWidget(m_changes.stack);
}

void RecordingPages::appendOutput(const QByteArray& text)
{
    m_output->appendBytes({text.constData(), static_cast<std::size_t>(text.size())});
}

void RecordingPages::clearOutput()
{
    m_output->setBytes({});
    setCurrentWidget(m_launches);
}

} // namespace kiln

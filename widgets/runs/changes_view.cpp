#include "widgets/runs/changes_view.h"

#include "core/model/error.h"
#include "core/session/document.h"
#include "core/session/history_controller.h"
#include "widgets/common/layouts.h"
#include "widgets/common/style/looks.h"
#include "widgets/runs/difference_view.h"
#include "widgets/runs/run_text.h"

#include <QComboBox>

namespace kiln {

ChangesView::ChangesView(HistoryController& history, Document& document)
    : m_history(history)
    , m_document(document)
    , m_reference(new QComboBox)
    , m_direction(new ElidedLabel(Tone::Muted))
    , m_view(new DifferenceView)
    , m_stack(new HintStack(m_view))
{
    m_reference->setAccessibleName(tr("Compare the run with"));
    m_reference->addItems({tr("With the run before"), tr("With the baseline"), tr("With the editor")});
    m_reference->setToolTip(tr("Select two runs, with Ctrl, to compare those"));
    m_view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    fillWithBase(this);
    auto* head = makeRow(nullptr, {m_reference, {m_direction, 1}}, {6, 3, 6, 3}, 8);
    makeColumn(this, {head, {m_stack, 1}});

    connect(m_reference, &QComboBox::currentIndexChanged, this, &ChangesView::refresh);
    connect(&document, &Document::revised, &m_typingPause, qOverload<>(&QTimer::start));
    connect(&m_typingPause, &QTimer::timeout, this, &ChangesView::refresh);
}

void ChangesView::display(const StoredRun& run, const StoredRun* older)
{
    m_run = run;
    m_older = older ? *older : StoredRun();
    refresh();
}

void ChangesView::setReference(Reference reference)
{
    m_reference->setCurrentIndex(reference);
}

void ChangesView::refresh()
{
    if (!m_run.record || !isVisible())
        return;
    m_reference->setHidden(m_older.record != nullptr);
    if (m_older.record)
        return compare(m_older, &m_run);
    if (m_reference->currentIndex() == Editor)
        return compare(m_run, nullptr);
    if (m_reference->currentIndex() == PinnedRun) {
        const StoredRun* pinned = m_history.pinned();
        if (!pinned || !pinned->record)
            return showHint(tr("There is no baseline. Pin a run with Ctrl+P."));
        return m_run.isPinned ? showHint(tr("This run is the baseline. Select another.")) : compare(*pinned, &m_run);
    }
    const auto before = std::ranges::find_if(
        m_history.runs(), [this](const StoredRun& run) { return run.record && run.number < m_run.number; });
    if (before == m_history.runs().end())
        return showHint(tr("No run is older. Compare this one with the editor, or select two runs with Ctrl."));
    compare(*before, &m_run);
}

void ChangesView::showHint(const QString& hint)
{
    m_asked.clear();
    m_task.cancel();
    m_direction->clear();
    m_stack->setHint(hint);
}

void ChangesView::compare(const StoredRun& before, const StoredRun* after)
{
    m_direction->setText(tr("From %1 to %2").arg(titleOf(before), after ? titleOf(*after) : tr("the editor")));
    const QString asked = qt(before.id) + " " + (after ? qt(after->id) : QString::number(m_document.revision()));
    if (std::exchange(m_asked, asked) == asked)
        return;
    m_task =
        m_history.compare(before, after, [this, isEditor = !after](const Differences& lines, const Outcome& outcome) {
            const int top = isEditor ? m_view->firstVisibleLine() : 0; // typing must not scroll it
            m_view->display(lines);
            m_view->setFirstVisibleLine(top);
            m_stack->setHint(!outcome.ok()   ? qt(outcome.text())
                             : lines.empty() ? tr("The sources and the workspace are the same.")
                                             : QString());
        });
}

} // namespace kiln

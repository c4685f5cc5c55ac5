#include "widgets/timeline/timeline_view.h"

#include "core/model/text.h"
#include "core/pipeline/finished_run.h"
#include "widgets/common/copying.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/style/theme.h"
#include "widgets/timeline/overview_strip.h"
#include "widgets/timeline/split_bar.h"
#include "widgets/timeline/summary_table.h"
#include "widgets/timeline/timeline_saver.h"
#include "widgets/timeline/tracks_view.h"

#include <QLineEdit>
#include <QMenu>
#include <QTabBar>
#include <QTimer>
#include <QToolButton>

namespace kiln {

TimelineView::TimelineView(Document& document, QString emptyHint)
    : m_document(document)
    , m_emptyHint(std::move(emptyHint))
    , m_hint(new HintStack)
    , m_patience(new QTimer(this))
    , m_menu(new QMenu(tr("&Timeline"), this))
{
    setAccessibleName(tr("Timeline"));
    fillMenu();
    makeColumn(this, {{m_hint, 1}});

    connect(&m_state, &TimelineState::contentChanged, this, &TimelineView::followState);
    m_patience->setSingleShot(true);
    m_patience->setInterval(300);
    connect(m_patience, &QTimer::timeout, this, [this] {
        if (m_eventCount > 0)
            m_hint->setHint(tr("Laying out %1…").arg(qt(plural(m_eventCount, "command"))));
    });
    followState();
}

void TimelineView::setRun(std::shared_ptr<const FinishedRun> run)
{
    if (!m_tracks && run)
        makeViews();
    // A recording that grows stays in view.
    m_eventCount = run && !(run->describeRecorded && m_state.index()) ? run->result.events.size() : 0;
    m_state.setRun(std::move(run));
}

void TimelineView::setEarlier(bool isEarlier)
{
    if (m_tracks)
        m_tracks->setEarlier(isEarlier);
}

void TimelineView::clearFilter()
{
    if (m_filter)
        m_filter->clear();
}

/// The views refer to the state, which would otherwise be destroyed first.
TimelineView::~TimelineView()
{
    delete m_hint;
}

void TimelineView::makeViews()
{
    m_tracks = new TracksView(m_state);
    m_summary = new SummaryTable(m_state);
    m_summary->setMinimumHeight(m_tracks->minimumSizeHint().height());
    m_pages = new QStackedWidget;
    m_pages->addWidget(m_tracks);
    m_pages->addWidget(m_summaryHint = new HintStack(m_summary));
    auto* content = new QWidget;
    auto* rows = makeColumn(content, {});
    rows->addWidget(m_pages, 1); // first, so that it takes the focus when the panel is called up
    rows->insertLayout(0, makeBar());
    m_hint->setContent(content);
    layout()->addWidget(m_saver = new TimelineSaver);

    for (QAction* action : m_menu->actions()) {
        if (action->shortcutContext() == Qt::WidgetShortcut)
            m_tracks->addAction(action);
    }
    m_tracks->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(m_tracks, &QWidget::customContextMenuRequested, this,
            [this](QPoint at) { popUpWithCopying(m_menu->actions(), m_tracks, m_tracks->mapToGlobal(at)); });
    connect(m_summary, &SummaryTable::picked, this, [this](std::uint32_t event, bool isActivated) {
        m_state.select(m_state.index()->pickOf(event));
        if (!isActivated)
            return;
        m_state.setRange({});
        m_state.zoomToSelection();
        showPage(false);
    });
}

/// One row holds all controls and the overview, since the panel is often short.
QLayout* TimelineView::makeBar()
{
    m_tabs = new QTabBar;
    m_strips = new QStackedWidget;
    m_filter = new QLineEdit;
    m_tabs->setAccessibleName(tr("Timeline views"));
    m_tabs->setUsesScrollButtons(false);
    m_tabs->addTab(tr("Tracks"));
    m_tabs->addTab(tr("Summary"));
    m_strips->addWidget(new OverviewStrip(m_state));
    m_strips->addWidget(m_split = new SplitBar);
    m_strips->setFixedHeight(fontMetrics().height() + 5);
    m_filter->setAccessibleName(tr("Timeline filter"));
    m_filter->setPlaceholderText(tr("Filter by name"));
    m_filter->setToolTip(tr("Parts of names, with commas between them (Alt+/)"));
    m_filter->setClearButtonEnabled(true);
    m_filter->setMaximumWidth(18 * fontMetrics().horizontalAdvance('0'));
    connect(m_filter, &QLineEdit::textChanged, this,
            [this](const QString& text) { m_state.setFilter(text.toStdString()); });
    connect(m_filter, &QLineEdit::returnPressed, this, [this] { showPage(m_tabs->currentIndex() == 1); });
    connect(m_tabs, &QTabBar::currentChanged, m_strips, &QStackedWidget::setCurrentIndex);
    connect(m_tabs, &QTabBar::currentChanged, m_pages, &QStackedWidget::setCurrentIndex);
    connect(m_tabs, &QTabBar::currentChanged, m_buttons.summary, &QAction::setChecked);

    auto* bar = makeRow(nullptr, {m_tabs, {m_strips, 1}, m_clock = new Message}, {4, 0, 4, 1}, 6);
    m_clock->setWordWrap(false);
    const auto addButton = [&](QAction* action) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setFocusPolicy(Qt::TabFocus);
        bar->addWidget(button);
        return button;
    };
    for (QAction* fit : {m_buttons.fitSteps, m_buttons.fitAll})
        connect(m_tabs, &QTabBar::currentChanged, addButton(fit), &QWidget::setHidden);
    bar->addWidget(m_filter);
    auto* more = new QToolButton;
    more->setIcon(themedIcon("more"));
    more->setAccessibleName(tr("Timeline menu"));
    more->setToolTip(more->accessibleName());
    connect(more, &QToolButton::clicked, this,
            [this, more] { m_menu->popup(more->mapToGlobal(more->rect().bottomLeft())); });
    bar->addWidget(more);
    addButton(m_buttons.enlarge);
    return bar;
}

void TimelineView::showPage(bool isSummary)
{
    m_tabs->setCurrentIndex(isSummary ? 1 : 0);
    (isSummary ? static_cast<QWidget*>(m_summary) : m_tracks)->setFocus();
}

void TimelineView::followState()
{
    if (!m_state.isReady())
        return m_patience->start();
    m_patience->stop();
    m_eventCount = 0;
    const TimelineIndex* index = m_state.index().get();
    if (!index)
        return m_hint->setHint(m_state.failure().empty()
                                   ? m_emptyHint
                                   : tr("The timeline cannot be shown. %1").arg(qt(m_state.failure())));
    m_hint->setHint({});
    m_clock->display(index->run().result.isHostTimed ? tr("⚠ Host clock") : QString(), Tone::Warning);
    m_clock->setToolTip(toolTipOf(qt(hostClockWarning(index->run().target.device.name))));
    m_split->setSplit(index->summary().split);
    const std::vector<EventTotal>& totals = index->summary().totals;
    const bool hasRows = std::ranges::any_of(totals, [&](const EventTotal& total) {
        return matchesFilter(titleOf(total.kind, total.name), m_state.filter());
    });
    m_summaryHint->setHint(hasRows          ? QString()
                           : totals.empty() ? tr("The run had no kernels or transfers. Add a step, and run again.")
                                            : tr("No kernel or transfer matches the filter. Change it, or clear it."));
}

QImage TimelineView::picture()
{
    return m_tabs->currentIndex() == 0 ? m_tracks->picture() : m_hint->grab().toImage();
}

} // namespace kiln

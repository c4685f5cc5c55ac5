#include "widgets/debugging/findings_panel.h"

#include "core/session/debug_controller.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/navigation.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/style/theme.h"
#include "widgets/debugging/counts_tree.h"
#include "widgets/debugging/debug_dialogs.h"
#include "widgets/debugging/finding_list.h"

#include <QProgressBar>
#include <QPushButton>
#include <QTabBar>

namespace kiln {

FindingsPanel::FindingsPanel(const Context& context)
    : m_context(context)
    , m_list(new FindingList(this))
    , m_counts(makeCountsTree())
    , m_pages(new QStackedWidget)
    , m_tabs(new QTabBar)
    , m_summary(new Message)
    , m_progress(new QProgressBar)
{
    m_pages->addWidget(m_list->tree());
    m_pages->addWidget(m_counts);
    m_tabs->setAccessibleName(tr("Findings or counts"));
    m_tabs->addTab(tr("Findings"));
    m_tabs->addTab(tr("Counts"));
    m_progress->setFixedSize(120, 10);
    m_progress->setTextVisible(false);

    auto* head = makeRow(nullptr, {{m_summary, 1}, m_progress}, {8, 3, 6, 3}, 6);
    CheckController& search = context.checks;
    m_check = addButton(*head, tr("Find the Cause with Check"), [&search] { search.check({}); });
    m_partial = addButton(*head, tr("Check a Part"), [&search] {
        search.check({true, search.state().options.params});
    });
    m_smaller = addButton(*head, tr("Smaller Params…"), [this] { askCheckParams(m_context, this); });
    m_element = addButton(*head, {}, [this] { showElement(*m_list->finding()); });
    m_debug = addButton(*head, tr("Debug This Work-Item"), [this] { debugFinding(); });
    head->addWidget(m_tabs);

    m_stack = new HintStack(makeHeaded(head, m_pages));
    fillPanel(this, m_stack);

    connect(m_tabs, &QTabBar::currentChanged, m_pages, &QStackedWidget::setCurrentIndex);
    connect(m_tabs, &QTabBar::currentChanged, this, &FindingsPanel::offerActions);
    connect(m_list, &FindingList::currentChanged, this, &FindingsPanel::offerActions);
    connect(m_list, &FindingList::chosen, this, &FindingsPanel::jump);
    connect(&search, &CheckController::changed, this, &FindingsPanel::refresh);
    connect(&search, &CheckController::nanFound, this, &FindingsPanel::showElement);
    connect(&context.runs, &RunController::lastRunChanged, this, &FindingsPanel::offerActions);
    connect(&context.document, &Document::revised, this, &FindingsPanel::showSummary);
    followTheme(this, [this] { refresh(); });
}

QPushButton* FindingsPanel::addButton(QLayout& row, const QString& text, const std::function<void()>& action)
{
    auto* button = new QPushButton(text);
    connect(button, &QPushButton::clicked, this, action);
    row.addWidget(button);
    return button;
}

void FindingsPanel::refresh()
{
    const CheckController::State& state = m_context.checks.state();
    m_stack->setHint(
        state.source != CheckController::Source::None
            ? QString()
            : tr("Check (Ctrl+K) runs the kernels on the chosen device, to find accesses out of bounds, races, "
                 "divergent barriers, uninitialised values, signed overflow and division by zero."));
    m_list->display(state);
    showCounts(*m_counts, state.counts);
    m_tabs->setVisible(!state.counts.empty());
    if (state.counts.empty())
        m_tabs->setCurrentIndex(0);
    m_progress->setVisible(state.isUnderWay);
    m_progress->setMaximum(state.fraction > 0 ? 1000 : 0);
    m_progress->setValue(static_cast<int>(1000 * state.fraction));
    showSummary();
    offerActions();
}

void FindingsPanel::showSummary()
{
    const CheckController::State& state = m_context.checks.state();
    QStringList params;
    for (const auto& [name, value] : state.options.params)
        params << QString("%1 = %2").arg(qt(name), qt(value));
    QString text = qt(state.summary) + (state.isUnderWay ? "…" : "");
    if (!params.isEmpty())
        text += " " + tr("With %1.").arg(params.join(", "));
    if (state.isClean && state.source == CheckController::Source::Check && m_context.document.isBare()
        && std::ranges::any_of(m_context.document.workspace().buffers, &BufferSpec::guessed))
        text += " " + tr("Guessed buffers grow to fit the kernel's indices; save the launch to hold their sizes.");
    const bool isOld = state.revision != m_context.document.revision();
    const bool isFault = state.status != Status::Ok && state.status != Status::Stopped;
    m_summary->display(isOld ? tr("Before the last edit: %1").arg(text) : text, isOld                ? Tone::Muted
                                                                                : isFault            ? Tone::Error
                                                                                : state.isClean      ? Tone::Good
                                                                                : state.gaps.empty() ? Tone::Plain
                                                                                                     : Tone::Warning);
}

void FindingsPanel::offerActions()
{
    constexpr double longWait = 10;
    const CheckController& search = m_context.checks;
    const CheckController::State& state = search.state();
    m_check->setVisible(state.source == CheckController::Source::Guards
                        || state.source == CheckController::Source::Crash);
    const bool isSlow = state.source == CheckController::Source::Check
                     && (state.isUnderWay ? state.secondsLeft > longWait
                                          : state.status == Status::Stopped || state.status == Status::Timeout);
    m_partial->setVisible(isSlow && !state.options.isPartial);
    m_smaller->setVisible(isSlow && !m_context.document.workspace().params.empty());

    const Finding* finding = m_tabs->currentIndex() == 0 ? m_list->finding() : nullptr;
    const std::optional<std::uint64_t> element = finding ? search.elementToShow(*finding) : std::nullopt;
    m_element->setVisible(element.has_value());
    if (element) {
        const bool isNearest = static_cast<std::int64_t>(*element) != finding->index;
        m_element->setText(tr("Show %1[%2]").arg(withoutMnemonics(qt(finding->buffer))).arg(*element));
        m_element->setToolTip(isNearest ? tr("Goes to the element that is nearest to the access")
                                        : tr("Goes to the element"));
    }
    const Site site = finding ? m_list->site() : Site();
    m_debug->setVisible(!site.item.empty() && !(isSlow && state.isUnderWay));
    m_debug->setToolTip(tr("Steps through work-item %1").arg(qt(formatItem(site.item))));
}

void FindingsPanel::jump()
{
    const Finding* finding = m_list->finding();
    if (const Site site = m_list->site(); site.line > 0)
        emit m_context.navigation.sourceRequested(site.file, site.line, site.column);
    else if (finding)
        showElement(*finding);
}

void FindingsPanel::showElement(const Finding& finding)
{
    if (const std::optional<std::uint64_t> element = m_context.checks.elementToShow(finding)) {
        m_context.checks.showSearchedData();
        emit m_context.navigation.elementRequested(finding.buffer, *element, false);
    }
}

void FindingsPanel::debugFinding()
{
    if (const Site site = m_list->site(); !site.item.empty())
        m_context.debugger.start(Finding(*m_list->finding()), site,
                                 CheckController::CheckOptions(m_context.checks.state().options));
}

} // namespace kiln

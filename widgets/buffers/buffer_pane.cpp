#include "widgets/buffers/buffer_pane.h"

#include "core/model/text.h"
#include "core/session/run_controller.h"
#include "widgets/buffers/bars/difference_bar.h"
#include "widgets/buffers/bars/pane_head.h"
#include "widgets/buffers/bars/search_bar.h"
#include "widgets/buffers/bars/statistics_bar.h"
#include "widgets/buffers/bars/task_bar.h"
#include "widgets/buffers/buffer_page.h"
#include "widgets/buffers/navigator.h"
#include "widgets/buffers/references.h"
#include "widgets/buffers/view/positions.h"
#include "widgets/common/layouts.h"

#include <QKeyEvent>

namespace kiln {
namespace {

/// Returns the buffer that the user chose, else the largest colour picture made, the last one checked, or the last
/// output. Without `const`, every buffer may be an output, so one that is never read is preferred.
const BufferResult& bufferToShow(const FinishedRun& run, const std::string& chosen)
{
    const RunResult& result = run.result;
    const auto isOnlyWritten = [&](const BufferResult& buffer) {
        return run.plan && std::ranges::any_of(run.plan->buffers, [&](const BufferPlan& planned) {
                   return planned.layout.name == buffer.layout.name && !planned.isRead;
               });
    };
    const auto rank = [&](const BufferResult& buffer) {
        const bool isChecked = !result.checks.empty() && buffer.layout.name == result.checks.back().buffer;
        const bool isPicture =
            buffer.isOutput && buffer.layout.type.name == "uchar4" && buffer.layout.shape.size() == 2;
        return std::tuple(buffer.layout.name == chosen, isPicture ? buffer.layout.count() : 0, isChecked,
                          buffer.isOutput, isOnlyWritten(buffer), &buffer);
    };
    return *std::ranges::max_element(result.buffers, {}, rank);
}

} // namespace

BufferPane::BufferPane(const Context& context, const PaneButtons& buttons)
    : m_context(context)
    , m_head(new PaneHead(buttons))
    , m_search(new SearchBar)
    , m_stack(new QStackedWidget)
    , m_tasks(new TaskBar)
    , m_difference(new DifferenceBar(context.data))
    , m_statistics(new StatisticsBar(context.data))
    , m_navigator(new Navigator(context, *this, *m_search, *m_tasks))
{
    setAccessibleName(tr("Buffer pane"));
    setMinimumWidth(34 * fontMetrics().averageCharWidth());
    m_stack->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_stack->setMinimumHeight(6 * fontMetrics().height());
    auto* layout = makeColumn(this, {});
    for (QWidget* row : QWidgetList{m_head, m_search, m_stack, m_tasks, m_difference, m_statistics})
        layout->addWidget(row, row == m_stack ? 1 : 0);
    connectBars();
    connect(&context.inspection, &InspectionController::inspected, this, &BufferPane::describe);
    connect(&context.runs, &RunController::finished, this, &BufferPane::describe);
}

void BufferPane::connectBars()
{
    connect(m_head, &PaneHead::touched, this, &BufferPane::touched);
    connect(m_head, &PaneHead::bufferChosen, this, [this](const QString& name) { showBuffer(name.toStdString()); });
    connect(m_head, &PaneHead::viewChosen, this,
            [this](ViewKind view) { change([view](ViewSettings& settings) { settings.view = view; }); });
    connect(m_head, &PaneHead::indexEntered, m_navigator, &Navigator::goToIndex);

    connect(m_statistics, &StatisticsBar::typeClicked, this, [this] {
        emit touched();
        emit typesRequested(m_statistics->mapToGlobal(QPoint()));
    });
    connect(m_statistics, &StatisticsBar::componentChosen, this, [this](std::optional<std::uint32_t> component) {
        change([component](ViewSettings& settings) { settings.component = component; });
    });
    connect(m_statistics, &StatisticsBar::firstRequested, m_navigator, &Navigator::findFirst);
    connect(m_statistics, &StatisticsBar::failed, this, &BufferPane::showFailure);

    connect(m_difference, &DifferenceBar::positionRequested, m_navigator, &Navigator::goTo);
    connect(m_difference, &DifferenceBar::stepRequested, m_navigator, &Navigator::findDifference);
    connect(m_difference, &DifferenceBar::partChosen, this,
            [this](DataSource::Part part) { change([part](ViewSettings& settings) { settings.part = part; }); });
    connect(m_difference, &DifferenceBar::closeRequested, this,
            [this] { change([](ViewSettings& settings) { settings.reference.reset(); }); });
    connect(m_difference, &DifferenceBar::failed, this, &BufferPane::showFailure);
}

void BufferPane::takeRun()
{
    if (m_run)
        followRenames(m_run->result, m_context.runs.shownRun()->result);
    m_run = m_context.runs.shownRun();
    QStringList names;
    for (const BufferResult& buffer : m_run->result.buffers)
        names << qt(buffer.layout.name);
    m_head->setBuffers(names);
    const bool wasBusy = m_tasks->isBusy();
    openPage();
    if (wasBusy)
        m_tasks->display(tr("A newer run replaced the data before that was done. Ask again."), Tone::Warning);
}

/// A new name at the position of a name that has gone is treated as the same buffer, renamed.
void BufferPane::followRenames(const RunResult& before, const RunResult& after)
{
    const auto has = [](const RunResult& run, const std::string& name) {
        return std::ranges::any_of(run.buffers, [&](const BufferResult& buffer) { return buffer.layout.name == name; });
    };
    for (std::size_t i = 0; before.buffers.size() == after.buffers.size() && i < after.buffers.size(); ++i) {
        const std::string& old = before.buffers[i].layout.name;
        const std::string& name = after.buffers[i].layout.name;
        if (has(after, old) || has(before, name) || m_pages.contains(name) || !m_pages.contains(old))
            continue;
        m_pages[name] = m_pages.extract(old).mapped();
        if (m_chosen == old)
            m_chosen = name;
    }
}

void BufferPane::forget()
{
    m_tasks->dismiss();
    m_statistics->clear();
    m_difference->clear();
    m_search->hide();
    m_page = nullptr;
    m_buffer = nullptr;
    m_run.reset();
    m_chosen.clear();
    for (const auto& [name, page] : std::exchange(m_pages, {}))
        delete page;
}

void BufferPane::setRole(bool isAlone, bool isActive)
{
    m_head->setRole(isAlone, isActive);
}

void BufferPane::showBuffer(const std::string& name)
{
    m_chosen = name;
    if (!m_run)
        takeRun();
    else if (&bufferToShow(*m_run, name) != m_buffer)
        openPage();
}

void BufferPane::showCheck(std::uint32_t check)
{
    if (check >= m_run->result.checks.size()) // The run's probes are still being evaluated.
        return;
    const CheckResult& result = m_run->result.checks[check];
    showBuffer(result.buffer);
    change([check](ViewSettings& settings) {
        settings.as.reset();
        settings.reference = Reference{Reference::Kind::Check, check};
    });
    if (!result.passed())
        m_navigator->findDifferenceFrom({result.firstIndex}, false);
    focusView();
}

void BufferPane::showElement(const std::string& buffer, std::uint64_t index, bool againstOtherDevice)
{
    showBuffer(buffer);
    change([&](ViewSettings& settings) {
        settings.as.reset();
        if (againstOtherDevice)
            settings.reference = Reference{.kind = Reference::Kind::OtherDevice};
        else if (settings.view.value_or(fittingView(m_buffer->layout)) != ViewKind::Image)
            settings.view = ViewKind::Table;
    });
    m_navigator->goTo({index});
}

void BufferPane::openPage()
{
    m_buffer = &bufferToShow(*m_run, m_chosen);
    BufferPage*& page = m_pages[m_buffer->layout.name];
    if (!page) {
        page = new BufferPage(m_context, *m_tasks);
        m_stack->addWidget(page);
        connect(page, &BufferPage::moved, this, &BufferPane::showPlace);
        connect(page, &BufferPage::moved, this, &BufferPane::moved);
        connect(page, &BufferPage::failed, this, &BufferPane::showFailure);
    }
    m_page = page;
    m_summarised.reset();
    m_compared.reset();
    m_tasks->dismiss();
    refresh();
}

void BufferPane::change(const std::function<void(ViewSettings&)>& change)
{
    const std::optional<Type> before = m_page->settings().as;
    change(m_page->settings());
    if (m_page->settings().as != before)
        m_tasks->dismiss(); // a search's answer would be in the old type's terms
    refresh();
    emit touched();
}

void BufferPane::refresh()
{
    const bool hadFocus = m_stack->isAncestorOf(window()->focusWidget());
    if (std::optional<Reference>& chosen = m_page->settings().reference;
        chosen && chosen->kind == Reference::Kind::OtherDevice && !m_buffer->otherDevice)
        chosen.reset(); // it went with that comparison's data
    m_page->display(*m_buffer);
    m_stack->setCurrentWidget(m_page);
    if (hadFocus && !m_page->currentWidget()->isAncestorOf(window()->focusWidget()))
        focusView();
    m_head->display(qt(m_buffer->layout.name), m_page->viewKind());

    const std::pair summary(m_page->source(), m_page->settings().component);
    if (std::exchange(m_summarised, summary) != summary)
        m_statistics->setSource(summary.first, m_page->bufferLayout(), summary.second);
    const std::optional<Reference>& reference = m_page->reference();
    if (!m_page->settings().reference)
        m_difference->clear();
    else if (!reference)
        m_difference->explain(m_page->referenceProblem());
    else if (reference != m_compared)
        m_difference->compare(m_buffer->layout, *reference, phraseOf(*reference));
    m_compared = reference;
    m_difference->setPart(m_page->part());
    describe();
    showPlace();
    emit changed();
}

void BufferPane::describe()
{
    if (!m_page)
        return;
    const BufferLayout& own = m_buffer->layout;
    const BufferLayout& shown = m_page->bufferLayout();
    const bool isRetyped = m_page->source().as.has_value();
    const bool isEarlier = m_context.runs.isLastRunEarlier();
    const std::string type = own.image ? own.image->format.text() : own.type.name;
    const QString text = qt(fmt::format("{} · {} · {}", isRetyped ? type + " as " + shown.type.name : type,
                                        formatShape(shown.shape), formatBytes(own.bytes())));
    // This replaces the text, which is about as long, so that the row does not wrap at each edit.
    const QString earlier = tr("From an earlier run") + (isRetyped ? " · " + text : QString());
    m_statistics->setDescription(isEarlier ? earlier : text, isEarlier || isRetyped ? Tone::Warning : Tone::Muted);
}

void BufferPane::showPlace()
{
    const std::optional<Position>& position = m_page->position();
    m_head->setPlace(position ? qt(formatIndex(m_page->bufferLayout().shape, position->element)) : QString());
}

void BufferPane::showFailure(const QString& message)
{
    m_tasks->display(message, Tone::Warning);
}

std::optional<Position> BufferPane::ownPosition() const
{
    const std::optional<Position>& shown = m_page->position();
    if (!shown || !m_page->source().as)
        return shown;
    return Position{shown->element * m_page->bufferLayout().type.size / m_buffer->layout.type.size};
}

void BufferPane::focusView()
{
    m_page->currentWidget()->setFocus();
}

/// While the focus is here, the editor's keys for finding and going to a place are about the buffer.
bool BufferPane::event(QEvent* event)
{
    if ((event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress) || !m_page)
        return QWidget::event(event);
    const QKeyCombination keys = static_cast<QKeyEvent*>(event)->keyCombination();
    const bool isFind = keys == (Qt::CTRL | Qt::Key_F);
    const bool isGoTo = keys == (Qt::CTRL | Qt::Key_G);
    if (!isFind && !isGoTo && keys.key() != Qt::Key_F3)
        return QWidget::event(event);
    event->accept();
    if (event->type() == QEvent::ShortcutOverride)
        return true;
    if (isFind)
        m_navigator->openSearch();
    else if (isGoTo)
        m_head->focusIndex();
    else
        m_navigator->findMatch(keys.keyboardModifiers().testFlag(Qt::ShiftModifier));
    return true;
}

void BufferPane::contextMenuEvent(QContextMenuEvent* event)
{
    emit touched();
    emit menuRequested(event->globalPos());
}

} // namespace kiln

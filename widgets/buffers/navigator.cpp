#include "widgets/buffers/navigator.h"

#include "core/model/params.h"
#include "core/model/text.h"
#include "core/session/data_controller.h"
#include "core/session/run_controller.h"
#include "widgets/buffers/bars/search_bar.h"
#include "widgets/buffers/bars/task_bar.h"
#include "widgets/buffers/buffer_page.h"
#include "widgets/buffers/buffer_pane.h"
#include "widgets/buffers/view/positions.h"

namespace kiln {

Navigator::Navigator(const Context& context, BufferPane& pane, SearchBar& search, TaskBar& tasks)
    : QObject(&pane)
    , m_context(context)
    , m_pane(pane)
    , m_search(search)
    , m_tasks(tasks)
{
    connect(&search, &SearchBar::stepRequested, this, &Navigator::findMatch);
    connect(&search, &SearchBar::closed, this, [this] {
        m_tasks.dismiss();
        m_pane.focusView();
    });
}

void Navigator::tryWithParams(const std::function<void(const Scope&)>& work)
{
    const Outcome outcome = attempt([&] { work(resolveParams(m_context.runs.shownRun()->workspace->params)); });
    if (!outcome.ok())
        m_tasks.display(qt(outcome.message), Tone::Error);
}

void Navigator::goTo(Position position)
{
    m_tasks.dismiss();
    m_pane.focusView();
    m_pane.page().goTo(position);
}

void Navigator::goToIndex(const QString& text)
{
    tryWithParams([&](const Scope& params) {
        if (!text.trimmed().isEmpty())
            goTo({parseIndex(text.toStdString(), m_pane.page().bufferLayout().shape, params)});
    });
}

void Navigator::openSearch()
{
    m_search.open();
}

Position Navigator::nextPosition(bool backwards) const
{
    const BufferPage& page = m_pane.page();
    if (page.bufferLayout().count() == 0 || (!page.position() && !backwards))
        return {};
    return neighbourOf(page.bufferLayout(), page.position().value_or(Position()), backwards);
}

void Navigator::findMatch(bool backwards)
{
    if (m_search.condition().empty())
        return openSearch();
    findMatchFrom(nextPosition(backwards), backwards);
}

void Navigator::findFirst(const std::string& condition)
{
    m_search.setCondition(condition);
    m_pane.focusView();
    findMatchFrom({}, false);
}

void Navigator::findMatchFrom(Position from, bool backwards)
{
    tryWithParams([&](const Scope& params) {
        const std::string condition = m_search.condition();
        find({m_pane.page().source(), query::parseCondition(condition, params), from, backwards},
             tr("No number matches %1.").arg(qt(inQuotes(condition))));
    });
}

void Navigator::findDifference(bool backwards)
{
    findDifferenceFrom(nextPosition(backwards), backwards);
}

void Navigator::findDifferenceFrom(Position from, bool backwards)
{
    const BufferPage& page = m_pane.page();
    find(
        {{page.source().buffer, DataSource::Part::Difference, page.reference().value()}, std::nullopt, from, backwards},
        tr("There is no difference."));
}

void Navigator::find(query::Find query, const QString& ifNone)
{
    const auto done = [this, ifNone](const query::Find::Answer& answer) {
        if (answer.found)
            m_pane.page().goTo(*answer.found);
        else
            m_tasks.mention(ifNone);
    };
    const auto reply = m_tasks.begin<query::Find::Answer>(tr("Searching…"), tr("The search stopped."), done);
    m_tasks.task() = m_context.data.ask(std::move(query), reply);
}

} // namespace kiln

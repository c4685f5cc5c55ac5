#include "widgets/buffers/charts/questions.h"

#include "widgets/common/labels.h"

#include <fmt/ranges.h>

namespace kiln {
namespace {

constexpr int noticeableMilliseconds = 300;

// A view's reference changes only with its data, which clears all entries.
std::string keyOf(const DataSource& source)
{
    return fmt::format("{:?} {} {:?}", source.buffer, static_cast<int>(source.part), source.as ? source.as->name : "");
}

std::string keyOf(const query::Elements& q)
{
    return fmt::format("elements {} {} {}", keyOf(q.source), q.first, q.count);
}

std::string keyOf(const query::Summary& q)
{
    return fmt::format("summary {} {}", keyOf(q.source), q.component.value_or(~0U));
}

std::string keyOf(const query::Tile& q)
{
    return fmt::format("tile {} {} {} {}", keyOf(q.source),
                       std::tie(q.first, q.width, q.height, q.x, q.y, q.step, q.columns, q.rows), q.components,
                       q.extremes);
}

std::string keyOf(const query::Envelope& q)
{
    return fmt::format("envelope {} {}", keyOf(q.source), std::tie(q.component, q.first, q.step, q.buckets));
}

std::string keyOf(const query::Histogram& q)
{
    return fmt::format("histogram {} {} {}", keyOf(q.source), q.component.value_or(~0U),
                       std::tie(q.low, q.high, q.bins));
}

std::string keyOf(const query::Scatter& q)
{
    return fmt::format("scatter {} {} {} {}", keyOf(q.x.source), std::tie(q.x.component, q.x.low, q.x.high, q.x.cells),
                       keyOf(q.y.source), std::tie(q.y.component, q.y.low, q.y.high, q.y.cells));
}

} // namespace

Questions::Questions(DataController& data, QObject* parent)
    : QObject(parent)
    , m_data(data)
{
}

template<typename Query>
std::shared_ptr<const typename Query::Answer> Questions::need(const Query& query)
{
    using Answer = typename Query::Answer;
    const auto [place, isNew] = m_entries.try_emplace(keyOf(query));
    Entry& entry = place->second; // it holds the task, so it outlives every callback
    entry.isNeeded = true;
    if (isNew) {
        entry.age.start();
        const auto done = [this, &entry](Answer answer) {
            entry.answer = std::make_shared<const Answer>(std::move(answer));
            entry.isWaiting = false;
            entry.isKept = std::is_same_v<Query, query::Summary>;
            emit answered();
        };
        const auto fail = [this, &entry](const Outcome& outcome) {
            entry.isWaiting = false;
            emit failed(qt(outcome.text()));
        };
        entry.task =
            m_data.ask(query, Reply<Answer>{done, fail, [&entry](double fraction) { entry.progress = fraction; }});
    }
    return std::static_pointer_cast<const Answer>(entry.answer);
}

template std::shared_ptr<const query::Elements::Answer> Questions::need(const query::Elements&);
template std::shared_ptr<const query::Summary::Answer> Questions::need(const query::Summary&);
template std::shared_ptr<const query::Tile::Answer> Questions::need(const query::Tile&);
template std::shared_ptr<const query::Envelope::Answer> Questions::need(const query::Envelope&);
template std::shared_ptr<const query::Histogram::Answer> Questions::need(const query::Histogram&);
template std::shared_ptr<const query::Scatter::Answer> Questions::need(const query::Scatter&);

void Questions::endRound()
{
    std::erase_if(m_entries, [](const auto& pair) { return !pair.second.isNeeded && !pair.second.isKept; });
    for (auto& [key, entry] : m_entries)
        entry.isNeeded = false;
}

void Questions::cancelAll()
{
    std::erase_if(m_entries, [](const auto& pair) { return !pair.second.answer; });
}

bool Questions::isWaiting() const
{
    return std::ranges::any_of(m_entries, [](const auto& pair) { return pair.second.isWaiting; });
}

std::optional<double> Questions::progress() const
{
    std::optional<double> least;
    for (const auto& [key, entry] : m_entries) {
        if (entry.isWaiting && entry.age.hasExpired(noticeableMilliseconds))
            least = std::min(least.value_or(1), entry.progress);
    }
    return least;
}

} // namespace kiln

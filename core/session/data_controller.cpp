#include "core/session/data_controller.h"

#include "core/model/text.h"
#include "core/session/run_controller.h"
#include "core/session/scan_scheduler.h"

namespace kiln {
namespace {

template<typename Query>
bool isShort(const Query& query)
{
    if constexpr (std::is_same_v<Query, query::Tile>)
        return query.step == 1;
    else
        return std::is_same_v<Query, query::Elements>;
}

Outcome noRun()
{
    return {Status::Invalid, "There are no data yet. Run the workspace to see them."};
}

/// Waits for some elements, on any thread but the UI's and the device's.
Bytes readInTurn(ScanScheduler& scheduler, const FinishedRun& run, query::Elements query, const std::stop_token& stop)
{
    struct Box
    {
        std::mutex mutex;
        std::condition_variable_any filled;
        Outcome outcome;
        ScanState state;
    };
    const auto box = std::make_shared<Box>();
    scheduler.add({run.target.driver, run.result.id, std::make_shared<AnyQuery>(AnyQuery{std::move(query)}), false,
                   stop, [box](const Outcome& outcome, ScanState state) {
                       const std::scoped_lock lock(box->mutex);
                       box->outcome = outcome;
                       box->state = std::move(state);
                       box->filled.notify_one();
                   }});
    std::unique_lock lock(box->mutex);
    box->filled.wait(lock, stop, [&] { return !box->outcome.ok() || box->state.answer; });
    if (stop.stop_requested())
        throw Error({Status::Stopped, "Stopped."});
    if (!box->outcome.ok())
        throw Error(box->outcome);
    return std::move(std::get<query::Elements::Answer>(box->state.answer->form).bytes);
}

} // namespace

DataController::DataController(RunController& runs)
    : m_runs(runs)
    , m_scheduler(std::make_shared<ScanScheduler>(runs.deviceThread()))
{
}

DataController::~DataController()
{
    m_scheduler->close();
}

template<typename Query>
Task DataController::ask(Query query, Reply<typename Query::Answer> reply)
{
    const auto shownRunId = [this] { return m_runs.shownRun() ? m_runs.shownRun()->result.id : 0; };
    auto [task, context] = m_runner.makeTask();
    auto onSlice = [shownRunId, id = shownRunId(), context = context, reply = std::move(reply)](const Outcome& outcome,
                                                                                                ScanState state) {
        const bool isLast = !outcome.ok() || state.answer;
        auto deliver = [=, state = std::move(state)] {
            if (id != shownRunId())
                context.requestStop();
            else if (!outcome.ok())
                reply.failed(outcome);
            else if (state.answer)
                reply.done(std::move(std::get<typename Query::Answer>(state.answer->form)));
            else
                reply.progress(state.fraction);
        };
        isLast ? context.finish(std::move(deliver)) : context.post(std::move(deliver));
    };
    const bool goesFirst = isShort(query);
    if (const std::shared_ptr<const FinishedRun>& run = m_runs.shownRun())
        m_scheduler->add({run->target.driver, run->result.id, std::make_shared<AnyQuery>(AnyQuery{std::move(query)}),
                          goesFirst, context.stop(), std::move(onSlice)});
    else
        onSlice(noRun(), {});
    return std::move(task);
}

template Task DataController::ask(query::Elements, Reply<query::Elements::Answer>);
template Task DataController::ask(query::Summary, Reply<query::Summary::Answer>);
template Task DataController::ask(query::Tile, Reply<query::Tile::Answer>);
template Task DataController::ask(query::Envelope, Reply<query::Envelope::Answer>);
template Task DataController::ask(query::Histogram, Reply<query::Histogram::Answer>);
template Task DataController::ask(query::Scatter, Reply<query::Scatter::Answer>);
template Task DataController::ask(query::Find, Reply<query::Find::Answer>);
template Task DataController::ask(query::Comparison, Reply<query::Comparison::Answer>);

Task DataController::save(DataSource source, std::filesystem::path path, Reply<std::monostate> reply)
{
    const auto work = [this, run = m_runs.shownRun(), source = std::move(source), path = std::move(path),
                       progress = reply.progress](const TaskContext& task) {
        if (!run)
            throw Error(noRun());
        const auto buffer = std::ranges::find_if(
            run->result.buffers, [&](const BufferResult& result) { return result.layout.name == source.buffer; });
        if (buffer == run->result.buffers.end())
            refuse("The last run had no buffer {}. Run again to save it.", inQuotes(source.buffer));
        const auto total = static_cast<double>(layoutOf(source, buffer->layout).count());
        saveSource(source, buffer->layout, path, [&](query::Elements query) {
            task.onUiThread(progress)(static_cast<double>(query.first) / total);
            return readInTurn(*m_scheduler, *run, std::move(query), task.stop());
        });
    };
    return m_runner.run(work, [reply = std::move(reply)](const Outcome& outcome) {
        outcome.ok() ? reply.done({}) : reply.failed(outcome);
    });
}

} // namespace kiln

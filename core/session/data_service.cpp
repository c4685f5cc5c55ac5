#include "core/session/data_service.h"

#include "core/model/text.h"
#include "core/session/scan_scheduler.h"
#include "core/session/session.h"

namespace kiln {

/// What a ticket holds. Only the UI thread touches it. It is outside the unnamed namespace because the lambdas of ask()
/// capture it, which GCC warns of in a unity build.
template<typename Answer>
struct Asker
{
    Reply<Answer> reply;
    std::stop_source cancel;

    ~Asker() { cancel.request_stop(); }

    void tell(const Outcome& outcome, double fraction, Answer* answer) const
    {
        if (!outcome.ok() && reply.failed)
            reply.failed(outcome);
        else if (outcome.ok() && answer && reply.done)
            reply.done(std::move(*answer));
        else if (outcome.ok() && !answer && reply.progress)
            reply.progress(fraction);
    }
};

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

DataService::DataService(Session& session, JobQueue& deviceQueue)
    : m_session(session)
    , m_scheduler(std::make_shared<ScanScheduler>(deviceQueue))
    , m_saves(std::make_unique<JobQueue>())
{
}

DataService::~DataService()
{
    m_saves.reset();
    m_scheduler->close();
}

template<typename Query>
Ticket DataService::ask(Query query, Reply<typename Query::Answer> reply)
{
    using Answer = typename Query::Answer;
    const auto asker = std::make_shared<Asker<Answer>>();
    asker->reply = std::move(reply);
    const std::shared_ptr<const FinishedRun>& run = m_session.lastRun();
    const auto isCurrent = [this, id = run ? run->result.id : 0] {
        return id == (m_session.lastRun() ? m_session.lastRun()->result.id : 0);
    };
    auto onSlice = [this, isCurrent, weak = std::weak_ptr(asker)](const Outcome& outcome, ScanState state) {
        const auto deliver = [isCurrent, weak, outcome, state = std::move(state)] {
            const auto held = weak.lock();
            if (held && isCurrent())
                held->tell(outcome, state.fraction, state.answer ? std::get_if<Answer>(&state.answer->form) : nullptr);
            else if (held)
                held->cancel.request_stop();
        };
        QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
    };
    const bool goesFirst = isShort(query);
    if (run)
        m_scheduler->add({run->target.driver, run->result.id, std::make_shared<AnyQuery>(AnyQuery{std::move(query)}),
                          goesFirst, asker->cancel.get_token(), std::move(onSlice)});
    else
        onSlice(noRun(), {});
    return asker;
}

template Ticket DataService::ask(query::Elements, Reply<query::Elements::Answer>);
template Ticket DataService::ask(query::Summary, Reply<query::Summary::Answer>);
template Ticket DataService::ask(query::Tile, Reply<query::Tile::Answer>);
template Ticket DataService::ask(query::Envelope, Reply<query::Envelope::Answer>);
template Ticket DataService::ask(query::Histogram, Reply<query::Histogram::Answer>);
template Ticket DataService::ask(query::Scatter, Reply<query::Scatter::Answer>);
template Ticket DataService::ask(query::Find, Reply<query::Find::Answer>);
template Ticket DataService::ask(query::Comparison, Reply<query::Comparison::Answer>);

Ticket DataService::save(DataSource source, std::filesystem::path path, Reply<std::monostate> reply)
{
    const auto asker = std::make_shared<Asker<std::monostate>>();
    asker->reply = std::move(reply);
    const auto tell = [this, weak = std::weak_ptr(asker)](const Outcome& outcome, double fraction, bool isDone) {
        const auto deliver = [weak, outcome, fraction, isDone] {
            std::monostate nothing;
            if (const auto held = weak.lock())
                held->tell(outcome, fraction, isDone ? &nothing : nullptr);
        };
        QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
    };
    m_saves->post("", [scheduler = m_scheduler, run = m_session.lastRun(), source = std::move(source),
                       path = std::move(path), cancel = asker->cancel, tell](const std::stop_token& quit) mutable {
        const std::stop_callback onQuit(quit, [&] { cancel.request_stop(); });
        const Outcome outcome = attempt([&] {
            if (!run)
                throw Error(noRun());
            const auto buffer = std::ranges::find_if(
                run->result.buffers, [&](const BufferResult& result) { return result.layout.name == source.buffer; });
            if (buffer == run->result.buffers.end())
                refuse("The last run had no buffer {}. Run again to save it.", inQuotes(source.buffer));
            const auto total = static_cast<double>(layoutOf(source, buffer->layout).count());
            saveSource(source, buffer->layout, path, [&](query::Elements query) {
                tell({}, static_cast<double>(query.first) / total, false);
                return readInTurn(*scheduler, *run, std::move(query), cancel.get_token());
            });
        });
        tell(outcome, 1, true);
    });
    return asker;
}

} // namespace kiln

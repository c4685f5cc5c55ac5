#include "core/session/task_runner.h"

#include <QTest>

#include <semaphore>

using namespace kiln;
using namespace std::chrono_literals;

namespace {

/// Keeps a runner's thread busy until it is opened or the task is stopped.
class Gate
{
public:
    /// Returns whether it was stopped.
    bool pass(const std::stop_token& stop)
    {
        m_entered.release();
        std::unique_lock lock(m_mutex);
        m_opened.wait(lock, stop, [this] { return m_isOpen; });
        m_wasStopped = stop.stop_requested();
        return m_wasStopped;
    }

    void open()
    {
        const std::scoped_lock lock(m_mutex);
        m_isOpen = true;
        m_opened.notify_all();
    }

    void awaitEntry() { m_entered.acquire(); }
    bool wasStopped() const { return m_wasStopped; }

private:
    std::mutex m_mutex;
    std::condition_variable_any m_opened;
    std::binary_semaphore m_entered{0};
    bool m_isOpen = false;
    std::atomic<bool> m_wasStopped = false;
};

} // namespace

class TestTaskRunner : public QObject
{
    Q_OBJECT

    QStringList m_log;

    auto logger()
    {
        return [this](const QString& text) { m_log << text; };
    }

    Task say(TaskRunner& runner, const QString& text)
    {
        return runner.run([text](const TaskContext&) { return text; }, logger());
    }

    /// Returns once the work is running.
    Task block(TaskRunner& runner, Gate& gate, TaskRunner::GraceTime graceTime = {})
    {
        const auto work = [&gate](const TaskContext& task) {
            return QString(gate.pass(task.stop()) ? "stopped" : "passed");
        };
        Task task = runner.run(work, logger(), graceTime);
        gate.awaitEntry();
        return task;
    }

    static void settle(TaskRunner& runner)
    {
        runner.waitUntilIdle();
        QCoreApplication::processEvents();
    }

private slots:
    void init() { m_log.clear(); }

    void progressAndResultsComeInOrderOnTheUiThread()
    {
        TaskRunner runner;
        const std::thread::id ui = std::this_thread::get_id();
        const auto note = [&](const QString& text) {
            m_log << (std::this_thread::get_id() == ui ? text : "elsewhere");
        };
        const auto work = [&](const TaskContext& task) {
            task.onUiThread(note)(QString("half"));
            return std::make_unique<QString>(std::this_thread::get_id() == ui ? "not in the background" : "first");
        };
        const Task first = runner.run(work, [&](std::unique_ptr<QString> text) { note(*text); });
        const Task second = say(runner, "second");
        runner.waitUntilIdle();
        QVERIFY(m_log.empty() && first.isActive());
        settle(runner);
        QCOMPARE(m_log, (QStringList{"half", "first", "second"}));
        QVERIFY(!first.isActive());
    }

    void anErrorBecomesAnOutcome()
    {
        TaskRunner runner;
        const Task task = runner.run([](const TaskContext&) -> int { refuse("No."); },
                                     [&](int value, const Outcome& outcome) {
                                         m_log << QString::number(value) << QString::fromStdString(outcome.message);
                                     });
        settle(runner);
        QCOMPARE(m_log, (QStringList{"0", "No."}));
    }

    void droppingTheHandleStopsTheWork()
    {
        Gate gate;
        TaskRunner runner;
        {
            const Task task = block(runner, gate);
        }
        settle(runner);
        QVERIFY(gate.wasStopped() && m_log.empty());
    }

    void cancellingDropsAResultThatIsOnItsWay()
    {
        TaskRunner runner;
        Task task = say(runner, "stale");
        runner.waitUntilIdle();
        task.cancel();
        settle(runner);
        QVERIFY(m_log.empty());
    }

    void replacedWorkThatWaitsNeverRuns()
    {
        Gate gate;
        TaskRunner runner;
        const Task blocker = block(runner, gate);
        std::atomic<bool> hasRun = false;
        Task task = runner.run([&](const TaskContext&) { hasRun = true; }, [](const Outcome&) {});
        task = say(runner, "new");
        gate.open();
        settle(runner);
        QVERIFY(!hasRun);
        QCOMPARE(m_log, (QStringList{"passed", "new"}));
    }

    void replacedWorkMayEndWithinItsGraceTime()
    {
        Gate gate;
        TaskRunner runner;
        Task task = block(runner, gate, 1h);
        task = say(runner, "new");
        QCoreApplication::processEvents();
        gate.open();
        settle(runner);
        QVERIFY(!gate.wasStopped());
        QCOMPARE(m_log, QStringList{"new"});
    }

    void replacedWorkIsStoppedAfterItsGraceTime()
    {
        Gate gate;
        TaskRunner runner;
        Task task = block(runner, gate, 10ms);
        task = say(runner, "new");
        QTRY_COMPARE_WITH_TIMEOUT(m_log, QStringList{"new"}, 60'000);
        QVERIFY(gate.wasStopped());
    }

    void theGraceTimeCanBeCutShort()
    {
        Gate gate;
        TaskRunner runner;
        block(runner, gate, TaskRunner::untilItEnds).cancel();
        runner.endGraceTime();
        settle(runner);
        QVERIFY(gate.wasStopped() && m_log.empty());
    }

    void stoppedWorkStillReports()
    {
        Gate gate;
        TaskRunner runner;
        Task task = block(runner, gate);
        task.stop();
        settle(runner);
        QCOMPARE(m_log, QStringList{"stopped"});
    }

    void aDetachedTaskReportsOnlyWhileItsReceiverExists()
    {
        TaskRunner runner;
        auto receiver = std::make_unique<QObject>();
        say(runner, "gone").detach(receiver.get());
        say(runner, "here").detach(this);
        receiver.reset();
        settle(runner);
        QCOMPARE(m_log, QStringList{"here"});
    }

    void aCallbackMayReplaceItsOwnHandle()
    {
        TaskRunner runner;
        Task task;
        task = runner.run([](const TaskContext&) {}, [&](const Outcome&) { task = say(runner, "next"); });
        QTRY_COMPARE_WITH_TIMEOUT(m_log, QStringList{"next"}, 60'000);
    }

    void destroyingTheRunnerStopsItsWorkAndDropsTheRest()
    {
        Gate gate;
        auto runner = std::make_unique<TaskRunner>();
        const Task running = block(*runner, gate);
        const Task waiting = say(*runner, "waiting");
        runner.reset();
        QCoreApplication::processEvents();
        QVERIFY(gate.wasStopped() && m_log.empty());
    }
};

QTEST_GUILESS_MAIN(TestTaskRunner)
#include "test_task_runner.moc"

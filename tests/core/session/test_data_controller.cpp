#include "core/session/session.h"
#include "tests/support/cli.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;

class TestDataController : public QObject
{
    Q_OBJECT

    Cli m_files;
    std::unique_ptr<Session> m_session;
    QStringList m_log;

    static bool await(const std::function<bool()>& condition) { return QTest::qWaitFor(condition, 60'000); }
    bool awaitLog(const QString& entry)
    {
        return await([&] { return m_log.contains(entry); });
    }

    bool run()
    {
        const auto before = m_session->runs.lastRun();
        m_session->runs.run();
        return await([&] { return !m_session->runs.isBusy(); }) && m_session->runs.lastRun() != before;
    }

    template<typename Answer>
    Reply<Answer> logged(const QString& name)
    {
        return {
            [=, this](const Answer&) { m_log << name; },
            [=, this](const Outcome& outcome) { m_log << name + " failed" << QString::fromStdString(outcome.message); },
            [=, this](double) { m_log << name + " goes on"; }};
    }

    template<typename Query>
    Task ask(const QString& name, Query query)
    {
        return m_session->data.ask(std::move(query), logged<typename Query::Answer>(name));
    }

    /// It would take many seconds.
    Task askSlowly(const QString& name)
    {
        return ask(name, query::Find{{.buffer = "a", .as = vectorType(Scalar::Char)},
                                     query::parseCondition("sin(i) + cos(v) > 3", {})});
    }

    Task save(const QString& name, DataSource source)
    {
        return m_session->data.save(std::move(source), m_files.path("out/" + name.toStdString()),
                                    logged<std::monostate>(name));
    }

    std::size_t savedFiles() const
    {
        return std::distance(std::filesystem::directory_iterator(m_files.path("out")), {});
    }

private slots:
    void initTestCase()
    {
        qputenv("XDG_DATA_HOME", m_files.path("data").c_str());
        qputenv("XDG_CONFIG_HOME", m_files.path("config").c_str());
        m_files.write("out/old.bin", "old");
        m_files.workspace("kernel void k(global int *b) { b[1] = 7; }", R"(
            "buffers": {"a": {"type": "int", "shape": ["1 << 26"]}, "b": {"type": "int", "shape": [2], "init": {"fill": 3}}},
            "steps": [{"launch": "k", "global": [1], "args": ["b"]}])");
        m_session = std::make_unique<Session>();
        m_session->document.open(m_files.path("w.kiln"));
        QVERIFY(await([&] { return !m_session->devices.isScanning(); })); // so that every run is on one device
    }
    void init() { m_log.clear(); }

    void failsLaterWithoutARun()
    {
        const Task task = ask("early", query::Summary{{"a"}});
        QVERIFY(m_log.empty());
        QVERIFY(awaitLog("early failed"));
        VERIFY_CONTAINS(m_log.back(), "Run the workspace");
        QVERIFY(run());
    }

    void scansTakeTurnsAndCanBeCancelled()
    {
        Task slow = askSlowly("slow");
        const Task other = askSlowly("other");
        QVERIFY(awaitLog("slow goes on") && awaitLog("other goes on"));
        const Task summary = ask("summary", query::Summary{{"b"}});
        const Task page = ask("page", query::Elements{{"a"}, 5, 100});
        QVERIFY(awaitLog("summary") && awaitLog("page"));
        slow.cancel();
        m_log.clear();
        QVERIFY(await([&] { return m_log.count("other goes on") > 3; }));
        QCOMPARE(m_log.count("other goes on"), m_log.size());
    }

    void shortQuestionsGoFirst()
    {
        std::atomic<bool> isHeld = true;
        m_session->runs.deviceThread().post([&](const std::stop_token&) { isHeld.wait(true); });
        const Task summary = ask("summary", query::Summary{{"b"}});
        const Task page = ask("page", query::Elements{{"b"}, 0, 2});
        isHeld = false;
        isHeld.notify_one();
        QVERIFY(awaitLog("summary"));
        QCOMPARE(m_log, (QStringList{"page", "summary"}));
    }

    void aRunOvertakesAndDropsScans()
    {
        const Task slow = askSlowly("slow");
        QVERIFY(awaitLog("slow goes on"));
        m_session->runs.stop(); // costs the worker nothing, as no run is under way
        const Task kept = ask("kept", query::Summary{{"b"}});
        QVERIFY(awaitLog("kept"));
        QVERIFY(run());
        m_log.clear();
        const Task fresh = ask("fresh", query::Comparison{"b", {Reference::Kind::PreviousRun}});
        QVERIFY(awaitLog("fresh"));
        QCOMPARE(m_log, QStringList{"fresh"});
    }

    void saves()
    {
        const Task task = save("b.bin", {"b", DataSource::Part::Difference});
        const Task wrong = save("b.doc", {"b"});
        QVERIFY(awaitLog("b.bin") && awaitLog("b.doc failed"));
        const std::array wanted{0.0, 4.0};
        QCOMPARE(m_files.read("out/b.bin"), std::string(reinterpret_cast<const char*>(wanted.data()), sizeof(wanted)));
    }

    void anInterruptedSaveLeavesTheOldFile()
    {
        const std::size_t before = savedFiles();
        Task cancelled = save("old.bin", {"a"});
        QVERIFY(await([&] { return m_log.count("old.bin goes on") > 1; }));
        cancelled.cancel();
        const Task overtaken = save("new.bin", {"a"});
        QVERIFY(awaitLog("new.bin goes on") && run() && awaitLog("new.bin failed"));
        COMPARE_TEXT(m_files.read("out/old.bin"), "old");
        QCOMPARE(savedFiles(), before);
    }

    void closesWithWorkUnderWay()
    {
        const std::size_t before = savedFiles();
        const Task slow = askSlowly("slow");
        const Task saving = save("late.bin", {"a"});
        QVERIFY(awaitLog("slow goes on") && awaitLog("late.bin goes on"));
        m_session.reset();
        m_log.clear();
        QCoreApplication::processEvents();
        QVERIFY(m_log.empty());
        QCOMPARE(savedFiles(), before);
    }
};

QTEST_GUILESS_MAIN(TestDataController)
#include "test_data_controller.moc"

#include "core/data/event_summary.h"
#include "core/formats/trace.h"
#include "tests/support/random_run.h"
#include "tests/support/scratch.h"
#include "tests/support/verify.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <set>

using namespace kiln;
using namespace kiln::test;

namespace {

/// As Perfetto converts it.
std::int64_t nanoseconds(const QJsonValue& microseconds)
{
    return static_cast<std::int64_t>(microseconds.toDouble() * 1000.0);
}

std::vector<QJsonObject> entriesOf(const RunResult& run, const QString& phase)
{
    const Scratch scratch;
    saveTrace(scratch.path("t.json"), run, "a \"device\"");
    std::vector<QJsonObject> entries;
    const QJsonArray all =
        QJsonDocument::fromJson(QByteArray::fromStdString(scratch.read("t.json")))["traceEvents"].toArray();
    for (const auto& entry : all) {
        if (phase.contains(entry.toObject()["ph"].toString()))
            entries.push_back(entry.toObject());
    }
    return entries;
}

} // namespace

/// A run's events as files and as a summary.
class TestTrace : public QObject
{
    Q_OBJECT

private slots:
    void slicesAreExactAndNeverOverlapOnATrack()
    {
        QVERIFY(holds([] {
            RunResult run = drawRun(30);
            const auto late = pick(std::array<std::int64_t, 3>{0, 1'000'000, 3'600'000'000'000});
            std::multiset<std::pair<std::int64_t, std::int64_t>> expected, found;
            for (Event& event : run.events)
                expected.emplace(event.started += late, event.ended += late);
            std::map<int, std::int64_t> ends;
            std::map<int, std::int64_t> flows;
            std::vector<std::tuple<int, std::int64_t, std::int64_t>> slices;
            for (const QJsonObject& entry : entriesOf(run, "Xsf")) {
                const int thread = entry["tid"].toInt();
                const std::int64_t start = nanoseconds(entry["ts"]);
                if (entry["ph"] == "X") {
                    RC_ASSERT(start >= ends[thread]);
                    found.emplace(start, ends[thread] = start + nanoseconds(entry["dur"]));
                    slices.emplace_back(thread, start, ends[thread]);
                    continue;
                }
                RC_ASSERT(std::ranges::any_of(slices, [&](const auto& slice) {
                    return std::get<0>(slice) == thread && std::get<1>(slice) <= start && start <= std::get<2>(slice);
                }));
                if (entry["ph"] == "s")
                    RC_ASSERT(flows.emplace(entry["id"].toInt(), start).second);
                else
                    RC_ASSERT(flows.at(entry["id"].toInt()) <= start);
            }
            RC_ASSERT(found == expected);
        }));
    }

    void flowsFollowTheWaits()
    {
        const RunResult run{.labels = {{EventKind::Kernel, "k\"\n\xff", "a", 0, 0, {0}, {2}},
                                       {EventKind::Read, "x", "b", 8, 0, {1}, {0}},
                                       {EventKind::Signal, "go", "", 0, 0, {2}}},
                            .events = {{0, 0, 20, 30, 0}, {1, 1, 40, 60, 1}, {10, 10, 10, 10, 2}},
                            .host = {{HostSpan::Kind::Generate, 0, 5, "x"}}};
        std::vector<std::int64_t> times;
        for (const QJsonObject& entry : entriesOf(run, "sf"))
            times.push_back(nanoseconds(entry["ts"]));
        QCOMPARE(times, (std::vector<std::int64_t>{10, 25, 25, 50}));
        QStringList names;
        for (const QJsonObject& entry : entriesOf(run, "X"))
            names << entry["name"].toString();
        QCOMPARE(names, (QStringList{"generate x", "k\"\n\uFFFD", "read x", "signal go"}));
    }

    void aTableQuotesTextAndDisarmsFormulas()
    {
        const Scratch scratch;
        const RunResult run{.labels = {{EventKind::Write, "=1+1", "a,\"b\"", 8, 0, {0}}},
                            .events = {{1, 2, 3, 7, 0, 5}},
                            .host = {{HostSpan::Kind::Check, 8, 9, " @x"}}};
        saveTrace(scratch.path("t.CSV"), run, "device");
        COMPARE_TEXT(scratch.read("t.CSV"),
                     "kind,name,queue,step,bytes,flops,turn,queued_ns,submit_ns,start_ns,end_ns,duration_ns\n"
                     "check,\"' @x\",,,,,,,,8,9,1\n"
                     "write,\"'=1+1\",\"a,\"\"b\"\"\",steps[0],8,,5,1,2,3,7,4\n");
    }

    void aFailureLeavesTheOldFile()
    {
        const Scratch scratch;
        VERIFY_REFUSED(checkTraceFileName("trace.txt"), "End the name in .json");
        VERIFY_REFUSED(saveTrace(scratch.path("no/t.json"), {}, ""), "Cannot write");
        const std::stop_source stop;
        stop.request_stop();
        VERIFY_REFUSED(saveTrace(scratch.write("t.json", "old"), {}, "", stop.get_token()), "stopped");
        COMPARE_TEXT(scratch.read("t.json"), "old");
    }

    void theSplitCountsEachMomentOnce()
    {
        QVERIFY(holds([] {
            const RunResult run = drawRun(40);
            std::vector<int> moments(5200);
            std::int64_t first = 5200, last = 0;
            for (const Event& event : run.events) {
                if (event.label > 2)
                    continue;
                first = std::min(first, event.started);
                last = std::max(last, event.ended);
                for (std::int64_t time = event.started; time < event.ended; ++time)
                    moments[time] |= event.label == 2 ? 2 : 1;
            }
            std::array<std::int64_t, 4> counts{};
            for (std::int64_t time = first; time < last; ++time)
                ++counts.at(moments[time]);
            RC_ASSERT((summariseEvents(run).split == TimeSplit{counts[1], counts[3], counts[2], counts[0]}));
        }));
    }

    void totalsAreByKernelAndKeepKilnsOwnApart()
    {
        Plan plan;
        plan.launches = {{.program = "main"}, {.program = "main"}, {.program = "fast"}};
        RunResult run{.labels = {{EventKind::Kernel, "k", "a", 0, 0, {0}},
                                 {EventKind::Kernel, "k", "b", 0, 0, {1}},
                                 {EventKind::Kernel, "k", "a", 0, 0, {2}},
                                 {EventKind::Marker, "m", "a", 0, 0, {3}},
                                 {EventKind::Write, "x", "a"}}};
        for (const auto& [label, time] : {std::pair(0U, 20), {1, 80}, {0, 10}, {1, 40}, {2, 50}, {3, 9}, {4, 999}})
            run.events.push_back({0, 0, 0, time, label});
        const std::vector<EventTotal> totals = summariseEvents(run, &plan).totals;
        QCOMPARE(totals.size(), 3U);
        const EventTotal& main = totals[0];
        COMPARE_TEXT(main.program, "main");
        QVERIFY(main.count == 4 && main.total == 150 && main.shortest == 10 && main.longest == 80 && main.slowest == 1);
        QCOMPARE(std::tuple(main.share, main.median, main.spread), std::tuple(0.75, 30.0, 32.5));
        QVERIFY(!totals[2].isStep && totals[2].share == 0);
    }
};

QTEST_GUILESS_MAIN(TestTrace)
#include "test_trace.moc"

#include "core/model/text.h"
#include "tests/core/pipeline/rig.h"
#include "tests/support/verify.h"

#include <QRegularExpression>

#include <random>

using namespace kiln;
using namespace kiln::test;

namespace {

constexpr std::string_view kernels = R"(
    kernel void plus(global int *a, int n) { a[get_global_id(0)] += n; }
    kernel void times(global int *a, int n) { a[get_global_id(0)] *= n; }
    kernel void add_to(global const int *a, global int *b) { b[get_global_id(0)] += a[get_global_id(0)]; }
    kernel void slow_plus(global volatile int *a, int n) {
        for (int i = 0; i < 20000; ++i) a[get_global_id(0)] += i % 2 ? -1 : 1;
        a[get_global_id(0)] += n;
    }
)";

constexpr std::string_view declarations = R"(
    "buffers": {"a": {"type": "int", "shape": [4], "init": {"range": [1, 1]}}, "b": {"type": "int", "shape": [4]},
                "large": {"type": "int", "shape": [1024], "init": {"fill": 9}}, "none": {"type": "int", "shape": [0]},
                "part": {"parent": "large", "shape": [4], "init": {"fill": 5}}, "twin": {"parent": "large", "shape": [4]},
                "real": {"type": "float", "shape": [4]}},
    "queues": {"p": {}, "q": {}, "loose": {"out_of_order": true}})";

/// Steps in short: `plus(3)` and `times(t)` launch on a, and further keys follow a semicolon.
std::string expanded(const std::string& steps)
{
    QString text = QString::fromStdString(steps).replace('\'', '"');
    text.replace(QRegularExpression(R"((\w+)\(([^;)]+);([^)]*)\))"),
                 R"({"launch": "\1", "global": [4], "args": ["a", "\2"], \3})");
    text.replace(QRegularExpression(R"((plus|times)\(([^)]+)\))"),
                 R"({"launch": "\1", "global": [4], "args": ["a", "\2"]})");
    return text.toStdString();
}

std::string members(const std::string& steps, std::string_view more = "")
{
    return fmt::format(R"({}, "steps": [{}]{})", declarations, expanded(steps), more);
}

std::string expecting(std::string_view buffer, std::string_view formula)
{
    return fmt::format(R"(, "checks": [{{"buffer": "{}", "expect": {{"expr": "{}"}}}}])", buffer, formula);
}

/// The events of the steps, without Kiln's own.
std::vector<std::size_t> stepEvents(const RunResult& result)
{
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < result.events.size(); ++i) {
        if (!result.labels[result.events[i].label].path.empty())
            found.push_back(i);
    }
    return found;
}

} // namespace

class TestSteps : public QObject
{
    Q_OBJECT

    Rig m_rig;

private slots:
    void computes_data()
    {
        columns({"steps", "buffer", "expect"});
        const QString addTo = "{'launch': 'add_to', 'global': [4], 'args': ['a', 'b']}";
        row("nested counters",
            {"{'repeat': 4, 'as': 's', 'steps': [{'repeat': 's', 'as': 't', 'steps': [plus(10 * s + t)]}]}", "a",
             "i + 145"});
        row("copy", {"plus(1), {'copy': 'a', 'to': 'b'}, plus(1)", "b", "i + 2"});
        row("copy after a swap", {"{'swap': ['a', 'b']}, {'copy': 'b', 'to': 'a'}", "a", "i + 1"});
        row("reset", {"plus(7), {'reset': 'a'}, times(2)", "a", "2 * i + 2"});
        row("reset by a fill", {addTo + ", {'reset': 'b'}, " + addTo, "b", "i + 1"});
        row("a reset writes the name's init", {"{'swap': ['a', 'b']}, {'reset': 'a'}", "a", "i + 1"});
        row("reset with a part of its own",
            {"{'copy': 'a', 'to': 'part'}, {'reset': 'large'}", "large", "i < 4 ? 5 : 9"});
        row("reset of a part with no init", {"{'copy': 'a', 'to': 'twin'}, {'reset': 'twin'}", "twin", "5"});
        row("read", {"plus(1), {'read': 'a'}, {'swap': ['a', 'large']}, {'read': 'a'}", "large", "i + 2"});
        row("nothing to move", {"{'read': 'none'}, {'reset': 'none', 'id': 'r'}, plus(1; 'after': 'r')", "a", "i + 2"});
        row("two queues",
            {"slow_plus(3; 'queue': 'p', 'id': 'x'), times(5; 'queue': 'q', 'after': 'x')", "a", "5 * i + 20"});
        row("a barrier",
            {"slow_plus(3; 'queue': 'loose'), {'barrier': true, 'queue': 'loose'}, times(5; 'queue': 'loose')", "a",
             "5 * i + 20"});
        row("a marker",
            {"slow_plus(3; 'queue': 'loose'), {'marker': true, 'queue': 'loose', 'id': 'm'}, times(5; 'after': 'm')",
             "a", "5 * i + 20"});
        row("a loop's id and queue",
            {"{'repeat': 3, 'queue': 'p', 'id': 'all', 'steps': [slow_plus(1; 'note': '')]}, times(5; 'after': 'all')",
             "a", "5 * i + 20"});
        row("a loop that waits",
            {"slow_plus(3; 'queue': 'p', 'id': 'x'), {'repeat': 2, 'after': 'x', 'steps': [times(2)]}", "a",
             "4 * i + 16"});
        row("the turn before", {"{'repeat': 2, 'steps': [times(2; 'queue': 'p', 'id': 'x', 'after': 'y'), "
                                "slow_plus(1; 'queue': 'q', 'id': 'y', 'after': 'x')]}",
                                "a", "4 * i + 7"});
        row("through a swap and an empty launch",
            {"slow_plus(3; 'queue': 'p', 'id': 'x'), {'swap': ['b', 'b'], 'queue': 'q', 'id': 'y', 'after': 'x'}, "
             "{'launch': 'plus', 'global': [0], 'args': ['a', 1], 'queue': 'loose', 'id': 'z', 'after': 'y'}, "
             "times(5; 'after': 'z')",
             "a", "5 * i + 20"});
        row("a user event reverses the order", {"times(5; 'queue': 'p', 'after': 'go'), slow_plus(3; 'queue': 'q', "
                                                "'id': 'x'), {'signal': 'go', 'after': 'x'}",
                                                "a", "5 * i + 20"});
        row("signalled already", {"{'signal': 'go'}, plus(1; 'after': 'go')", "a", "i + 2"});
        row("transfers behind a user event",
            {"plus(1; 'after': 'go'), {'reset': 'a'}, {'read': 'a'}, {'copy': 'a', 'to': 'b'}, {'signal': 'go'}", "b",
             "i + 1"});
        row("more than are usually in flight",
            {"{'repeat': 900, 'after': 'go', 'steps': [plus(1)]}, {'signal': 'go'}", "a", "i + 901"});
        row("disabled",
            {"{'launch': 'gone', 'global': ['?'], 'id': 'x', 'disabled': true}, {'signal': 'go', 'disabled': true}, "
             "{'repeat': 'M', 'disabled': true, 'steps': [times(0)]}, plus(1; 'after': ['x', 'go'])",
             "a", "i + 2"});
    }
    void computes()
    {
        const std::string all = members(cell("steps"), expecting(cell("buffer"), cell("expect")));
        COMPARE_TEXT(m_rig.complaints(kernels, all), "");
        if (const auto targets = targetsOf(m_rig.drivers);
            std::ranges::count(targets, DeviceType::Simulator, [](const Target& t) { return t.device.type; }) > 0) {
            const Target simulator = chooseTarget(m_rig.drivers, "oclgrind");
            const Control control{.timeout = ipc::Seconds(30)};
            COMPARE_TEXT(m_rig.pipeline.perform(Goal::Run, m_rig.job(kernels, all), &simulator, control).outcome.text(),
                         "");
        }
    }

    void complains_data()
    {
        columns({"steps", "message"});
        row("never signalled", {"plus(1; 'after': 'go')", R"(steps[0].after: The wait for "go" would never end)"});
        row("a near name", {"plus(1; 'id': 'first'), plus(1; 'after': 'frist')", R"(Did you mean "first"?)"});
        row("itself", {"plus(1; 'id': 'x', 'after': 'x')", "that is the id of this step"});
        row("its loop", {"{'repeat': 2, 'id': 'x', 'steps': [plus(1; 'after': 'x')]}", "of its loop"});
        row("a circle",
            {"plus(1; 'id': 'x', 'after': 'y'), plus(1; 'id': 'y', 'after': 'x')", "steps[1] is queued later"});
        row("a signal that is never reached",
            {"plus(1; 'after': 'go'), {'repeat': 0, 'steps': [{'signal': 'go'}]}", "in a loop with no turns"});
        row("a signal behind itself",
            {"plus(1; 'after': 'go'), plus(1; 'id': 'x'), {'signal': 'go', 'after': 'x'}",
             R"(steps[2].after: This wait would never end: the host waits here to signal "go")"});
        row("signals in a circle", {"{'signal': 'x', 'after': 'y'}, {'signal': 'y', 'after': 'x'}", "would never end"});
        row("two signals", {"{'signal': 'go'}, {'signal': 'go'}", "completes only once"});
        row("too many held",
            {"{'repeat': 200000, 'after': 'go', 'steps': [plus(1)]}, {'signal': 'go'}", "Signal it earlier."});
        row("one id twice", {"plus(1; 'id': 'x'), {'signal': 'x'}", R"("x" is the id of steps[0] already)"});
        row("no such queue", {"plus(1; 'queue': 'lose')", R"(steps[0].queue: There is no queue "lose")"});
        row("no such buffer", {"{'copy': 'a', 'to': 'c'}", R"(steps[0].to: There is no buffer "c")"});
        row("sizes", {"{'copy': 'a', 'to': 'large'}", R"("a" has 16 bytes (4 int) but "large" has 4,096)"});
        row("onto itself", {"{'copy': 'a', 'to': 'a'}", "cannot be copied to itself"});
        row("overlap", {"{'copy': 'part', 'to': 'twin'}", "overlap"});
        row("types", {"{'copy': 'a', 'to': 'real'}", "the bytes are copied as they are"});
        row("reset after a swap", {"{'swap': ['a', 'large']}, {'reset': 'a'}", "its init is for 4 int"});
        row("negative work",
            {"{'repeat': 3, 'as': 't', 'steps': [plus(1; 'bytes': '1 - t')]}", "not -1. This is at t = 2."});
    }
    void complains() { VERIFY_CONTAINS(m_rig.complaints(kernels, members(cell("steps"))), cell("message").c_str()); }

    void copiesBetweenAllKindsOfMemory()
    {
        const std::string shared = m_rig.target.device.memory.hasSvm ? "svm" : "buffer";
        COMPARE_TEXT(m_rig.complaints(kernels, expanded(replaced(R"('buffers': {
            'a': {'type': 'int4', 'shape': [6], 'init': {'range': [1, 1]}}, 'z': {'type': 'int4', 'shape': [6]},
            's': {'type': 'int4', 'shape': [6], 'memory': 'SVM'}, 't': {'type': 'int4', 'shape': [6], 'memory': 'SVM'},
            'p': {'image': {'order': 'RGBA', 'channel': 'signed_int32'}, 'shape': [2, 3]},
            'q': {'image': {'order': 'RGBA', 'channel': 'signed_int32'}, 'shape': [2, 3]}},
            'steps': [{'copy': 'a', 'to': 's'}, {'copy': 's', 'to': 't'}, {'copy': 't', 'to': 'p'}, {'copy': 'p', 'to': 'q'},
                      {'reset': 'p'}, {'read': 'q'}, {'reset': 's'}, {'read': 't'}, {'copy': 'q', 'to': 'z'},
                      {'copy': 'z', 'to': 'q'}, {'copy': 'q', 'to': 'z'}],
            'checks': [{'buffer': 'z', 'expect': {'buffer': 'a'}}, {'buffer': 'p', 'expect': {'fill': 0}}])",
                                                                 "SVM", shared))),
                     "");
    }

    void runsUpToAStep()
    {
        Job job = m_rig.job(kernels, members("plus(1; 'after': 'go'), {'repeat': 3, 'steps': [times(2), plus(100)]}, "
                                             "{'signal': 'go'}",
                                             expecting("a", "-1")));
        const auto firstAfter = [&](const char* place) {
            job.lastStep = pathOfStep(place);
            const Report report = m_rig.pipeline.perform(Goal::Run, job, &m_rig.target, {});
            return report.outcome.ok() ? loadScalar(Scalar::Int, report.result->buffers[0].head.data()).text()
                                       : report.outcome.text();
        };
        COMPARE_TEXT(firstAfter("steps[0]"), "2");
        COMPARE_TEXT(firstAfter("steps[1].steps[0]"), "4");
        COMPARE_TEXT(firstAfter("steps[1].steps[1]"), "104");
        COMPARE_TEXT(firstAfter("steps[1]"), "716");
    }

    void theHostAndTheQueuesShareOneClock()
    {
        const Report report =
            m_rig.run(kernels, members("slow_plus(1; 'queue': 'p', 'id': 'x', 'after': 'go'), {'marker': true}, "
                                       "{'read': 'a', 'queue': 'q', 'after': 'x'}, {'signal': 'go'}"));
        const RunResult& result = report.result.value();
        const std::vector<std::size_t> steps = stepEvents(result);
        QCOMPARE(steps.size(), 4U);
        QCOMPARE(awaitedBy(steps[0], result.events, result.labels), std::vector{steps[3]});
        QCOMPARE(awaitedBy(steps[2], result.events, result.labels), std::vector{steps[0]});
        QCOMPARE(result.labels[result.events[steps[2]].label].bytes, 16U);
        QVERIFY(result.host.front().kind == HostSpan::Kind::Build);
        QVERIFY(std::ranges::adjacent_find(result.host, [](const auto& a, const auto& b) { return a.end > b.start; })
                == result.host.end());
        constexpr std::int64_t slack = 200'000; // the offset between the clocks is an estimate
        const HostSpan& enqueue = *std::ranges::find(result.host, HostSpan::Kind::Enqueue, &HostSpan::kind);
        for (const std::size_t i : steps) {
            const Event& event = result.events[i];
            QVERIFY(event.queued <= event.submitted && event.submitted <= event.started
                    && event.started <= event.ended);
            QVERIFY(event.queued >= enqueue.start - slack && event.queued <= enqueue.end + slack);
            QVERIFY(event.ended <= result.host.back().end + slack);
        }
        QVERIFY(result.events[steps[0]].started >= result.events[steps[3]].started - slack);
    }

    void anEventKnowsItsCounters()
    {
        for (const char* inner : {"2", "s"}) {
            const Report report = m_rig.run(
                kernels, members(fmt::format(
                             "{{'repeat': 3, 'as': 's', 'steps': [{{'repeat': '{}', 'steps': [plus(1)]}}]}}", inner)));
            const Event& last = report.result->events[stepEvents(*report.result).back()];
            const std::vector<Number> counters = countersOf(*report.plan, last);
            COMPARE_TEXT(counters.at(0).text() + " " + counters.at(1).text(), "2 1");
        }
    }

    /// Whatever is not refused ends, and each command starts after all that it waits for.
    void randomWaitsAreRefusedOrKept()
    {
        int ran = 0;
        std::mt19937 random(7);
        const auto pick = [&](std::initializer_list<const char*> words) {
            return words.begin()[random() % words.size()];
        };
        for (int round = 0; round < 300; ++round) {
            std::vector<std::string> steps;
            for (int i = 0; i < 5; ++i) {
                const std::string action = i == 2 ? "'signal': 'g'"
                                         : i == 4 ? "'signal': 'h'"
                                                  : pick({"'launch': 'plus', 'global': [4], 'args': ['a', 1]",
                                                          "'read': 'b'", "'barrier': true", "'marker': true"});
                const std::string after = random() % 2 ? "" : pick({"'g'", "'h'", "'s0'", "'s1'", "'s0', 'g'", "'s3'"});
                steps.push_back(fmt::format("{{{}, 'id': 's{}', 'queue': '{}', 'after': [{}]}}", action, i,
                                            pick({"p", "q", "loose"}), after));
            }
            const std::string text = fmt::format("{}", fmt::join(steps, ", "));
            const Report report =
                m_rig.run(kernels, members(round % 2 ? text : "{'repeat': 2, 'steps': [" + text + "]}"),
                          {.timeout = ipc::Seconds(10)});
            if (!report.outcome.ok()) {
                QVERIFY2(report.outcome.message.find("would never end") != std::string::npos,
                         (report.outcome.text() + text).c_str());
                continue;
            }
            ++ran;
            const RunResult& result = *report.result;
            for (const std::size_t i : stepEvents(result)) {
                for (const std::size_t awaited : awaitedBy(i, result.events, result.labels))
                    QVERIFY2(result.events[awaited].ended <= result.events[i].started + 200'000, text.c_str());
            }
        }
        QVERIFY(ran > 60);
    }
};

QTEST_GUILESS_MAIN(TestSteps)
#include "test_steps.moc"

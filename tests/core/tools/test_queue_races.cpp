#include "core/model/plan_walker.h"
#include "core/model/text.h"
#include "core/planning/planner.h"
#include "core/tools/checking/queue_races.h"
#include "tests/support/cli.h"
#include "tests/support/property.h"
#include "tests/support/scratch.h"
#include "tests/support/verify.h"

#include <set>

using namespace kiln;
using namespace kiln::test;

namespace {

/// One command of an unrolled plan, for the slow and plain way to find races.
struct PlainCommand
{
    const PlanStep* step = nullptr;
    std::optional<std::uint32_t> buffer;
    std::set<std::size_t> follows;
};

/// Applies OpenCL's rules to every pair of commands. The plan has only resets, reads, swaps, barriers and markers.
std::set<std::uint32_t> racingBuffers(const Plan& plan)
{
    std::vector<PlainCommand> commands;
    std::map<std::uint32_t, std::size_t> latest;
    std::set<std::uint32_t> racing;
    const auto is = [&](const PlanStep* step, EventKind kind) { return plan.labels[step->label].kind == kind; };
    for (PlanWalker walker(plan); const Command* next = walker.next();) {
        const PlanStep& step = *next->step;
        PlainCommand command{&step};
        if (const auto* reset = std::get_if<PlanStep::Reset>(&step.action))
            command.buffer = next->holders[reset->buffer];
        if (const auto* read = std::get_if<PlanStep::Read>(&step.action))
            command.buffer = next->holders[read->buffer];
        const auto follow = [&](std::size_t other) {
            command.follows.insert(other);
            command.follows.insert(commands[other].follows.begin(), commands[other].follows.end());
        };
        for (const std::uint32_t awaited : plan.labels[step.label].after) {
            if (latest.contains(awaited))
                follow(latest[awaited]);
        }
        const bool waitsForAll = !plan.queues[step.queue].isOutOfOrder || (!command.buffer && command.follows.empty());
        for (std::size_t i = 0; i < commands.size(); ++i) {
            if (commands[i].step->queue == step.queue && (waitsForAll || is(commands[i].step, EventKind::Barrier)))
                follow(i);
        }
        for (std::size_t i = 0; command.buffer && i < commands.size(); ++i) {
            if (commands[i].buffer == command.buffer && !command.follows.contains(i)
                && !(is(&step, EventKind::Read) && is(commands[i].step, EventKind::Read)))
                racing.insert(*command.buffer);
        }
        latest[step.label] = commands.size();
        commands.push_back(std::move(command));
    }
    return racing;
}

} // namespace

class TestQueueRaces : public QObject
{
    Q_OBJECT

    Scratch m_scratch;

    /// The steps have single quotes. `p` and `q` are in-order queues, and `any` is out of order.
    Plan planOf(const std::string& steps) const
    {
        const std::string text = R"({'format': 1, 'queues': {'p': {}, 'q': {}, 'any': {'out_of_order': true}},
            'buffers': {'a': {'type': 'int', 'shape': [96]}, 'b': {'type': 'int', 'shape': [96]},
                'low': {'parent': 'a', 'shape': [64]}, 'high': {'parent': 'a', 'offset': 64, 'shape': [32]},
                'middle': {'parent': 'a', 'offset': 32, 'shape': [64]}},
            'steps': [)" + steps
                               + "]}";
        const Job job = openJob(m_scratch.write("w.kiln", replaced(text, "'", "\"")));
        return prepareRun({*job.workspace, {}, {}, job.files}).plan;
    }

private slots:
    void finds_data()
    {
        columns({"steps", "races"});
        row("no wait", {"{'reset': 'a', 'queue': 'p'}, {'read': 'a', 'queue': 'q'}", "a[0] "});
        row("a wait", {"{'reset': 'a', 'queue': 'p', 'id': 'r'}, {'read': 'a', 'queue': 'q', 'after': ['r']}", ""});
        row("two readers", {"{'read': 'a', 'queue': 'p'}, {'copy': 'a', 'to': 'b', 'queue': 'q'}", ""});
        row("a copy's target", {"{'read': 'b', 'queue': 'p'}, {'copy': 'a', 'to': 'b', 'queue': 'q'}", "b[0] "});
        row("disjoint parts", {"{'reset': 'low', 'queue': 'p'}, {'reset': 'high', 'queue': 'q'}", ""});
        row("overlapping parts", {"{'reset': 'high', 'queue': 'p'}, {'read': 'middle', 'queue': 'q'}", "middle[32] "});
        row("a part and its parent", {"{'reset': 'high', 'queue': 'p'}, {'read': 'a'}", "a[64] "});
        row("a swap", {"{'reset': 'a', 'queue': 'p'}, {'swap': ['a', 'b']}, {'read': 'b'}", "b[0] "});
        row("out of order", {"{'reset': 'a', 'queue': 'any'}, {'read': 'a', 'queue': 'any'}", "a[0] "});
        row("a barrier", {"{'repeat': 9, 'queue': 'any', 'steps': [{'reset': 'a'}, {'barrier': true}]}", ""});
        row("its own next turn", {"{'repeat': 2, 'queue': 'any', 'steps': [{'reset': 'a'}]}", "a[0] "});
        row("the next turn's writer", {"{'repeat': 2, 'steps': [{'reset': 'a', 'queue': 'p', 'id': 'r'}, "
                                       "{'read': 'a', 'queue': 'q', 'after': ['r']}]}",
                                       "a[0] "});
        row("a whole loop", {"{'repeat': 100000, 'id': 'all', 'queue': 'any', 'steps': [{'read': 'a'}]}, "
                             "{'reset': 'a', 'after': ['all']}",
                             ""});
        row("the host waits", {"{'reset': 'a', 'queue': 'p', 'id': 'r'}, {'signal': 'go', 'after': ['r']}, "
                               "{'read': 'a', 'queue': 'q'}",
                               ""});
        row("a user event", {"{'read': 'a', 'queue': 'q', 'after': ['go']}, {'reset': 'a', 'queue': 'p', 'id': 'r'}, "
                             "{'signal': 'go', 'after': ['r']}",
                             ""});
        row("an early signal", {"{'read': 'a', 'queue': 'q', 'after': ['go']}, {'reset': 'a', 'queue': 'p'}, "
                                "{'signal': 'go'}",
                                "a[0] "});
    }
    void finds()
    {
        const Plan plan = planOf(cell("steps"));
        const QueueRaces races = findQueueRaces(plan);
        std::string found;
        for (const Finding& finding : races.findings)
            found += fmt::format("{}[{}] ", finding.buffer, finding.index.value());
        COMPARE_TEXT(found, cell("races"));
        QVERIFY(races.gaps.empty());
    }

    void followsPointers_data()
    {
        columns({"qualifier", "body", "verdict"});
        for (const char* body : {"global int *p = a + i; *b = *p;", "global int *p; p = &a[i]; p++; p -= 1; *b = p[0];",
                                 "*b = ((global char *)a)[i] + ((global int2 *)a)->x + vload2(0, a).y;",
                                 "if (a && !!a && a != b) *b = *(i ? a : a + 1);", "*b = *at(a, i);"})
            row(body, {"", body, "clean"});
        for (const char* body : {"global int *p; p = i + a; *p = 1;", "*at(a, i) = 1;", "(i ? b : a)[0]++;",
                                 "global int *p = b, **q = &p; *q = a; *p = 1;", "*(global int *)(size_t)a = 1;",
                                 "((global int4 *)a)->xy.x = 1;", "vstore2((int2)1, 0, a);", "atomic_inc(a + i);",
                                 "global int *p[1] = {a}; *p[0] = 1;"})
            row(body, {"", body, "race"});
        row("const in a struct", {"const", "struct { global const int *p; } s = {a}; *b = *s.p;", "clean"});
        row("const cast away", {"const", "((global int *)a)[i] = 1;", "race"});
        row("const cast away later", {"const", "global const int *p[1] = {a}; *(global int *)p[0] = 1;", "race"});
    }
    void followsPointers()
    {
        const Cli cli;
        cli.write("k.cl", fmt::format("global int *at(global int *p, int i) {{ return p + i; }}\n"
                                      "kernel void k(global {} int *a, global int *b, int i) {{ {} }}",
                                      cell("qualifier"), cell("body")));
        cli.write("w.kiln", R"({"format": 1, "programs": {"main": {"sources": ["k.cl"]}}, "queues": {"p": {}},
            "buffers": {"a": {"type": "int", "shape": [8]}, "b": {"type": "int", "shape": [8]}},
            "steps": [{"launch": "k", "global": [1], "args": ["a", "b", 0], "queue": "p"}, {"read": "a"}]})");
        const CliResult result = cli.json("check w.kiln");
        COMPARE_TEXT(result.summary() == "ok" ? "clean" : result["findings"][0]["kind"].toString().toStdString(),
                     cell("verdict"));
    }

    void saysWhereItGaveUp()
    {
        const Plan plan = planOf("{'repeat': 5000, 'queue': 'any', 'steps': [{'read': 'a', 'id': 'r'}, "
                                 "{'read': 'b', 'after': ['r']}]}");
        VERIFY_CONTAINS(findQueueRaces(plan).gaps.at(0), "more than 4,096");
    }

    void agreesWithComparingEveryPair()
    {
        QVERIFY(holds([&] {
            for (int turn = 0; turn < 5; ++turn) {
                std::vector<std::string> steps;
                const int count = draw(2, 6);
                for (int i = 0; i < count; ++i) {
                    std::set<std::string> waits;
                    for (int wait = draw(0, 3); wait > 0; --wait)
                        waits.insert(fmt::format("'s{}'", draw(0, count - 1)));
                    steps.push_back(
                        fmt::format("{{{}, 'id': 's{}', 'queue': '{}', 'after': [{}]}}",
                                    pick(std::array{"'reset': 'a'", "'read': 'a'", "'read': 'a'", "'read': 'b'",
                                                    "'barrier': true", "'marker': true", "'swap': ['a', 'b']"}),
                                    i, pick(std::array{"p", "q", "any", "any"}), fmt::join(waits, ", ")));
                }
                const std::string loop =
                    fmt::format("{{'repeat': {}, 'steps': [{}]}}", draw(1, 4), fmt::join(steps, ", "));
                RC_LOG() << loop << '\n';
                const Plan plan = planOf(loop);
                RC_ASSERT(findQueueRaces(plan).findings.empty() == racingBuffers(plan).empty());
            }
        }));
    }
};

QTEST_GUILESS_MAIN(TestQueueRaces)
#include "test_queue_races.moc"

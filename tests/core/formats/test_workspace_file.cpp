#include "core/formats/workspace_file.h"
#include "core/model/limits.h"
#include "core/model/text.h"
#include "core/model/variants.h"
#include "tests/support/property.h"
#include "tests/support/scratch.h"
#include "tests/support/verify.h"

#include <QStringEncoder>

using namespace kiln;
using namespace kiln::test;

namespace {

const std::string heat = R"json({
  "format": 1, "note": "Wärme",
  "params": {"N": 512, "BIG": 18446744073709551615, "DT": 1.50e-3, "T": {"text": "float"}},
  "programs": {"main": {"sources": ["heat.cl"], "defines": {"F(a,b)": "a+b"}, "options": "-w"}},
  "buffers": {"now": {"type": "${T}", "shape": ["N", "N"], "init": {"random": [0, 1], "seed": 7}}},
  "steps": [{"repeat": 100, "as": "t", "steps": [
    {"launch": "diffuse", "global": ["N"], "local": [16], "args": {"src": "now", "tile": {"local": 4}}},
    {"swap": ["now", "next"]}]},
    {"copy": "now", "to": "next", "queue": "side", "id": "saved", "after": ["go"]},
    {"reset": "now", "after": "saved"}, {"read": "next", "disabled": true},
    {"barrier": true}, {"marker": true}, {"signal": "go"}],
  "queues": {"side": {"out_of_order": true}},
  "checks": [{"buffer": "now", "expect": {"file": "expected.npy"}, "rtol": 1e-5}],
  "tune": {"space": {"N": [4, 8]}, "where": ["N <= 8"]}
})json";

std::string word()
{
    return pick(std::array{"1", "-0", "007", "1e5", "1E+5", "1e999", "0.10", "18446744073709551616", "N * 2", "true",
                           "é\"\\\n"});
}

Value value(int depth)
{
    switch (draw(0, depth > 0 ? 3 : 1)) {
    case 0: return {};
    case 1: return {word()};
    case 2: return {Value::List{value(depth - 1), value(depth - 1)}};
    default: return {Value::Fields{{"b", value(depth - 1)}, {"a", value(depth - 1)}}};
    }
}

Init init()
{
    return pick(std::array{Init{Init::Fill{value(1)}, word()}, Init{Init::Range{word(), word()}},
                           Init{Init::Random{word(), word(), word()}},
                           Init{Init::Values{Value::List(draw(0U, 40U), value(1)), true}}, Init{Init::Expr{value(1)}},
                           Init{Init::File{word(), "", word()}}, Init{Init::Buffer{word()}},
                           Init{Init::Python{"C:" + word(), word()}}, Init{Init::Variant{word()}}});
}

Step step(int depth);

decltype(Step::action) action(int depth)
{
    switch (draw(0, depth > 0 ? 10 : 7)) {
    case 0: return SwapSpec{word(), word()};
    case 1:
        return LaunchSpec{word(), word(), {word()},  {word()}, {word()}, {Value::List{value(2)}},
                          word(), word(), {"global"}};
    case 2: return CopySpec{word(), word()};
    case 3: return ResetSpec{word()};
    case 4: return ReadSpec{word()};
    case 5: return BarrierSpec{};
    case 6: return MarkerSpec{};
    case 7: return SignalSpec{word()};
    case 8: return RepeatSpec{word()};
    default: return RepeatSpec{word(), "t", {step(depth - 1), step(depth - 1)}};
    }
}

Step step(int depth)
{
    const auto perhaps = [] { return draw(0, 1) == 1 ? word() : ""; };
    Step drawn{action(depth), perhaps(), perhaps(), perhaps(), {}, draw(0, 1) == 1};
    std::generate_n(std::back_inserter(drawn.after), draw(0, 3), word);
    return drawn;
}

std::string nested(int depth)
{
    return R"({"format": 1, "steps": [)" + repeated(R"({"repeat": 1, "steps": [)", depth)
         + R"({"launch": "k", "global": [1], "args": {"v": [1, 2]}})" + repeated("]}", depth) + "]}";
}

} // namespace

class TestWorkspaceFile : public QObject
{
    Q_OBJECT

private slots:
    void keepsOrderAndSpelling()
    {
        const Workspace workspace = parseWorkspace(heat);
        QCOMPARE(workspace.params,
                 (std::vector<Param>{
                     {"N", "512"}, {"BIG", "18446744073709551615"}, {"DT", "1.50e-3"}, {"T", "float", true}}));
        QCOMPARE(workspace.buffers.at(0).init, (Init{Init::Random{"0", "1", "7"}}));
        COMPARE_TEXT(placeOfStep(launchesOf(workspace).at(0).path), "steps[0].steps[0]");
        QCOMPARE(parseWorkspace(printWorkspace(workspace)), workspace);
    }

    void readsEveryKindOfStep()
    {
        const Workspace workspace = parseWorkspace(heat);
        const std::vector<Step> expected{workspace.steps.at(0),
                                         {CopySpec{"now", "next"}, "saved", "", "side", {"go"}},
                                         {.action = ResetSpec{"now"}, .after = {"saved"}},
                                         {.action = ReadSpec{"next"}, .isDisabled = true},
                                         {BarrierSpec{}},
                                         {MarkerSpec{}},
                                         {SignalSpec{"go"}}};
        QCOMPARE(workspace.steps, expected);
        QCOMPARE(workspace.queues, (std::vector<QueueSpec>{{"side", true}}));
    }

    void anyWorkspaceReadsBack()
    {
        QVERIFY(holds([] {
            const Workspace workspace{word(),
                                      {{"Z", word(), draw(0, 1) == 1, draw(0, 1) == 1, word()}, {"A", word()}},
                                      {{word(),
                                        {word()},
                                        {{"D", word()}},
                                        {{"T", word()}},
                                        {word()},
                                        word(),
                                        true,
                                        {word()},
                                        "",
                                        "",
                                        word()}},
                                      {{word(), word(), {word()}, init(), true, word()}},
                                      {step(2), step(2)},
                                      {{word(), init(), word(), word(), word(), word()}},
                                      {},
                                      {{word(), draw(0, 1) == 1, word()}, {"default", draw(0, 1) == 1}}};
            const bool same = parseWorkspace(printWorkspace(workspace)) == workspace;
            RC_ASSERT(same);
        }));
    }

    void choosingVariantsLosesNothing()
    {
        QVERIFY(holds([] {
            const auto params = [] {
                std::vector<Param> some;
                for (const char* name : {"A", "B", "C"}) {
                    if (draw(0, 1) == 1)
                        some.push_back({name, word()});
                }
                return some;
            };
            Workspace stored{.params = params(), .steps = {step(1)}, .sizes = {{{"A", word()}}}};
            for (const char* name : {"a", "b \"", "é"})
                stored.variants.push_back(
                    {name, params(), draw(0, 1) == 1 ? std::optional(std::vector{step(1)}) : std::nullopt, word()});
            Workspace workspace = stored;
            applyChosenVariant(workspace);
            for (int turn = 0; turn < 4; ++turn) {
                const VariantSpec variant = pick(stored.variants);
                workspace = withVariant(workspace, stored.chosen = variant.name);
                const bool isApplied = workspace.steps == variant.steps.value_or(stored.steps)
                                    && std::ranges::all_of(variant.params, [&](const Param& own) {
                                           return contains(workspace.params, own);
                                       });
                const bool readsBack = parseWorkspace(printWorkspace(workspace)) == workspace;
                RC_ASSERT(isApplied && readsBack);
            }
            retractChosenVariant(workspace);
            const bool same = workspace == stored;
            RC_ASSERT(same);
        }));
    }

    void oneChangeIsOneLine()
    {
        const std::vector<void (*)(Workspace&)> changes{
            [](Workspace& w) { w.params[0].value = repeated("1 + ", 99) + "1"; },
            [](Workspace& w) { w.buffers[0].init.form = Init::Fill{{"2"}}; },
            [](Workspace& w) {
                launchAt(w, 0).local = {"8", "8"};
            },
            [](Workspace& w) { w.steps[1].after.emplace_back("more"); },
            [](Workspace& w) { w.steps[2].isDisabled = true; },
            [](Workspace& w) { w.checks[0].rtol = "0.1"; }};
        const auto before = split(printWorkspace(parseWorkspace(heat)), '\n');
        for (const auto change : changes) {
            Workspace workspace = parseWorkspace(heat);
            change(workspace);
            const auto after = split(printWorkspace(workspace), '\n');
            QCOMPARE(after.size(), before.size());
            QCOMPARE(
                std::inner_product(before.begin(), before.end(), after.begin(), 0, std::plus(), std::not_equal_to()),
                1);
        }
    }

    void refuses_data()
    {
        columns({"from", "to", "message"});
        row("unknown key", {"\"buffers\"", "\"bufers\"", "The key \"bufers\" is unknown. Did you mean \"buffers\"?"});
        row("nested key",
            {"\"global\"", "\"globl\"", "steps[0].steps[0]: The key \"globl\" is unknown. Did you mean \"global\"?"});
        row("misspelt repeat", {"\"repeat\"", "\"repaet\"", "Did you mean \"repeat\"?"});
        row("far from any key", {"\"seed\"", "\"xyzzy\"", "buffers.now.init: The key \"xyzzy\" is unknown"});
        row("higher format", {"\"format\": 1", "\"new\": 0, \"format\": 2", "has format 2"});
        row("no format", {"\"format\": 1,", "", "\"format\" is missing"});
        row("key twice", {"\"BIG\"", "\"N\"", "params: The key \"N\" is given twice"});
        row("wrong kind", {"[16]", "[true]", "steps[0].steps[0].local[0]: Here a number or a string is needed"});
        row("two inits", {"\"seed\"", "\"fill\"", "cannot stand together"});
        row("no-break space", {"[16]", "[\u00a016]", "no-break space"});
        row("curly quotes", {"[16]", "[“N”]", "straight double quotes"});
        row("bare NaN", {"[16]", "[NaN]", "in quotes"});
        row("trailing comma", {"[16]", "[16,]", "Remove the comma"});
        row("comment", {"\"steps\": [{", "// x\n\"steps\": [{", "Line 6, column 3"});
        row("copy without to", {R"("to": "next", )", "", R"(steps[1]: The key "to" is missing)"});
        row("to without copy", {R"("after": "saved")", R"("to": "now")", R"(steps[2]: The key "to" is unknown)"});
        row("two kinds", {R"("after": "saved")", R"("read": "now")", "cannot stand together"});
        row("no kind", {R"("marker": true)", R"("id": "m")", "steps[5]: "});
        row("size on a read", {R"("disabled")", R"("global")", R"(steps[3]: The key "global" is unknown)"});
        row("false barrier", {R"("barrier": true)", R"("barrier": false)", "steps[4].barrier: The value here is true"});
        row("named marker", {R"("marker": true)", R"("marker": "m")", "steps[5].marker: "});
        row("two resets", {R"("reset": "now")", R"("reset": ["now", "next"])", "steps[2].reset: "});
        row("signal as a flag", {R"("signal": "go")", R"("signal": true)", "steps[6].signal: "});
        row("wait for an object", {R"(["go"])", "[{}]", "steps[1].after[0]: "});
        row("two queues", {R"("queue": "side")", R"("queue": ["side"])", "steps[1].queue: "});
        row("disabled as text", {R"("disabled": true)", R"("disabled": "yes")", "steps[3].disabled: "});
        row("queue's key", {"out_of_order", "out_of_ordr", R"(queues.side: The key "out_of_ordr" is unknown)"});
        row("nameless queue", {R"("side": )", R"("": )", "A queue needs a name"});
        row("bad name", {"\"DT\"", "\"d t\"", "cannot be used in expressions"});
    }
    void refuses()
    {
        QFETCH(QString, message);
        VERIFY_REFUSED(parseWorkspace(replaced(heat, cell("from"), cell("to"))), message);
    }

    void limitsNestingAndSize()
    {
        QCOMPARE(launchesOf(parseWorkspace(nested(64))).at(0).counters.size(), 64U);
        VERIFY_REFUSED(parseWorkspace(nested(65)), "the limit is 64 levels");
        VERIFY_REFUSED(parseWorkspace(repeated("[", 1'000'000)), "the limit is 64 levels");
        const Scratch scratch;
        std::filesystem::resize_file(scratch.write("w.kiln", heat), limits::workspaceBytes + 1);
        VERIFY_REFUSED(loadWorkspace(scratch.path("w.kiln")), "limit of 64 MiB");
    }

    void readsWhatWindowsSaves()
    {
        const Scratch scratch;
        const QString text = QString::fromStdString(replaced(heat, "\n", "\r\n"));
        for (const auto encoding : {QStringConverter::Utf8, QStringConverter::Utf16LE, QStringConverter::Utf16BE}) {
            const QByteArray bytes = QStringEncoder(encoding, QStringConverter::Flag::WriteBom)(text);
            QCOMPARE(loadWorkspace(scratch.write("w.kiln", bytes.toStdString())), parseWorkspace(heat));
        }
        VERIFY_REFUSED(loadWorkspace(scratch.write("w.kiln", text.toLatin1().toStdString())), "Save the file as UTF-8");
    }
};

QTEST_GUILESS_MAIN(TestWorkspaceFile)
#include "test_workspace_file.moc"

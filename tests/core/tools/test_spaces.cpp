#include "core/data/sampling.h"
#include "core/formats/workspace_file.h"
#include "core/model/tuning_digest.h"
#include "core/model/workspace_text.h"
#include "core/tools/tuning/local_sizes.h"
#include "core/tools/tuning/proposer.h"
#include "core/tools/tuning/space_spec.h"
#include "core/tools/tuning/variant_queue.h"
#include "tests/support/property.h"
#include "tests/support/verify.h"

#include <cmath>

using namespace kiln;
using namespace kiln::test;

namespace {

Space spaceWith(std::string_view space, std::string_view where = "")
{
    return spaceOf(parseWorkspace(fmt::format(R"({{"format": 1, "tune": {{"space": {{{}}}, "where": [{}]}},
        "params": {{"A": 1, "B": 2, "C": 3, "D": 4, "AB": "A * B", "TWICE": "2 * AB", "T": {{"text": "float"}}}}}})",
                                              space, where)));
}

Space hugeSpace(std::string_view where)
{
    return spaceWith(R"("A": {"from": 1, "to": 10000}, "B": {"from": 1, "to": 10000}, "C": {"from": 1, "to": 10000},
                        "D": {"from": 1, "to": 10000})",
                     where);
}

std::vector<Choice> proposals(const Space& space, Strategy strategy, std::uint64_t seed, std::size_t most)
{
    Proposer proposer(space, strategy, seed);
    std::vector<Choice> all;
    for (std::optional<Choice> choice; all.size() < most && (choice = proposer.next());) {
        proposer.learn(*choice, 1.0 + choice->front());
        all.push_back(*choice);
    }
    return all;
}

Workspace launching(std::string_view members)
{
    return parseWorkspace(
        fmt::format(R"({{"format": 1, "params": {{"N": 1000, "WG": 8}}, "steps": [{{"launch": "k", {}}}]}})", members));
}

Space localSpace(const Workspace& workspace, const KernelInfo& kernel = {})
{
    DeviceInfo device;
    device.limits = {256, {256, 256, 64}};
    return localSpaceOf(workspace, 0, kernel, device);
}

} // namespace

class TestSpaces : public QObject
{
    Q_OBJECT

private slots:
    void readsValues_data()
    {
        columns({"space", "values"});
        row("list", {R"("A": [4, "0x10", "C + 1", 0.5])", "4, 16, 0.5"});
        row("one", {R"("A": 7)", "7"});
        row("steps", {R"("A": {"from": 2, "to": 9, "step": 3})", "2, 5, 8"});
        row("doublings", {R"("A": {"from": 1, "to": "4 * D", "times": 2})", "1, 2, 4, 8, 16"});
        row("fractions", {R"("A": {"from": 0, "to": 0.3, "step": 0.1})", "0, 0.1, 0.2, 0.3"});
        row("texts", {R"("T": ["int", {"text": "unsigned char"}])", "int, unsigned char"});
    }

    void readsValues() { COMPARE_TEXT(joinFormulas(spaceWith(cell("space")).axes().front().values), cell("values")); }

    void refusesABadSpace_data()
    {
        columns({"space", "where", "message"});
        row("no such param", {R"("TWISE": [1])", "", R"(tune.space.TWISE: There is no param "TWISE")"});
        row("empty", {R"("A": [])", "", "tune.space.A: A has no value"});
        row("no number", {R"("A": [1, [2]])", "", "tune.space.A[1]: A takes a number"});
        row("endless", {R"("A": {"from": 1, "to": "inf"})", "", "at most 10,000 values"});
        row("constant", {R"("A": {"from": 0, "to": 8, "times": 2})", "", "A range must rise"});
        row("no end", {R"("A": {"from": 1})", "", R"(needs a number for "to")"});
        row("varying", {R"("A": [1], "C": ["AB"])", "", "cannot use AB"});
        row("condition", {R"("A": [1])", R"("A < 2", "E > 1")", "tune.where[1]: "});
    }

    void refusesABadSpace() { VERIFY_REFUSED(spaceWith(cell("space"), cell("where")), cell("message").c_str()); }

    void everyStrategyGivesEachVariantOnce()
    {
        QVERIFY(holds([] {
            const int a = draw(1, 4), b = draw(1, 4), c = draw(1, 3), most = draw(0, 34), part = draw(1, 3);
            const Space space = spaceWith(
                fmt::format(
                    R"("A": {{"from": 1, "to": {}}}, "C": {{"from": 0, "to": {}}}, "B": {{"from": 1, "to": {}}})", a, c,
                    b),
                fmt::format(R"("TWICE <= {}", "{} % C == 0")", most, part));
            std::vector<Choice> wanted;
            for (int i = 0; i < a * (c + 1) * b; ++i) {
                const int x = i / b / (c + 1), y = i / b % (c + 1), z = i % b;
                if (2 * (x + 1) * (z + 1) <= most && y > 0 && part % y == 0)
                    wanted.push_back({std::uint32_t(x), std::uint32_t(y), std::uint32_t(z)});
            }
            RC_ASSERT(space.listed() == wanted);
            auto given = proposals(space, static_cast<Strategy>(draw(0, 2)), draw(0, 99), SIZE_MAX);
            std::ranges::sort(given);
            RC_ASSERT(given == wanted);
        }));
    }

    void conditionsTestTexts()
    {
        const Space space = spaceWith(R"("T": ["float", "double"], "A": [1, 2])", R"("T == 'float' || A == 2")");
        QCOMPARE(space.listed(), (std::vector<Choice>{{0, 0}, {0, 1}, {1, 1}}));
    }

    void aParamThatSizesTheProblemIsNotTuned()
    {
        Workspace workspace = launching(R"("global": ["WG", 100], "local": ["WG", 1])");
        COMPARE_TEXT(localSpace(workspace).axes().front().name, "WG");
        workspace.buffers.push_back({"grid", "float", {"100", "WG"}});
        COMPARE_TEXT(localSpace(workspace).axes().front().name, "local_x");
    }

    void samplesAHugeSpaceWithoutListingIt()
    {
        const Space space = hugeSpace(R"("A % 4 == 0")");
        QVERIFY(!space.size().isExact && space.listed().empty());
        QVERIFY(std::abs(space.size().variants / 2.5e15 - 1) < 0.03);
        QCOMPARE(proposals(space, Strategy::Random, 7, 50), proposals(space, Strategy::Random, 7, 50));
        QVERIFY(proposals(space, Strategy::Random, 7, 50) != proposals(space, Strategy::Random, 8, 50));

        // One combination in 10^10 is a variant.
        const Space sparse = hugeSpace(R"("A <= 10", "B % 1000 == 0", "C == D")");
        for (const Strategy strategy : {Strategy::Exhaustive, Strategy::Random, Strategy::Guided}) {
            const std::vector<Choice> found = proposals(sparse, strategy, 1, 15);
            QCOMPARE(std::set(found.begin(), found.end()).size(), 15);
            for (const Choice& choice : found)
                QVERIFY(choice[0] < 10 && choice[1] % 1000 == 999 && choice[2] == choice[3]);
        }
    }

    void guidanceFindsAPeakThatChanceMisses()
    {
        const Space space = spaceWith(
            R"("A": {"from": 0, "to": 7}, "B": {"from": 0, "to": 7}, "C": {"from": 0, "to": 7}, "D": [0, 1, 2, 3])");
        const auto timeOf = [](const Choice& at) -> std::optional<double> {
            const double a = at[0], b = at[1], c = at[2];
            if (a + b > 11) // a cliff right beside the peak
                return {};
            return 1000 * (1 + std::abs(a - 6) / 3) * (1 + std::abs(b - 5) / 3) * (1 + std::abs(c - a + 4) / 4)
                 * (at[3] == 1 ? 1 : 1.3);
        };
        const auto hits = [&](Strategy strategy) {
            int count = 0;
            for (std::uint64_t seed = 1; seed <= 10; ++seed) {
                Proposer proposer(space, strategy, seed);
                for (int i = 0; i < 100; ++i) {
                    const Choice choice = proposer.next().value();
                    proposer.learn(choice, timeOf(choice));
                    count += timeOf(choice) == 1000 ? 1 : 0;
                }
            }
            return count;
        };
        QVERIFY(hits(Strategy::Guided) >= 8);
        QVERIFY(hits(Strategy::Random) <= 3);
    }

    void choosesLocalSizes_data()
    {
        columns({"launch", "axis", "values"});
        row("powers", {R"("global": [4096])", "local_x", "1, 2, 4, 8, 16, 32, 64, 128, 256"});
        row("divisors", {R"("global": ["N"])", "local_x", "1, 2, 4, 5, 8, 10, 20, 25, 40, 50, 100, 125, 200, 250"});
        row("rounded",
            {R"x("global": ["round_up(50, 24)"], "local": [24])x", "local_x", "1, 2, 4, 8, 16, 24, 32, 64, 128"});
        row("a param", {R"("global": ["4 * WG", 8], "local": ["WG", "WG"])", "WG", "1, 2, 4, 8, 16, 32"});
        row("unscalable", {R"("global": [4096], "args": [{"local": 16}])", "local_x", "1, 2, 4, 8, 16"});
    }

    void choosesLocalSizes()
    {
        const Space space = localSpace(launching(cell("launch")));
        QCOMPARE(space.axes().size(), 1);
        COMPARE_TEXT(space.axes().front().name, cell("axis"));
        COMPARE_TEXT(joinFormulas(space.axes().front().values), cell("values"));
    }

    void respectsTheKernelsOwnGroup()
    {
        const Workspace workspace = launching(R"("global": [4096], "local": [32])");
        KernelInfo kernel;
        kernel.usage.localArray = {32};
        COMPARE_TEXT(localSpace(workspace, kernel).axes().front().values.back(), "32");
        kernel.requiredGroup = {32, 1, 1};
        VERIFY_REFUSED(localSpace(workspace, kernel), "reqd_work_group_size(32, 1, 1)");
    }

    void aLocalSizeTakesItsRoundingAndItsMemoryAlong()
    {
        const Workspace before =
            launching(R"x("global": ["round_up(N, 16)"], "local": [16], "args": [{"local": 32}, {"local": "WG"}])x");
        const auto with = [&](const char* size) {
            Workspace workspace = before;
            applyVariant(workspace, localSpace(before).axes(), 0, {size});
            const LaunchSpec& launch = launchAt(workspace, 0);
            return fmt::format("{}; {}; {}", launch.global.front(), launch.local.front(), describe(launch.args));
        };
        COMPARE_TEXT(with("64"), "round_up(N, 64); 64; {local: 128}, {local: 4 * (WG)}");
        COMPARE_TEXT(with("4"), "round_up(N, 4); 4; {local: 32}, {local: WG}");
    }

    void variantsOfOneProgramGoToOneWorker()
    {
        VariantQueue queue;
        for (const char* programs : {"a", "b", "a", "c", "b"})
            queue.push({.programs = programs});
        std::string taken;
        for (const std::size_t worker : {0, 1, 1, 2, 2, 1, 0})
            taken += queue.take(worker).value_or(Variant{.programs = "-"}).programs;
        COMPARE_TEXT(taken, "abbc--a");
    }

    void dropsOnlyWhatIsClearlySlow()
    {
        const auto verdict = [](std::vector<double> samples, double seconds = 0) {
            return judgeTrial(samples, seconds, {3, 20, 1, 1e6});
        };
        QCOMPARE(verdict({2e6, 2e6}), TrialVerdict::GoOn);
        QCOMPARE(verdict({2e6, 2e6, 2e6}), TrialVerdict::Drop);
        QCOMPARE(verdict({9e6, 9e6, 0.9e6}), TrialVerdict::GoOn); // disturbed, and perhaps fast
        QCOMPARE(verdict({1e9}), TrialVerdict::Drop);
        QCOMPARE(verdict({5e5, 6e5}, 2), TrialVerdict::GoOn);
        QCOMPARE(verdict({5e5, 6e5, 7e5}, 2), TrialVerdict::Enough);
        QCOMPARE(verdict(std::vector(10, 5e5)), TrialVerdict::Enough);
    }

    void digestsResults()
    {
        Search search;
        search.axes = spaceWith(R"("A": [1, 2], "B": {"from": 1, "to": 32})").axes();
        const auto add = [&](const char* a, const char* b, double time, FinalRank finalRank) {
            search.results.push_back({{a, b}, {time > 0 ? Status::Ok : Status::Failed}, {time, time, time}});
            search.results.back().finalRank = finalRank;
            search.results.back().samples.assign(3, time);
        };
        add("1", "1", 4000, FinalRank::None);
        add("2", "2", 1001, FinalRank::Tied);
        add("2", "32", 1000, FinalRank::Best);
        add("1", "32", 0, FinalRank::None);
        search.untuned = search.results.front();
        COMPARE_TEXT(describeWinner(search), "Best: A = 2, B = 32, at 1.00 µs ±0.1%. That is 4 times as fast as the "
                                             "untuned 4.00 µs. 1 other variant cannot be told from it.");
        QCOMPARE(effectsOf(search).front().spread, 4);
        COMPARE_TEXT(bandsOf(search.axes[1]).back(), "31–32");
        const auto grid = gridOf(search, 0, 1);
        QCOMPARE(grid[1][15].best, &search.results[2]);
        QVERIFY(grid[0][15].tried == 1 && !grid[0][15].best);
    }
};

QTEST_GUILESS_MAIN(TestSpaces)
#include "test_spaces.moc"

#include "core/data/sampling.h"
#include "core/data/verdicts.h"
#include "core/formats/benchmark_json.h"
#include "tests/support/verify.h"

#include <nlohmann/json.hpp>

#include <random>

using namespace kiln;
using namespace kiln::test;

namespace {

/// Feeds a rule with a sample each `step` seconds, and says how and when it stopped.
std::string stopping(double step, const std::function<double(double seconds)>& sample)
{
    StoppingRule rule(false);
    SampleSet set;
    for (double seconds = step;; seconds += step) {
        set.total.push_back(sample(seconds));
        if (const auto reason = rule.judge({&set}, seconds))
            return fmt::format("{} {:.1f}", stopReasonName(*reason), seconds);
    }
}

Benchmark timed(double median, double margin = 0.001, std::optional<HostLoad> load = {})
{
    return {.device = "d",
            .kernels = {{.name = "k", .time = {median, median * (1 - margin), median * (1 + margin)}}},
            .launchLatency = 4000,
            .load = load};
}

HostLoad loaded(double processor, double waiting)
{
    return {{processor, processor * 0.99, processor * 1.01}, waiting};
}

std::string verdictOf(Benchmark now, const Benchmark& old)
{
    compareWithStored(now, old);
    return std::string(verdictName(now.kernels.at(0).change.value().verdict));
}

} // namespace

class TestSampling : public QObject
{
    Q_OBJECT

    std::mt19937_64 m_random{11};
    double noise(double deviation) { return std::lognormal_distribution(0.0, deviation)(m_random); }

private slots:
    void compilingIsNoPartOfARunsTime()
    {
        constexpr std::int64_t ms = 1'000'000;
        const std::vector<EventLabel> labels{{.kind = EventKind::Kernel, .path = {0}},
                                             {.kind = EventKind::Kernel, .path = {1}},
                                             {.kind = EventKind::Read}};
        const auto event = [](std::int64_t start, std::uint32_t label, std::uint32_t turn) {
            return Event{0, 0, start * ms, (start + 1) * ms, label, turn};
        };
        // The second kernel compiles at its first turn and again at its third. The gap before its second is ordinary.
        const std::vector events{event(90, 0, 0), event(191, 1, 0), event(193, 1, 1), event(294, 1, 2),
                                 event(400, 2, 0)};
        QCOMPARE(spanOfSteps(events, labels), 205 * ms);
        QCOMPARE(compilingTime(events, labels), 200 * ms);
    }

    void quantilesInterpolate()
    {
        QCOMPARE(quantile({4, 1, 3, 2}, 0.5), 2.5);
        QCOMPARE(quantile({4, 1, 3, 2}, 1), 4.0);
        QCOMPARE(quantile({7}, 0.3), 7.0);
    }

    void theIntervalHoldsTheTrueMedian()
    {
        for (const std::size_t count : {8, 30, 500}) {
            int held = 0;
            for (int round = 0; round < 400; ++round) {
                std::vector<double> samples(count);
                std::ranges::generate(samples, [&] { return 100 * noise(0.3); });
                const Estimate time = estimateMedian(samples);
                held += time.low <= 100 && 100 <= time.high ? 1 : 0;
            }
            QVERIFY2(held >= 372, qPrintable(QString::number(held)));
        }
    }

    void samplesThatWanderWidenIt()
    {
        std::vector<double> samples;
        samples.reserve(5000);
        for (int i = 0; i < 5000; ++i)
            samples.push_back((100 + i / 500.0) * noise(0.01));
        const double inOrder = estimateMedian(samples).margin();
        std::ranges::shuffle(samples, m_random);
        QVERIFY(inOrder > 5 * estimateMedian(samples).margin());
    }

    void stops()
    {
        COMPARE_TEXT(stopping(0.001, [&](double) { return 100 * noise(0.002); }), "tight 0.5");
        VERIFY_CONTAINS(stopping(0.001, [&](double) { return 100 * noise(0.25); }), "settled");
        COMPARE_TEXT(stopping(0.001, [&](double seconds) { return 100 * (1 + seconds) * noise(0.01); }),
                     "time_limit 5.0");
        COMPARE_TEXT(stopping(4, [](double) { return 100; }), "time_limit 12.0");
    }

    void aGpuIsJudgedClosely()
    {
        COMPARE_TEXT(verdictOf(timed(1.008e6), timed(1e6)), "same");
        COMPARE_TEXT(verdictOf(timed(1.03e6), timed(1e6)), "slower");
        COMPARE_TEXT(verdictOf(timed(0.97e6), timed(1e6)), "faster");
        COMPARE_TEXT(verdictOf(timed(1.03e6, 0.05), timed(1e6)), "unclear");
        COMPARE_TEXT(verdictOf(timed(5500), timed(5000)), "unclear"); // near the launch latency
        COMPARE_TEXT(verdictOf(timed(101'000), timed(100'000)), "same");
        COMPARE_TEXT(verdictOf(timed(102'000), timed(100'000)), "slower"); // 3% more work can show as little more
    }

    void aBusyCpuIsJudgedByProcessorTime()
    {
        const Benchmark quiet = timed(1e7, 0.01, loaded(2e7, 0.01));
        COMPARE_TEXT(verdictOf(timed(2e7, 0.01, loaded(2e7, 0.01)), quiet), "slower"); // one core in place of two
        COMPARE_TEXT(verdictOf(timed(2e7, 0.01, loaded(2.1e7, 0.5)), quiet), "same");
        COMPARE_TEXT(verdictOf(timed(2e7, 0.2, loaded(3e7, 0.5)), quiet), "slower");
        COMPARE_TEXT(verdictOf(timed(2e7, 0.2, loaded(3e7, 0.5)), timed(1e7)), "unclear");
        COMPARE_TEXT(verdictOf(timed(2e7, 0.2, loaded(3e7, 0.5)), timed(1e3)), "slower");
    }

    void unlikeRunsGetNoVerdict()
    {
        Benchmark other = timed(1e6);
        other.isCold = true;
        COMPARE_TEXT(verdictOf(timed(2e6), other), "unclear");
        other = timed(1e6);
        other.device.push_back('2');
        COMPARE_TEXT(verdictOf(timed(2e6), other), "unclear");
    }

    void fewerLaunchesCount()
    {
        Benchmark twice = timed(1e6);
        twice.kernels[0].launches = 2;
        COMPARE_TEXT(verdictOf(timed(1.5e6), twice), "faster");
    }

    void turnsCancelDrift()
    {
        std::vector<double> old;
        std::vector<double> same;
        std::vector<double> more;
        for (int i = 0; i < 400; ++i) {
            const double clock = 1e6 * (1 + i / 400.0);
            old.push_back(clock * noise(0.005));
            same.push_back(clock * noise(0.005));
            more.push_back(1.015 * clock * noise(0.005));
        }
        QVERIFY(compareByTurns(same, old, 1, timed(1e6)).verdict == Verdict::Same);
        const Change change = compareByTurns(more, old, 1, timed(1e6));
        QVERIFY(change.verdict == Verdict::Slower && change.low < 1.5 && change.high > 1.5);
    }

    void processorTimeSettlesBusyTurns()
    {
        Measurements measured{.rivals = {{SampleSet{.processor = std::vector(50, 1e7)}}}};
        measured.own = {.processor = std::vector(50, 1.5e7), .commands = 1};
        const auto settled = [&](double percent, double waiting) {
            const Change byClock{Verdict::Unclear, percent, -70, 200};
            const Change change = settleByProcessor(byClock, measured, timed(1e7, 0.3, loaded(1.5e7, waiting)));
            return fmt::format("{} {:.0f}", verdictName(change.verdict), change.percent);
        };
        COMPARE_TEXT(settled(69, 0.5), "slower 50");
        COMPARE_TEXT(settled(-20, 0.5), "unclear -20"); // more work, perhaps on more cores
        COMPARE_TEXT(settled(69, 0.01), "unclear 69");
    }

    void jsonKeepsEverything()
    {
        for (int round = 0; round < 50; ++round) {
            Benchmark benchmark = timed(1e6 * noise(2), 0.1, loaded(noise(2), 0.25));
            benchmark.kernels[0].samples = {noise(1), noise(1)};
            benchmark.kernels[0].bytes = noise(9);
            benchmark.kernels[0].change = {static_cast<Verdict>(round % 4), noise(1), -noise(1), noise(1)};
            benchmark.total = benchmark.kernels[0];
            benchmark.stopReason = static_cast<StopReason>(round % 3);
            benchmark.warnings.emplace_back("a warning");
            QVERIFY(benchmarkFromJson(nlohmann::ordered_json::parse(benchmarkToJson(benchmark).dump())) == benchmark);
        }
    }
};

QTEST_APPLESS_MAIN(TestSampling)
#include "test_sampling.moc"

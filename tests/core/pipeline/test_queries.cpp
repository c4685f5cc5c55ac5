#include "core/devices/run_data.h"
#include "core/pipeline/pipeline.h"
#include "tests/support/cli.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;

namespace {

using Part = DataSource::Part;
using Kind = Reference::Kind;

constexpr std::string_view source = "typedef struct { char id; float2 at; } Point;\n"
                                    "typedef union { int whole[2]; short small; } Either;\n"
                                    "kernel void idle(int unused) {}\n"
                                    "kernel void types(global Point *p, global Either *e) {}\n"
                                    "kernel void add(global int *a, int n) { a[get_global_id(0)] += n; }\n"
                                    "kernel void crash(global int *a) { a[1L << 44] = 1; }\n";
constexpr std::string_view idle = R"({"launch": "idle", "global": [1], "args": [0]})";

} // namespace

/// Queries through a real worker.
class TestQueries : public QObject
{
    Q_OBJECT

    Cli m_files;
    Pipeline m_pipeline;
    Target m_target;
    RunResult m_result;

    RunData run(std::string_view buffers, std::string_view steps = idle, std::string_view checks = "")
    {
        m_files.workspace(source,
                          fmt::format(R"("buffers": {{{}}}, "steps": [{}], "checks": [{}])", buffers, steps, checks));
        const Report report =
            m_pipeline.perform(Goal::Run, openJob(m_files.path("w.kiln")), &m_target, {.isInteractive = true});
        if (!report.result && report.outcome.status != Status::Crashed)
            qFatal("%s", report.outcome.text().c_str());
        m_result = report.result.value_or(RunResult());
        return {m_target.driver, m_result.id};
    }

    static std::string add(std::string_view buffer, int count, int amount)
    {
        return fmt::format(R"({{"launch": "add", "global": [{}], "args": ["{}", {}]}})", count, buffer, amount);
    }

    static double valueAt(const RunData& data, const DataSource& from, std::uint64_t i, Scalar scalar = Scalar::Int)
    {
        return loadScalar(scalar, &data.ask(query::Elements{from, i, 1}).bytes.at(0)).real();
    }

private slots:
    void initTestCase() { m_target = chooseTarget(loadDrivers(), ""); }

    void initialContentsOfParentsAndSubBuffers()
    {
        const RunData data = run(R"(
            "small": {"type": "int", "shape": [3], "parent": "all", "offset": 2048, "init": {"fill": -1}},
            "all": {"type": "int", "shape": [400000], "init": {"expr": "i"}},
            "large": {"type": "short", "shape": [4096], "parent": "all", "offset": 2048, "init": {"fill": 1}},
            "plain": {"type": "int", "shape": [300000], "parent": "all", "offset": 2048})",
                                 add("small", 2, 10));
        for (const auto& [name, changed] : {std::pair("small", 2U), {"all", 2U}, {"large", 4U}, {"plain", 2U}})
            QCOMPARE(data.ask(query::Comparison{name}).mismatches, changed);
        QCOMPARE(valueAt(data, {"all", Part::Reference}, 2051), 65537);
        QCOMPARE(valueAt(data, {"all", Part::Reference}, 2048), -1);
        QCOMPARE(valueAt(data, {"plain", Part::Reference}, 5000), 7048);
        QCOMPARE(valueAt(data, {"all", Part::Difference}, 2049, Scalar::Double), 10);
    }

    void initialContentsGoByName()
    {
        const RunData data = run(R"("a": {"type": "int", "shape": [9], "init": {"fill": 1}},
                                    "b": {"type": "int", "shape": [9], "init": {"fill": 5}},
                                    "c": {"type": "int", "shape": [2]}, "d": {"type": "int", "shape": [3]})",
                                 add("a", 9, 1) + R"(, {"swap": ["a", "b"]}, {"swap": ["c", "d"]})");
        QCOMPARE(valueAt(data, {"a", Part::Difference}, 0, Scalar::Double), 4);
        QCOMPARE(valueAt(data, {"b", Part::Difference}, 0, Scalar::Double), -3);
        QCOMPARE(valueAt(data, {"a", Part::Reference, {Kind::Buffer, 0, "b"}}, 8), 2);
        VERIFY_REFUSED(data.ask(query::Comparison{"c"}), "A swap gave");
        VERIFY_REFUSED(data.ask(query::Comparison{"e"}), "had no buffer");
    }

    void agreesWithChecks()
    {
        const RunData data = run(R"("a": {"type": "int", "shape": [100000], "init": {"expr": "i"}},
                                    "e": {"type": "Either", "shape": [4], "init": {"fill": {"whole": [65539, 9]}}})",
                                 idle,
                                 R"({"buffer": "a", "expect": {"expr": "i > 70000 ? i + 3 : i + 2"}, "atol": 2},
                                    {"buffer": "e", "expect": {"values": [{"small": 3}, {"small": 3}, {"small": 4}, {"small": 3}]}})");
        for (std::uint32_t i = 0; i < 2; ++i) {
            const CheckResult& check = m_result.checks.at(i);
            const auto answer = data.ask(query::Comparison{check.buffer, {Kind::Check, i}});
            QCOMPARE(check.mismatches, i == 0 ? 29'999U : 1U);
            QCOMPARE(answer.mismatches, check.mismatches);
            QCOMPARE(answer.first.value().element, check.firstIndex);
            QCOMPARE(data.ask(query::Find{{check.buffer, Part::Contents, {Kind::Check, i}}}).found, answer.first);
        }
        QCOMPARE(data.ask(query::Summary{{"e", Part::Difference, {Kind::Check, 1}}}).zero, 7U);
        VERIFY_REFUSED(data.ask(query::Comparison{"a", {Kind::Check, 1}}), "no such check");
    }

    void saysWhyDataAreGone()
    {
        const std::string buffer = R"("out": {"type": "int", "shape": [5]})";
        const query::Comparison withPrevious{"out", {Kind::PreviousRun}};
        const RunData first = run(buffer, add("out", 5, 1));
        VERIFY_REFUSED(first.ask(withPrevious), "no previous run");
        const RunData second = run(buffer, add("out", 3, 1));
        QCOMPARE(second.ask(withPrevious).mismatches, 2U);
        VERIFY_REFUSED(first.ask(withPrevious), "no longer on the device");
        run(buffer, R"({"launch": "crash", "global": [1], "args": ["out"]})");
        VERIFY_REFUSED(second.ask(withPrevious), "no longer on the device");
    }

    void everyAnswerTravels()
    {
        const std::string memory = m_target.device.memory.hasSvm ? "svm" : "buffer";
        const RunData data = run(fmt::format(
            R"("a": {{"type": "float", "shape": [600, 1000], "init": {{"expr": "x"}}, "memory": "{}"}})", memory));
        const auto tile = data.ask(query::Tile{{"a"}, 0, 1000, 600, 0, 0, 500, 9, 9, {0}});
        QCOMPARE(tile.values, (std::vector{249.5, 749.5, 249.5, 749.5}));
        QCOMPARE(tile.rows, 2U);
        QCOMPARE(data.ask(query::Envelope{{"a"}, 0, 10, 300'000, 5}).buckets.at(1).max, 999);
        const auto histogram = data.ask(query::Histogram{{"a"}, 0, 1, 10, 2});
        QCOMPARE(histogram.counts, (std::vector<std::uint64_t>{3000, 3000}));
        QCOMPARE(histogram.below, 600U);
        const query::Scatter::Axis axis{{"a"}, 0, 0, 999, 2};
        QCOMPARE(data.ask(query::Scatter{axis, axis}).counts, (std::vector<std::uint32_t>{300'000, 0, 0, 300'000}));
        QCOMPARE(data.ask(query::Find{{"a"}, query::parseCondition("7", {}), {}, true}).found.value().element,
                 599'007U);
        QCOMPARE(data.scan({query::Summary{{"a"}}}, SummaryPath::Device).kernelTime > 0, true);
    }

    void theDeviceAgreesWithTheHost_data()
    {
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("values");
        QTest::addColumn<int>("component");
        QTest::addColumn<bool>("hasDoubles");
        const auto row = [](const char* type, const char* values, int component, bool hasDoubles) {
            QTest::addRow("%s %d %s: %s", type, component, hasDoubles ? "fp64" : "fp32", values)
                << QString(type) << QString(values) << component << hasDoubles;
        };
        const char* wild = "i % 5003 == 0 ? nan : i % 7001 == 1 ? -inf : i % 977 - 400";
        for (const bool hasDoubles : {true, false}) {
            row("float", wild, -1, hasDoubles);
            row("float4", "8000000 + i % 13", -1, hasDoubles);
            row("float", "i == 0 ? 1e9 : sin(i)", -1, hasDoubles);
            row("float", "1e30 * sin(i)", -1, hasDoubles);
            row("float", "nan", -1, hasDoubles);
            row("long2", "i * 99991 - (1 << 62)", -1, hasDoubles);
        }
        row("float3", wild, -1, true);
        row("float16", wild, 9, true);
        row("double4", "1e15 + i % 11", 3, true);
        row("half", wild, -1, false);
        row("uchar3", "i % 251", 1, true);
        row("int", "i * 7001 - 2000000000", -1, false);
    }
    void theDeviceAgreesWithTheHost()
    {
        QFETCH(int, component);
        QFETCH(bool, hasDoubles);
        const std::string values = cell("values");
        const std::size_t lanes = builtinType(cell("type")).value().components.size();
        std::vector<std::string> formulas;
        for (std::size_t lane = 0; lane < lanes; ++lane)
            formulas.push_back(fmt::format("\"({}) + {}\"", values, lane));
        const std::string init = lanes == 1 ? formulas.front() : fmt::format("[{}]", fmt::join(formulas, ", "));
        for (const std::size_t count : {std::size_t{3}, 400'003 / lanes}) {
            const RunData data = run(fmt::format(R"("a": {{"type": "{}", "shape": [{}], "init": {{"expr": {}}}}})",
                                                 cell("type"), count, init));
            const query::Summary asked{{"a"}, component < 0 ? std::nullopt : std::optional<std::uint32_t>(component)};
            const ScanState onHost = data.scan({asked}, SummaryPath::Host);
            const ScanState onDevice =
                data.scan({asked}, hasDoubles ? SummaryPath::Device : SummaryPath::DeviceWithoutDoubles);
            QVERIFY(onHost.kernelTime == 0 && onDevice.kernelTime > 0);
            const auto& wanted = std::get<Statistics>(onHost.answer->form);
            const auto& got = std::get<Statistics>(onDevice.answer->form);
            const auto exact = [](const Statistics& s) {
                return fmt::format("{} {} {} {} {}", s.min.text(), s.max.text(), s.nan, s.infinite, s.zero);
            };
            COMPARE_TEXT(exact(got), exact(wanted));
            QCOMPARE(std::isnan(got.mean), std::isnan(wanted.mean));
            QVERIFY(!(std::abs(got.mean - wanted.mean) > 1e-9 * wanted.deviation + 1e-15 * std::abs(wanted.mean)));
            QVERIFY(!(std::abs(got.deviation - wanted.deviation) > 1e-7 * wanted.deviation));
        }
    }

    void commandLineSummarisesStructsAndImages()
    {
        m_files.workspace(source, fmt::format(R"("steps": [{}], "buffers": {{
            "p": {{"type": "Point", "shape": [2], "init": {{"values": [{{"id": -2, "at": ["nan", 0]}}, {{"id": 2, "at": ["inf", 0]}}]}}}},
            "im": {{"image": {{"order": "RGBA", "channel": "unsigned_int8"}}, "shape": [300, 301], "init": {{"fill": [0, 0, 4, 4]}}}}}})",
                                              idle));
        const CliResult result = m_files.json("run w.kiln --stats p --stats im");
        QCOMPARE(result.summary(), "ok");
        QCOMPARE(result["stats"][0].toObject(), (QJsonObject{{"buffer", "p"},
                                                             {"min", -2},
                                                             {"max", 2},
                                                             {"mean", 0},
                                                             {"std", std::sqrt(2.0)},
                                                             {"nan", 1},
                                                             {"inf", 1},
                                                             {"zero", 2}}));
        VERIFY_CONTAINS(m_files.text("run w.kiln --stats im").out.simplified(), "ZERO im 0 4 2 2 0 0 180,600");
    }
};

QTEST_GUILESS_MAIN(TestQueries)
#include "test_queries.moc"

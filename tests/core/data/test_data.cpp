#include "core/data/compare.h"
#include "core/data/generate.h"
#include "core/data/statistics.h"
#include "tests/support/property.h"
#include "tests/support/verify.h"

#include <cmath>

using namespace kiln;
using namespace kiln::test;

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();

template<typename T>
std::vector<T> generated(const Generator& generator, Scalar scalar, const Shape& shape)
{
    std::vector<T> values(elementCount(shape));
    generate(generator, {"b", vectorType(scalar), shape}, {}, 0, std::as_writable_bytes(std::span(values)));
    return values;
}

Generator formula(std::string_view text, Scalar scalar)
{
    return {Generator::Formula{{{0, scalar, Expression::parse(text, Scope().with({"i", "x", "y", "z"}))}}}, "init"};
}

std::string anyFormula(int depth)
{
    const int kind = depth == 0 ? 0 : draw(0, 7);
    if (kind == 0)
        return pick(std::array{"i",
                               "i",
                               "i",
                               "x",
                               "y",
                               "z",
                               "0",
                               "1",
                               "2",
                               "3",
                               "7",
                               "-5",
                               "0.0",
                               "-0.0",
                               "0.5",
                               "2.0",
                               "0.1",
                               "1e30",
                               "4503599627370000",
                               "9007199254740993",
                               "(i / 2)",
                               "(i - 700)",
                               "nan"});
    const std::string a = anyFormula(depth - 1);
    if (kind == 1)
        return fmt::format("{}({})", pick(std::array{"-", "-", "!", "abs", "floor", "ceil", "sqrt", "log2", "sin"}), a);
    const std::string b = anyFormula(depth - 1);
    if (kind == 2)
        return fmt::format("{}({}, {})", pick(std::array{"min", "max", "ceil_div", "round_up", "pow"}), a, b);
    if (kind == 3)
        return draw(0, 1) == 0 ? fmt::format("floor({} / {})", a, b)
                               : fmt::format("({} ? {} : {})", a, b, anyFormula(depth - 1));
    if (kind == 4)
        return fmt::format("({} {} {})", a, pick(std::array{"<<", ">>", "&", "|", "<", ">=", "==", "!=", "&&", "||"}),
                           b);
    return fmt::format("({} {} {})", a, pick(std::array{"+", "-", "*", "/", "%"}), b);
}

template<typename T>
std::span<const std::byte> bytesOf(const std::vector<T>& values)
{
    return std::as_bytes(std::span(values));
}

} // namespace

class TestData : public QObject
{
    Q_OBJECT

private slots:
    void randomBitsArePhilox()
    {
        // Random123's known answer for philox4x32-10 with counter 0 and key 0.
        const auto values = generated<std::uint64_t>({Generator::Random{0, Int128{1} << 64, 0}}, Scalar::ULong, {2});
        QCOMPARE(values[0], 0x6627e8d5'e169c58dU);
        QCOMPARE(values[1], 0xbc57ac4c'9b00dbd8U);
        QCOMPARE(generated<double>({Generator::Random{0, 1, 0}}, Scalar::Double, {1})[0], (values[0] >> 11) * 0x1p-53);
        QVERIFY(generated<std::uint64_t>({Generator::Random{0, Int128{1} << 64, 1ULL << 32}}, Scalar::ULong, {2})
                != values);
    }

    void randomStaysInItsRange_data()
    {
        columns({"low", "high", "least", "most"});
        row("int", {"-2", "3", "-2", "2"});
        row("uchar", {"0", "256", "0", "255"});
        row("half", {"0.5", "1", "0.5", "0.99951171875"});
        row("float", {"16777216", "16777220", "16777216", "16777218"});
        row("short3", {"-32768", "-32766", "-32768", "-32767"});
    }
    void randomStaysInItsRange()
    {
        const BufferLayout layout{"b", builtinType(QTest::currentDataTag()).value(), {100'000}};
        Bytes bytes(layout.bytes());
        generate({Generator::Random{evaluate(cell("low"), {}), evaluate(cell("high"), {}), 7}}, layout, {}, 0, bytes);
        StatisticsBuilder builder;
        builder.add(layout.type, bytes);
        COMPARE_TEXT(builder.result().min.text(), cell("least"));
        COMPARE_TEXT(builder.result().max.text(), cell("most"));
    }

    void blocksGiveTheBytesAndErrorsOfSingleElements()
    {
        QVERIFY(holds([] {
            for (int turn = 0; turn < 20; ++turn) {
                const auto scalar =
                    draw(0, 2) > 0 ? pick(std::array{Scalar::Float, Scalar::Double}) : static_cast<Scalar>(draw(0, 10));
                const BufferLayout layout{"b", vectorType(scalar), {1ULL << 40, 2, 3, pick(std::array{1U, 7U, 600U})}};
                const std::uint64_t first = pick(std::array{0ULL, 1ULL, 100'000'000ULL, 1ULL << 42});
                const std::string text =
                    turn % 4 > 0 ? anyFormula(draw(1, 3)) : fmt::format("{} + i * {}", anyFormula(0), anyFormula(0));
                Generator generator;
                if (!attempt([&] { generator = formula(text, scalar); }).ok())
                    continue;
                const std::size_t size = layout.type.size;
                Bytes together(1100 * size), alone(together.size());
                const Outcome outcome = attempt([&] { generate(generator, layout, {}, first, together); });
                const Outcome expected = attempt([&] {
                    for (std::size_t i = 0; i < 1100; ++i)
                        generate(generator, layout, {}, first + i, std::span(alone).subspan(i * size, size));
                });
                RC_LOG() << text << '\n';
                RC_ASSERT(outcome.text() == expected.text());
                RC_ASSERT(bool{!outcome.ok() || together == alone});
            }
        }));
    }

    void formulasSeeTheFastestAxisAsX()
    {
        QCOMPARE(generated<int>(formula("100 * z + 10 * y + x", Scalar::Int), Scalar::Int, {2, 2, 3}),
                 (std::vector{0, 1, 2, 10, 11, 12, 100, 101, 102, 110, 111, 112}));
    }

    void theFirstBadElementIsNamed()
    {
        VERIFY_REFUSED(generated<std::uint8_t>(formula("i < 70000 ? 0 : 256", Scalar::UChar), Scalar::UChar, {200'000}),
                       "init: Element 70000: 256 does not fit");
    }

    void chunkingNeverChangesTheBytes()
    {
        QVERIFY(holds([] {
            const Type type = vectorType(static_cast<Scalar>(draw(0, 10)), pick(std::array{1U, 2U, 3U, 16U}));
            const BufferLayout layout{"b", type, {draw(1U, 9U), draw(1U, 9U)}};
            Bytes pattern(type.size * draw(1U, 7U));
            std::ranges::generate(pattern, [next = 0]() mutable { return static_cast<std::byte>(++next); });
            const Generator generator = pick(std::array{Generator{Generator::Pattern{pattern}},
                                                        Generator{Generator::Random{0, 100, draw(0U, 9U)}},
                                                        formula("i + x - y", type.components[0].scalar)});
            Bytes whole(layout.bytes());
            generate(generator, layout, {}, 0, whole);
            Bytes pieces(layout.bytes(), std::byte{0xaa});
            for (std::uint64_t first = 0, count = 0; first < layout.count(); first += count) {
                count = draw<std::uint64_t>(1, layout.count() - first);
                generate(generator, layout, {}, first, std::span(pieces).subspan(first * type.size, count * type.size));
            }
            RC_ASSERT(std::ranges::equal(whole, pieces));
        }));
    }

    void threadsNeverChangeTheBytes()
    {
        const Generator random{Generator::Random{0, 1 << 30, 5}};
        const auto whole = generated<int>(random, Scalar::Int, {100'001});
        int last = -1;
        generate(random, {"b", vectorType(Scalar::Int), {100'001}}, {}, 100'000,
                 std::as_writable_bytes(std::span(&last, 1)));
        QCOMPARE(last, whole.back());
    }

    void compares_data()
    {
        QTest::addColumn<double>("actual");
        QTest::addColumn<double>("expected");
        QTest::addColumn<Tolerance>("tolerance");
        QTest::addColumn<bool>("passes");
        const double tiny = std::numeric_limits<double>::denorm_min();
        QTest::newRow("exact by default") << 1 + 0x1p-52 << 1.0 << Tolerance{} << false;
        QTest::newRow("both zeros") << -0.0 << 0.0 << Tolerance{} << true;
        QTest::newRow("at atol") << 1.5 << 1.0 << Tolerance{0.5} << true;
        QTest::newRow("past atol") << 1.51 << 1.0 << Tolerance{0.5} << false;
        QTest::newRow("rtol is of the expected value") << 1.0 << 2.0 << Tolerance{0, 0.5} << true;
        QTest::newRow("not of the actual") << 2.0 << 1.0 << Tolerance{0, 0.5} << false;
        QTest::newRow("ulps across zero") << -tiny << tiny << Tolerance{0, 0, 2} << true;
        QTest::newRow("past ulp") << -tiny << tiny << Tolerance{0, 0, 1} << false;
        QTest::newRow("any two NaNs") << notANumber << -notANumber << Tolerance{} << true;
        QTest::newRow("NaN and a number") << notANumber << 0.0 << Tolerance{1e300, 1, ~0ULL} << false;
        QTest::newRow("nothing is near infinity") << 1e308 << infinity << Tolerance{0, 1, ~0ULL} << false;
    }
    void compares()
    {
        QFETCH(double, actual);
        QFETCH(double, expected);
        QFETCH(Tolerance, tolerance);
        CheckResult result;
        compare(vectorType(Scalar::Double), bytesOf<double>({actual}), bytesOf<double>({expected}), tolerance, result);
        QTEST(result.passed(), "passes");
    }

    void comparesLongsExactly()
    {
        CheckResult result;
        compare(vectorType(Scalar::ULong), bytesOf<std::uint64_t>({~0ULL}), bytesOf<std::uint64_t>({~1ULL}), {},
                result);
        QCOMPARE(result.mismatches, 1U);
    }

    void countsElementsAcrossChunksAndSkipsPadding()
    {
        const Type type = vectorType(Scalar::Int, 3);
        CheckResult result{"v"};
        compare(type, bytesOf<int>({1, 2, 3, 77}), bytesOf<int>({1, 2, 3, 0}), {}, result);
        compare(type, bytesOf<int>({4, 0, 0, 0, 0, 0, 0, 0}), bytesOf<int>({4, 5, 6, 0, 7, 8, 9, 0}), {}, result);
        COMPARE_TEXT(describe(result),
                     "v: 2 of 3 elements differ; the first is [1], which is (4, 0, 0) and should be (4, 5, 6).");
    }

    void statisticsSetNonFiniteValuesApart()
    {
        StatisticsBuilder builder;
        builder.add(vectorType(Scalar::Double), bytesOf<double>({notANumber, infinity, -infinity}));
        QVERIFY(std::isnan(builder.result().mean));
        builder.add(vectorType(Scalar::Double), bytesOf<double>({1e12 + 2, 1e12 + 4, 1e12 + 4, 1e12 + 4}));
        builder.add(vectorType(Scalar::Double), bytesOf<double>({1e12 + 5, 1e12 + 5, 1e12 + 7, 1e12 + 9}));
        const Statistics figures = builder.result();
        QCOMPARE(figures.nan, 1U);
        QCOMPARE(figures.infinite, 2U);
        QCOMPARE(figures.min.real() - 1e12, 2.0);
        QCOMPARE(figures.max.real() - 1e12, 9.0);
        QCOMPARE(figures.mean - 1e12, 5.0);
        QCOMPARE(figures.deviation, 2.0);
    }

    void statisticsKeepAllOfALong()
    {
        StatisticsBuilder builder;
        builder.add(vectorType(Scalar::ULong), bytesOf<std::uint64_t>({0, ~1ULL}));
        COMPARE_TEXT(builder.result().max.text(), "18446744073709551614");
        QCOMPARE(builder.result().zero, 1U);
    }
};

QTEST_GUILESS_MAIN(TestData)
#include "test_data.moc"

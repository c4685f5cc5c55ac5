#include "core/data/compare.h"
#include "tests/core/data/scan_cases.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;

namespace {

using Part = DataSource::Part;

bool isNear(long double got, long double wanted)
{
    return got == wanted || (std::isnan(got) && std::isnan(wanted))
        || std::abs(got - wanted) <= 1e-11 * (1 + std::abs(wanted)) * std::isfinite(wanted);
}

std::optional<std::uint32_t> someComponents(const Data& data)
{
    return draw(0, 1) == 0 ? std::nullopt : std::optional(draw(0U, data.components() - 1));
}

std::vector<long double> numbersOf(const Data& data, std::optional<std::uint32_t> component)
{
    std::vector<long double> numbers;
    for (std::uint64_t i = 0; i < data.count(); ++i) {
        for (std::uint32_t c = 0; c < data.components(); ++c) {
            if (component.value_or(c) == c)
                numbers.push_back(data.at(i, c));
        }
    }
    return numbers;
}

int binOf(long double value, double low, double high, std::uint32_t bins)
{
    return value == high ? static_cast<int>(bins) - 1 : static_cast<int>((value - low) * bins / (high - low));
}

long double differenceOf(long double a, long double b)
{
    return a == b || (std::isnan(a) && std::isnan(b)) ? 0 : a - b;
}

/// A copy with a few changes, half of the time in doubles.
Data referenceFor(const Data& data)
{
    Data other = data;
    if (draw(0, 1) == 0) {
        other.layout = layoutOf({.part = Part::Difference}, data.layout);
        other.bytes.resize(other.layout.bytes());
        for (std::uint64_t n = 0; n < data.count() * data.components(); ++n) {
            const auto c = static_cast<std::uint32_t>(n % data.components());
            other.set(n / data.components(), c, static_cast<double>(data.at(n / data.components(), c)));
        }
    }
    other.scramble(pick(std::array{3U, 500U, 100'000U}));
    return other;
}

template<typename Test>
std::optional<Position> search(const Data& data, Position from, bool backwards, Test&& test)
{
    const std::uint64_t total = data.count() * data.components();
    for (std::uint64_t step = 0; step < total; ++step) {
        const std::uint64_t n =
            (from.element * data.components() + from.component + (backwards ? total - step : step)) % total;
        const Position at{n / data.components(), static_cast<std::uint32_t>(n % data.components())};
        if (test(at))
            return at;
    }
    return std::nullopt;
}

Data dataOf(Scalar scalar, const std::vector<Number>& numbers)
{
    Data data{{"a", vectorType(scalar), {numbers.size()}}, Bytes(numbers.size() * scalarSize(scalar))};
    for (std::size_t i = 0; i < numbers.size(); ++i)
        data.set(i, 0, numbers[i]);
    return data;
}

std::int64_t indexFound(const Data& data, std::string_view condition)
{
    const auto found = Memory(data).ask(query::Find{{"a"}, query::parseCondition(condition, {{{"N", 7}}})}).found;
    return found ? static_cast<std::int64_t>(found->element) : -1;
}

} // namespace

class TestScans : public QObject
{
    Q_OBJECT

private slots:
    void elementsUnderAnotherType()
    {
        QVERIFY(holds([] {
            const Data data = anyData();
            const DataSource source{.buffer = "a", .as = anyType()};
            const BufferLayout layout = layoutOf(source, data.layout);
            RC_ASSERT(layout.count() == data.bytes.size() / source.as->size);
            const auto first = draw<std::uint64_t>(0, layout.count());
            const auto count = draw<std::uint64_t>(0, layout.count() + 2);
            const auto rest = std::span(data.bytes).first(layout.bytes()).subspan(first * source.as->size);
            RC_ASSERT(std::ranges::equal(Memory(data).ask(query::Elements{source, first, count}).bytes,
                                         rest.first(std::min(rest.size(), count * source.as->size))));
        }));
    }

    void summary()
    {
        QVERIFY(holds([] {
            const Data data = anyData();
            const auto component = someComponents(data);
            const Statistics got = Memory(data).ask(query::Summary{{"a"}, component});
            std::vector<long double> numbers = numbersOf(data, component);
            RC_ASSERT(got.nan == std::erase_if(numbers, [](long double v) { return std::isnan(v); }));
            RC_ASSERT(got.infinite == std::erase_if(numbers, [](long double v) { return std::isinf(v); }));
            RC_ASSERT(got.zero == static_cast<std::uint64_t>(std::ranges::count(numbers, 0)));
            const long double mean = std::accumulate(numbers.begin(), numbers.end(), 0.0L) / numbers.size();
            long double squares = 0;
            for (const long double number : numbers)
                squares += (number - mean) * (number - mean);
            RC_ASSERT(isNear(got.mean, mean) && isNear(got.deviation, std::sqrt(squares / numbers.size())));
            RC_ASSERT(isNear(exactly(got.min), numbers.empty() ? mean : std::ranges::min(numbers)));
            RC_ASSERT(isNear(exactly(got.max), numbers.empty() ? mean : std::ranges::max(numbers)));
        }));
    }

    void aLargeMeanCostsTheDeviationNoDigits()
    {
        for (const auto& [scalar, base] : {std::pair(Scalar::Float, Int128{1} << 23),
                                           {Scalar::Double, Int128{1} << 52},
                                           {Scalar::Long, -(Int128{1} << 62)},
                                           {Scalar::ULong, (Int128{1} << 64) - 9}}) {
            std::vector<Number> numbers;
            for (int i = 0; i < 70'000; ++i)
                numbers.emplace_back(base + i / 10'000);
            const Data data = dataOf(scalar, numbers);
            QCOMPARE(Memory(data).ask(query::Summary{{"a"}}).deviation, 2.0);
        }
    }

    void tile()
    {
        QVERIFY(holds([] {
            const Data data = anyData();
            const std::uint64_t width = data.layout.shape[1];
            const auto skipped = draw<std::uint64_t>(0, std::min<std::uint64_t>(data.layout.shape[0] - 1, 2));
            const std::uint64_t height = data.layout.shape[0] - skipped;
            const query::Tile tile{{"a"},
                                   skipped * width,
                                   width,
                                   height,
                                   draw<std::uint64_t>(0, width) * draw(0, 1),
                                   draw<std::uint64_t>(0, height) / 2,
                                   pick(std::array{1U, 2U, draw(3U, 70U), 5000U}),
                                   draw(1U, 300U),
                                   draw(1U, 20U),
                                   {draw(0U, data.components() - 1), 0},
                                   draw(0, 1) == 1};
            const auto got = Memory(data).ask(tile);
            const auto fitting = [&](std::uint64_t left, std::uint64_t most) {
                return std::min((left + tile.step - 1) / tile.step, most);
            };
            RC_ASSERT(got.columns == fitting(width - tile.x, tile.columns)
                      && got.rows == fitting(height - tile.y, tile.rows));
            RC_ASSERT(got.values.size() == std::size_t{2} * got.columns * got.rows);
            bool agrees = true;
            for (std::size_t n = 0; n < got.values.size(); ++n) {
                const std::uint64_t left = tile.x + n / 2 % got.columns * tile.step;
                const std::uint64_t top = tile.y + n / 2 / got.columns * tile.step;
                long double sum = 0, count = 0, farthest = 0;
                bool hasNan = false;
                for (std::uint64_t y = top; y < std::min(top + tile.step, height); ++y) {
                    for (std::uint64_t x = left; x < std::min(left + tile.step, width); ++x, ++count) {
                        const long double value = data.at(tile.first + y * width + x, tile.components[n % 2]);
                        hasNan = hasNan || std::isnan(value);
                        farthest = std::fmax(farthest, std::abs(value));
                        sum += value;
                    }
                }
                const double value = got.values[n];
                agrees &= hasNan                                ? std::isnan(value)
                        : tile.extremes || std::isinf(farthest) ? std::abs(value) == farthest
                                                                : isNear(value, sum / count);
            }
            RC_ASSERT(agrees);
        }));
    }

    void hugeNumbersStayFinite()
    {
        const Data data = dataOf(Scalar::Double, {1.5e308, 1.7e308, -1.7e308, 1.0});
        const auto means = Memory(data).ask(query::Tile{{"a"}, 0, 4, 1, 0, 0, 2, 2, 1, {0}}).values;
        QCOMPARE(means, (std::vector{1.5e308 / 2 + 1.7e308 / 2, -0.85e308}));
        QCOMPARE(Memory(data).ask(query::Tile{{"a"}, 0, 4, 1, 2, 0, 2, 1, 1, {0}, true}).values.at(0), -1.7e308);
        QCOMPARE(Memory(data).ask(query::Histogram{{"a"}, {}, -1.7e308, 1.7e308, 3}).counts,
                 (std::vector<std::uint64_t>{1, 1, 2}));
    }

    void envelope()
    {
        QVERIFY(holds([] {
            const Data data = anyData();
            const query::Envelope asked{{"a"},
                                        draw(0U, data.components() - 1),
                                        draw<std::uint64_t>(0, data.count()) / draw(1, 9),
                                        pick(std::array{1U, draw(2U, 50U), draw(900U, 90'000U)}),
                                        draw(1U, 500U)};
            std::vector<query::Envelope::Bucket> wanted;
            for (std::uint64_t i = asked.first; i < std::min(data.count(), asked.first + asked.step * asked.buckets);
                 ++i) {
                if ((i - asked.first) % asked.step == 0)
                    wanted.push_back({std::nan(""), std::nan("")});
                const auto value = static_cast<double>(data.at(i, asked.component));
                auto& [min, max, nan, infinite] = wanted.back();
                if (std::isfinite(value))
                    std::tie(min, max) = std::pair(std::fmin(min, value), std::fmax(max, value));
                else
                    ++(std::isnan(value) ? nan : infinite);
            }
            const auto isSame = [](const auto& a, const auto& b) {
                return isNear(a.min, b.min) && isNear(a.max, b.max) && a.nan == b.nan && a.infinite == b.infinite;
            };
            RC_ASSERT(std::ranges::equal(Memory(data).ask(asked).buckets, wanted, isSame));
        }));
    }

    void histogram()
    {
        QVERIFY(holds([] {
            const Data data = anyData();
            const double low = draw(-40, 20);
            const query::Histogram asked{{"a"}, someComponents(data), low, low + draw(0, 90), draw(1U, 60U)};
            query::Histogram::Answer wanted{std::vector<std::uint64_t>(asked.bins)};
            for (const long double value : numbersOf(data, asked.component)) {
                if (std::isfinite(value))
                    ++(value < low          ? wanted.below
                       : value > asked.high ? wanted.above
                                            : wanted.counts[binOf(value, low, asked.high, asked.bins)]);
            }
            const auto got = Memory(data).ask(asked);
            RC_ASSERT(got.counts == wanted.counts && got.below == wanted.below && got.above == wanted.above);
        }));
    }

    void scatter()
    {
        QVERIFY(holds([] {
            const Data a = anyData();
            const Data b = anyData();
            const query::Scatter::Axis x{{"a"}, draw(0U, a.components() - 1), -5, 1.0 * draw(0, 70), draw(1U, 30U)};
            const query::Scatter::Axis y{{"b"}, draw(0U, b.components() - 1), 1.0 * draw(-30, 10), 15, draw(1U, 30U)};
            std::vector<std::uint32_t> wanted(std::size_t{x.cells} * y.cells);
            for (std::uint64_t i = 0; i < std::min(a.count(), b.count()); ++i) {
                const long double u = a.at(i, x.component), v = b.at(i, y.component);
                if (u >= x.low && u <= x.high && v >= y.low && v <= y.high)
                    ++wanted[binOf(v, y.low, y.high, y.cells) * x.cells + binOf(u, x.low, x.high, x.cells)];
            }
            RC_ASSERT(Memory(a, &b).ask(query::Scatter{x, y}).counts == wanted);
        }));
    }

    void find()
    {
        QVERIFY(holds([] {
            const Data data = anyData();
            const Data other = referenceFor(data);
            const Position from{draw<std::uint64_t>(0, data.count() - 1), draw(0U, data.components() - 1)};
            const bool backwards = draw(0, 1) == 1;
            const auto agrees = [&](const std::string& text, auto test) {
                const auto condition = text.empty() ? std::nullopt : std::optional(query::parseCondition(text, {}));
                return Memory(data, &other).ask(query::Find{{"a"}, condition, from, backwards}).found
                    == search(data, from, backwards,
                              [&](Position at) { return test(data.at(at.element, at.component), at); });
            };
            const int limit = draw(-30, 100);
            RC_ASSERT(agrees("nan", [](long double v, Position) { return std::isnan(v); }));
            RC_ASSERT(agrees("inf", [](long double v, Position) { return std::isinf(v); }));
            RC_ASSERT(agrees(fmt::format("> {}", limit), [&](long double v, Position) { return v > limit; }));
            RC_ASSERT(agrees(std::to_string(limit), [&](long double v, Position) { return v == limit; }));
            RC_ASSERT(agrees("v < 9 && x == 1 && y > 0", [&](long double v, Position at) {
                return v < 9 && at.element % data.layout.shape[1] == 1 && at.element >= data.layout.shape[1];
            }));
            RC_ASSERT(agrees(fmt::format("i == {}", from.element),
                             [&](long double, Position at) { return at.element == from.element; }));
            RC_ASSERT(agrees("", [&](long double v, Position at) {
                return differenceOf(v, other.at(at.element, at.component)) != 0;
            }));
        }));
    }

    void findsWhatTheTableShows()
    {
        const Data longs = dataOf(Scalar::ULong, {~2ULL, ~1ULL, ~0ULL, 7});
        QCOMPARE(indexFound(longs, "18446744073709551614"), 1);
        QCOMPARE(indexFound(longs, "> 18446744073709551614"), 2);
        QCOMPARE(indexFound(longs, " = N "), 3);
        const double infinity = std::numeric_limits<double>::infinity();
        for (const Scalar scalar : {Scalar::Half, Scalar::Float, Scalar::Double}) {
            const Data data = dataOf(scalar, {0.0, 0.1, infinity, -infinity});
            QCOMPARE(indexFound(data, "0.1"), 1);
            QCOMPARE(indexFound(data, "> 0.1"), 2);
            QCOMPARE(indexFound(data, "-INF"), 3);
            QCOMPARE(indexFound(data, "nan"), -1);
        }
        VERIFY_REFUSED(indexFound(longs, "5 / (v - 7) > 1"), "Element 3: Division by zero");
        VERIFY_REFUSED(indexFound(longs, " "), "Type what to find");
        VERIFY_REFUSED(indexFound(longs, "w > 1"), "There is no param");
    }

    void comparisonAndDifference()
    {
        QVERIFY(holds([] {
            const Data data = anyData();
            const Data other = referenceFor(data);
            const Tolerance tolerance{draw(0, 1) * 10.0, draw(0, 1) * 0.5};
            const Memory memory(data, &other, tolerance);
            const DataSource source{"a", Part::Difference};
            const Data difference{layoutOf(source, data.layout),
                                  memory.ask(query::Elements{source, 0, data.count()}).bytes};
            query::Comparison::Answer wanted;
            bool agrees = true;
            for (std::uint64_t i = 0; i < data.count(); ++i) {
                bool differs = false, isWild = false;
                for (std::uint32_t c = 0; c < data.components(); ++c) {
                    const long double a = data.at(i, c), b = other.at(i, c);
                    const auto error = static_cast<double>(std::abs(differenceOf(a, b)));
                    agrees &= isNear(difference.at(i, c), differenceOf(a, b));
                    const bool isFinite = std::isfinite(a) && std::isfinite(b);
                    if (isFinite && error > wanted.absolute.error)
                        wanted.absolute = {error, {i, c}};
                    if (const double relative = error / std::abs(static_cast<double>(b));
                        isFinite && relative > wanted.relative.error)
                        wanted.relative = {relative, {i, c}};
                    if (error == 0 || (isFinite && error <= tolerance.absolute + tolerance.relative * std::abs(b)))
                        continue;
                    differs = true;
                    isWild = isWild || !isFinite;
                    wanted.first = wanted.first.value_or(Position{i, c});
                }
                wanted.mismatches += differs ? 1 : 0;
                wanted.notFinite += isWild ? 1 : 0;
            }
            const auto got = memory.ask(query::Comparison{"a"});
            RC_ASSERT(agrees && got.mismatches == wanted.mismatches && got.notFinite == wanted.notFinite
                      && got.first == wanted.first);
            RC_ASSERT(got.absolute.error == wanted.absolute.error && got.absolute.at == wanted.absolute.at);
            RC_ASSERT(got.relative.error == wanted.relative.error && got.relative.at == wanted.relative.at);
            if (other.layout.type == data.layout.type) {
                CheckResult check;
                compare(data.layout.type, data.bytes, other.bytes, tolerance, check);
                RC_ASSERT(check.mismatches == got.mismatches
                          && check.firstIndex == got.first.value_or(Position{}).element);
            }
        }));
    }

    void comparesOtherTypesExactly()
    {
        const Data longs = dataOf(Scalar::Long, {(1LL << 62) + 1, 5, 300});
        const Data doubles = dataOf(Scalar::Double, {0x1p62, 5.0, 297.0});
        const auto answer = Memory(longs, &doubles).ask(query::Comparison{"a"});
        QCOMPARE(answer.mismatches, 2U);
        QCOMPARE(answer.ulp.error, 3.0);
        const Data chars = dataOf(Scalar::UChar, {0, 0, 0});
        QCOMPARE(Memory(chars, &doubles).ask(query::Elements{{"a", Part::Reference}, 0, 3}).bytes,
                 dataOf(Scalar::UChar, {255, 5, 255}).bytes);
        const Data one = dataOf(Scalar::Float, {1.0});
        const Data near = dataOf(Scalar::Float, {1 + 0x1p-21});
        QCOMPARE(Memory(one, &near).ask(query::Comparison{"a"}).ulp.error, 4.0);
        VERIFY_REFUSED(Memory(one, &longs).ask(query::Comparison{"a"}), "Choose a buffer with as many elements");
    }

    void refusesAbsurdQueries()
    {
        const Data data{{"a", vectorType(Scalar::Float), {1 << 20, 1 << 20}}};
        const Memory memory(data);
        const std::uint64_t side = 1 << 20;
        VERIFY_REFUSED(memory.ask(query::Elements{{"a"}, 0, ~0ULL}), "too much to read at once");
        VERIFY_REFUSED(memory.ask(query::Summary{{"a"}, 1}), "no component 1");
        VERIFY_REFUSED(memory.ask(query::Tile{{"a"}, 0, side, side, 0, 0, 1, ~0U, ~0U, {0}}), "values in a tile");
        VERIFY_REFUSED(memory.ask(query::Tile{{"a"}, 1, side, side, 0, 0, 1, 1, 1, {0}}), "does not fit");
        VERIFY_REFUSED(memory.ask(query::Tile{{"a"}, 0, side, side, 0, 0, 0, 1, 1, {0}}), "elements in a step");
        VERIFY_REFUSED(memory.ask(query::Envelope{{"a"}, 0, 0, 1, ~0U}), "buckets");
        VERIFY_REFUSED(memory.ask(query::Histogram{{"a"}, {}, 0, 1, ~0U}), "bins");
        VERIFY_REFUSED(memory.ask(query::Histogram{{"a"}, {}, 1, 0, 4}), "not a range");
        VERIFY_REFUSED(memory.ask(query::Scatter{{{"a"}, 0, 0, 1, 9999}, {{"a"}, 0, 0, 1, 9999}}), "cells");
    }
};

QTEST_GUILESS_MAIN(TestScans)
#include "test_scans.moc"

#include "tests/support/property.h"
#include "tests/support/verify.h"
#include "widgets/buffers/positions.h"
#include "widgets/buffers/table/table_shape.h"
#include "widgets/buffers/view_settings.h"
#include "widgets/timeline/timeline_layout.h"

using namespace kiln;
using namespace kiln::test;

/// The layouts of the buffer table and the timeline.
class TestViews : public QObject
{
    Q_OBJECT

private slots:
    void everyElementHasOneCell()
    {
        QVERIFY(holds([] {
            Shape shape(draw<std::size_t>(1, 3));
            for (std::uint64_t& axis : shape)
                axis = draw<std::uint64_t>(0, 9);
            const BufferLayout layout{"b", vectorType(Scalar::Float, pick(std::array{1, 2, 3, 16})), shape};
            const TableShape table(layout);
            std::uint64_t numbers = 0;
            for (std::uint64_t row = 0; row < table.rows(); ++row) {
                for (int column = 0; column < table.columns(); ++column) {
                    const auto [element, component] = table.cellAt(row, column);
                    if (!component)
                        continue;
                    RC_ASSERT(element == numbers++ / layout.type.components.size());
                    RC_ASSERT(component->offset > 0U || table.placeOf(element) == std::pair(row, column));
                }
            }
            RC_ASSERT(numbers == layout.count() * layout.type.components.size());
        }));
    }

    void titlesNameThePosition()
    {
        const TableShape volume({"b", vectorType(Scalar::Int, 2), {4, 5, 6}});
        COMPARE_TEXT(volume.rowTitle(13), "2, 3");
        COMPARE_TEXT(volume.columnTitle(7), "3.y");
        const TableShape line({"b", vectorType(Scalar::Int), {100}});
        COMPARE_TEXT(line.rowTitle(3), "24");
        COMPARE_TEXT(line.columnTitle(7), "+7");
    }

    void positionsSurviveBytesAndSteps()
    {
        QVERIFY(holds([] {
            const Type type =
                vectorType(pick(std::array{Scalar::UChar, Scalar::Half, Scalar::Long}), pick(std::array{1, 3, 8}));
            const BufferLayout layout{"b", type, {draw<std::uint64_t>(1, 9), draw<std::uint64_t>(1, 1U << 31)}};
            const Position position{draw<std::uint64_t>(0, layout.count() - 1),
                                    draw<std::uint32_t>(0, type.components.size() - 1)};
            RC_ASSERT(positionOfByte(layout, byteOffsetOf(layout, position)) == position);
            RC_ASSERT(neighbourOf(layout, neighbourOf(layout, position, true), false) == position);
            const std::string index = formatIndex(layout.shape, position.element);
            RC_ASSERT(parseIndex(index.substr(1, index.size() - 2), layout.shape, {}) == position.element);
        }));
    }

    void theFirstViewSuitsTheData()
    {
        const Type number = vectorType(Scalar::Float);
        const Type record = aggregateType(Type::Kind::Struct, "Record", 4, {{"a", 0, number}});
        QCOMPARE(fittingView({"b", number, {256}}), ViewKind::Table);
        QCOMPARE(fittingView({"b", number, {257}}), ViewKind::Plot);
        QCOMPARE(fittingView({"b", number, {1, 5000}}), ViewKind::Plot);
        QCOMPARE(fittingView({"b", number, {5000, 3}}), ViewKind::Table);
        QCOMPARE(fittingView({"b", number, {3, 48, 64}}), ViewKind::Image);
        QCOMPARE(fittingView({"b", number, {48, 64, 3}}), ViewKind::Image);
        QCOMPARE(fittingView({"b", record, {48, 64}}), ViewKind::Table);
        QCOMPARE(fittingView({"b", number, {2, 2}, ImageLayout{{"R", "float"}}}), ViewKind::Image);
    }

    void barsCoverEachVisibleEventOnce()
    {
        QVERIFY(holds([] {
            RunResult run{.labels = {{EventKind::Kernel}}};
            std::int64_t now = 0;
            for (int i = draw(1, 300); i > 0; --i) {
                const std::int64_t start = now + draw(0, pick(std::array{1, 50, 5000}));
                now = start + draw(0, pick(std::array{1, 50, 5000}));
                run.events.push_back({start, start, start, now, 0});
            }
            const auto start = static_cast<double>(draw<std::int64_t>(0, now));
            const TimeWindow window{start, start + static_cast<double>(draw<std::int64_t>(1, now + 1)), 200};
            const auto bars = TimelineLane(run, EventKind::Kernel).bars(window);
            RC_ASSERT(bars.size() <= 200U);
            for (std::size_t i = 0; i < run.events.size(); ++i) {
                const auto covers = [&](const TimelineBar& bar) { return i >= bar.first && i < bar.first + bar.count; };
                const bool isVisible = window.xOf(run.events[i].ended) >= 0 && window.xOf(run.events[i].started) <= 200;
                const auto count = std::ranges::count_if(bars, covers);
                RC_ASSERT(count == 1 || (count == 0 && !isVisible));
            }
        }));
    }

    void ticksAreRoundAndDistinct()
    {
        QCOMPARE(tickStep({0, 1e6, 1000}, 120), 200'000.0);
        COMPARE_TEXT(tickLabel(400'000, 200'000, 1e6), "0.4 ms");
        COMPARE_TEXT(tickLabel(2'000'000'050, 50, 2e9), "2.00000005 s");
    }
};

QTEST_MAIN(TestViews)
#include "test_views.moc"

#include "tests/support/property.h"
#include "tests/support/verify.h"
#include "widgets/buffers/table/table_shape.h"
#include "widgets/buffers/view/positions.h"
#include "widgets/buffers/view/view_settings.h"

using namespace kiln;
using namespace kiln::test;

/// The layout of the buffer table.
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
};

QTEST_MAIN(TestViews)
#include "test_views.moc"

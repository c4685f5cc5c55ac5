#include "tests/support/property.h"
#include "tests/support/verify.h"
#include "tests/widgets/workbench.h"
#include "widgets/buffers/table_shape.h"
#include "widgets/timeline/timeline_layout.h"

#include <QAbstractItemModelTester>
#include <QScrollBar>
#include <QTabBar>
#include <QTableView>

using namespace kiln;
using namespace kiln::test;

/// The buffer table and the timeline's layout.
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

    void theTableReachesAnyRowOfALongBuffer()
    {
        Workbench kiln;
        kiln.write("k.cl", "kernel void k(global uchar *out) { size_t i = get_global_id(0); out[i] = i % 251; }");
        kiln.open(kiln.write("w.kiln", R"({"format": 1, "programs": {"p": {"sources": ["k.cl"]}},
            "buffers": {"small": {"type": "half2", "shape": [3], "init": {"fill": [0.1, "nan"]}},
                        "long": {"type": "uchar", "shape": [100000000, 1]}},
            "steps": [{"launch": "k", "global": [100000000], "args": ["long"]}]})"));
        QCOMPARE(kiln.run(), "ok");
        auto* table = kiln.find<QTableView>("Buffer contents");
        const auto current = [&] {
            const int row = table->currentIndex().row();
            return table->model()->headerData(row, Qt::Vertical).toString() + ": " + kiln.cell(row, 0);
        };
        kiln.fill("Go to index", "77000000\n");
        QCOMPARE(current(), "77000000: 228");
        for (int i = 0; i < 1500; ++i) // across several moves of the model's window
            kiln.press(Qt::Key_PageDown);
        const auto row = current().section(':', 0, 0).toULongLong();
        QVERIFY(row > 77'004'096 && row < 77'100'000);
        QCOMPARE(current(), QString("%1: %2").arg(row).arg(row % 251));
        kiln.press(Qt::CTRL | Qt::Key_End);
        QCOMPARE(current(), "99999999: 93");
        kiln.fill("Go to index", "100000000\n");
        VERIFY_CONTAINS(kiln.labels(), "past the end");

        auto* tabs = kiln.find<QTabBar>("Buffers");
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(0).center());
        const QAbstractItemModelTester tester(table->model());
        QCOMPARE(kiln.cell(2, 0) + " " + kiln.cell(2, 1), "0.1 nan");
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(tabs->currentIndex(), 0); // the user's choice outlasts a run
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

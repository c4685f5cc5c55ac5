#include "core/model/text.h"
#include "tests/support/random_run.h"
#include "tests/support/verify.h"
#include "tests/widgets/workbench.h"
#include "widgets/timeline/timeline_panel.h"
#include "widgets/timeline/tracks_view.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QJsonArray>
#include <QJsonDocument>
#include <QLineEdit>
#include <QSignalSpy>
#include <QToolTip>
#include <QTreeWidget>

#include <numeric>

using namespace kiln;
using namespace kiln::test;

namespace {

/// A window after a run on two queues.
class Pipelined : public Workbench
{
public:
    Pipelined()
    {
        write("k.cl", "kernel void add(global int *out, int n) { out[get_global_id(0)] += n; }\n\n"
                      "kernel void twice(global int *out) { out[get_global_id(0)] *= 2; }\n");
        open(write("k.kiln", R"({"format": 1, "programs": {"main": {"sources": ["k.cl"]}},
            "buffers": {"<b>x": {"type": "int", "shape": [4096]}}, "queues": {"side": {"out_of_order": false}},
            "steps": [{"repeat": 3, "as": "k", "steps": [{"launch": "add", "global": ["(k + 1) * 1024"],
                    "args": ["<b>x", "10 + k"], "bytes": "(k + 1) * 8192", "id": "added"}]},
                {"launch": "twice", "global": [4096], "args": ["<b>x"], "queue": "side", "after": ["added"], "id": "done"},
                {"read": "<b>x", "after": ["done"]}]})"));
        rerun();
        view = find<TracksView>("Tracks");
        press(Qt::CTRL | Qt::SHIFT | Qt::Key_F11);
        QCoreApplication::processEvents();
    }

    void rerun()
    {
        QCOMPARE(run(), "ok");
        QVERIFY(await([&] { return state.isReady(); }));
        QCoreApplication::processEvents();
    }

    Pick pickOf(std::uint32_t label, std::uint32_t turn) const
    {
        const std::vector<Event>& events = session->runs.lastRun()->result.events;
        const auto isIt = [&](const Event& event) { return event.label == label && event.turn == turn; };
        return state.index()->pickOf(static_cast<std::uint32_t>(std::ranges::find_if(events, isIt) - events.begin()));
    }

    /// Brings an event to the middle of the view, and returns that.
    QPoint approach(const Pick& pick)
    {
        const Event& event = state.index()->eventOf(pick);
        state.setView(TimeSpan::between(event.started, event.ended).part(-0.5, 1.5));
        return view->tracks().boxOf(pick).center();
    }

    void exportTo(const QKeySequence& keys, const std::string& name)
    {
        press(keys);
        auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
        QVERIFY(dialog);
        auto* field = dialog->findChild<QLineEdit*>("fileNameEdit");
        field->setText(QString::fromStdString(name));
        QTest::keyClick(field, Qt::Key_Return);
        QVERIFY(await([&] { return labels().contains(QString::fromStdString(name)); }));
        activate();
    }

    TimelineState& state = find<TimelinePanel>("Timeline")->state();
    TracksView* view = nullptr;
};

std::shared_ptr<FinishedRun> finished(RunResult result)
{
    return std::make_shared<FinishedRun>(FinishedRun{std::move(result)});
}

} // namespace

class TestTimeline : public QObject
{
    Q_OBJECT

private slots:
    void saysWhenTheHostTimedTheRun()
    {
        const QByteArray vendors = qgetenv("OCL_ICD_VENDORS");
        const auto restore = qScopeGuard([&] {
            qputenv("OCL_ICD_VENDORS", vendors);
            qunsetenv("OPENCL_LAYERS");
        });
        qputenv("OCL_ICD_VENDORS", "pocl.icd");
        qputenv("OPENCL_LAYERS", FAULTY_LAYER);
        qputenv("KILN_TEST_CLOCK", "instant");
        Workbench kiln;
        kiln.open(kiln.write("k.cl", "kernel void k(global int *out) { out[get_global_id(0)] = 1; }"));
        kiln.press(Qt::Key_F5);
        QVERIFY(kiln.await([&] { return kiln.labels().contains("Timed on the host"); }));
        kiln.press(Qt::ALT | Qt::Key_4);
        QVERIFY(kiln.await([&] { return kiln.labels().contains("Host clock"); }));
    }

    void barsCoverEachVisibleEventOnce()
    {
        QVERIFY(holds([] {
            const TimelineIndex index(finished(drawRun(400)));
            const auto start = static_cast<double>(draw(0, pick(std::array{1, 5000})));
            const TimeWindow window{{start, start + draw(1, pick(std::array{10, 20'000}))}, 90};
            std::size_t events = 0;
            for (const TimelineIndex::Row& row : index.rows()) {
                const Strip& strip = row.strip;
                events += strip.size();
                const std::vector<Bar> bars = strip.bars(window);
                RC_ASSERT(bars.size() <= 36U);
                std::vector<int> covers(strip.size());
                for (const Bar& bar : bars) {
                    std::int64_t busy = 0;
                    for (std::size_t i = bar.first; i < bar.first + bar.count; ++i) {
                        ++covers[i];
                        busy += strip[i].duration();
                    }
                    RC_ASSERT(busy == std::reduce(bar.busy.begin(), bar.busy.end()));
                }
                for (std::size_t i = 0; i < strip.size(); ++i) {
                    const bool isVisible = TimeSpan::between(strip[i].started, strip[i].ended).overlaps(window);
                    RC_ASSERT(covers[i] == 1 || (covers[i] == 0 && !isVisible));
                    if (i > 0) // RC_ASSERT evaluates both sides of ||
                        RC_ASSERT(strip[i - 1].ended <= strip[i].started);
                    RC_ASSERT(strip.rankOf(strip.positionAt(i)) == i);
                }
            }
            RC_ASSERT(events == index.run().result.events.size());
        }));
    }

    void linksGoBothWays()
    {
        QVERIFY(holds([] {
            const TimelineIndex index(finished(drawRun(15)));
            std::vector<Pick> picks;
            for (std::uint32_t i = 0; i < index.run().result.events.size(); ++i)
                picks.push_back(index.pickOf(i));
            for (const Pick& first : picks) {
                for (const Pick& second : picks)
                    RC_ASSERT(contains(index.linksOf(first).waiting, second)
                              == contains(index.linksOf(second).awaited, first));
            }
        }));
    }

    void ticksAreRoundAndDistinct()
    {
        QCOMPARE(tickStep({{0, 1e6}, 1000}, 120), 200'000.0);
        COMPARE_TEXT(tickLabel(400'000, 200'000, 1e6), "0.4 ms");
        COMPARE_TEXT(tickLabel(2'000'000'050, 50, 2e9), "2.00000005 s");
    }

    void aClickShowsTheStepItsSourceAndItsWaits()
    {
        Pipelined kiln;
        const QSignalSpy steps(&kiln.window->context().navigation, &Navigation::stepRequested);
        const Pick twice = kiln.pickOf(1, 0);
        QTest::mouseClick(kiln.view, Qt::LeftButton, {}, kiln.approach(twice));
        QVERIFY(kiln.state.selection() == twice);
        QCOMPARE(steps.size(), 1);
        QCOMPARE(kiln.window->context().navigation.currentLaunch(), 1U);
        int line = 0, column = 0;
        kiln.editor()->getCursorPosition(&line, &column);
        QCOMPARE(line, 2);
        QVERIFY(kiln.view->hasFocus());
        QVERIFY(kiln.await([&] { return !kiln.state.links().awaited.empty(); }));
        QVERIFY(kiln.state.links().awaited == std::vector{kiln.pickOf(0, 2)});
        QCOMPARE(kiln.state.links().waiting.size(), 1U);
    }

    void hoveringGivesSizesArgumentsAndRates()
    {
        Pipelined kiln;
        const QPoint point = kiln.approach(kiln.pickOf(0, 1));
        QTest::mouseMove(kiln.window->windowHandle(), kiln.view->mapTo(kiln.window.get(), point));
        QHelpEvent help(QEvent::ToolTip, point, kiln.view->mapToGlobal(point));
        QCoreApplication::sendEvent(kiln.view, &help);
        QVERIFY(kiln.await([] { return !QToolTip::text().isEmpty(); }, 10'000));
        for (const char* part : {"add: ", "16 KiB at ", "GB/s", "global 2048", "out = &lt;b&gt;x (16 KiB)", "n = 11",
                                 "steps[0].steps[0], k = 1", "Queued for "})
            VERIFY_CONTAINS(QToolTip::text(), part);
        QToolTip::hideText();
    }

    void theKeyboardMovesSelectsAndMeasures()
    {
        Pipelined kiln;
        kiln.press(Qt::ALT | Qt::Key_4);
        QVERIFY(kiln.view->hasFocus());
        const TimeSpan first = kiln.state.view();
        QVERIFY(first.start <= kiln.state.index()->steps().start && first.end >= kiln.state.index()->steps().end);
        kiln.press(Qt::Key_Plus);
        QCOMPARE(kiln.state.view().length(), first.length() / 2);
        for (int i = 0; i < 50; ++i)
            kiln.press(Qt::Key_Plus);
        QCOMPARE(qRound(kiln.state.view().length()), 10);
        kiln.press(Qt::Key_End);
        QVERIFY(kiln.state.view().start <= 0);
        kiln.press(Qt::Key_Home);
        QVERIFY(kiln.state.view() == first);

        kiln.state.select(kiln.pickOf(0, 0));
        kiln.press(Qt::Key_M);
        kiln.press(Qt::SHIFT | Qt::Key_Right);
        QVERIFY(kiln.state.selection() == kiln.pickOf(0, 1));
        kiln.press(Qt::Key_M);
        const TimelineIndex& index = *kiln.state.index();
        const TimeSpan both =
            TimeSpan::between(index.eventOf(kiln.pickOf(0, 0)).started, index.eventOf(kiln.pickOf(0, 1)).ended);
        QVERIFY(kiln.state.range() == both);
        kiln.press(Qt::Key_Z);
        QVERIFY(kiln.state.view().length() < 1.5 * both.length());
        kiln.press(Qt::SHIFT | Qt::Key_Down);
        QVERIFY(kiln.state.selection() == kiln.pickOf(1, 0));
        kiln.press(Qt::Key_Escape);
        QVERIFY(!kiln.state.selection() && !kiln.state.range());
    }

    void theMouseZoomsInPlaceAndMeasuresFromEdgeToEdge()
    {
        Pipelined kiln;
        const Pick pick = kiln.pickOf(1, 0);
        const QPoint point = kiln.approach(pick) + QPoint(70, 0);
        const QRect box = kiln.view->tracks().boxOf(pick);
        QTest::mousePress(kiln.view, Qt::LeftButton, Qt::ShiftModifier, {box.left() + 2, point.y()});
        QTest::mouseRelease(kiln.view, Qt::LeftButton, Qt::ShiftModifier, {box.right() - 2, point.y()});
        const Event& event = kiln.state.index()->eventOf(pick);
        QVERIFY(kiln.state.range() == TimeSpan::between(event.started, event.ended));

        const double time = kiln.view->tracks().timeAt(point.x()), length = kiln.state.view().length();
        QWheelEvent wheel(point, kiln.view->mapToGlobal(point), {}, {0, 240}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(kiln.view, &wheel);
        QVERIFY(kiln.state.view().length() < 0.6 * length);
        QVERIFY(std::abs(kiln.view->tracks().timeAt(point.x()) - time) < 0.01);
    }

    void aRerunKeepsTheZoomAmongTheSteps()
    {
        TimelineState state;
        const auto show = [&](std::int64_t built, std::int64_t time) {
            state.setRun(finished({.labels = {{EventKind::Kernel, "k", "a", 0, 0, {0}}},
                                   .events = {{built, built, built + 10, built + time, 0}}}));
            QTRY_VERIFY(state.isReady());
        };
        show(1'000'000, 5000);
        QVERIFY(state.view().length() < 6000);
        state.setView({1'003'000, 1'004'000});
        show(20'000, 5000);
        QVERIFY((state.view() == TimeSpan{23'000, 24'000}));
        show(20'000, 100); // the view would show nothing
        QVERIFY(state.view().start <= 20'000 && state.view().end >= 20'100);
    }

    void theFilterAndTheSummaryWorkTogether()
    {
        Pipelined kiln;
        kiln.press(Qt::ALT | Qt::Key_U);
        auto* table = kiln.find<QTreeWidget>("Summary");
        const auto names = [&] {
            QStringList all;
            for (int row = 0; row < table->topLevelItemCount(); ++row)
                all << table->topLevelItem(row)->text(0) + " " + table->topLevelItem(row)->text(1);
            return all.join("; ");
        };
        const QPoint header(10, table->header()->height() / 2);
        QTest::mouseClick(table->header()->viewport(), Qt::LeftButton, {}, header);
        VERIFY_CONTAINS(names(), "add 3; read <b>x 1; twice 1; ");
        QTest::mouseClick(table->header()->viewport(), Qt::LeftButton, {}, header);
        QVERIFY2(names().startsWith("twice 1; read <b>x 1; add 3; "), qPrintable(names()));
        VERIFY_CONTAINS(kiln.find<QWidget>("Split")->accessibleDescription(), "\ntransfer ");

        kiln.press(Qt::ALT | Qt::Key_Slash);
        kiln.type("nothing");
        QVERIFY(kiln.await([&] { return kiln.labels().contains("No kernel or transfer matches"); }));
        kiln.fill("Timeline filter", "TWI, add");
        QVERIFY(kiln.await([&] { return kiln.state.isReady(); }));
        QCOMPARE(names(), "twice 1; add 3");
        QCOMPARE(kiln.state.filtered()->count, 4U);
        kiln.clickRow("Summary", "twice", true);
        QVERIFY(kiln.view->isVisible() && kiln.state.selection() == kiln.pickOf(1, 0));
    }

    void itExportsThreeKindsOfFile()
    {
        Pipelined kiln;
        kiln.exportTo(Qt::CTRL | Qt::ALT | Qt::Key_E, "out.json");
        const auto trace = QJsonDocument::fromJson(QByteArray::fromStdString(kiln.read("out.json")));
        QVERIFY(trace["traceEvents"].toArray().size() > 10);
        kiln.exportTo(Qt::CTRL | Qt::ALT | Qt::Key_C, "out.csv");
        VERIFY_CONTAINS(kiln.read("out.csv"), "\nkernel,twice,side,steps[1],");
        kiln.exportTo(Qt::CTRL | Qt::ALT | Qt::Key_P, "out.png");
        QCOMPARE(QImage(kiln.path("out.png").c_str()).width(), 2 * kiln.view->width());
        kiln.exportTo(Qt::CTRL | Qt::ALT | Qt::Key_E, "out.txt");
        VERIFY_CONTAINS(kiln.labels(), "out.txt was not saved.");
    }

    void anotherDocumentEmptiesIt()
    {
        Pipelined kiln;
        kiln.openExample("saxpy");
        VERIFY_CONTAINS(kiln.labels(), "what the host and each queue did");
        kiln.rerun();
        QVERIFY(kiln.view->isVisible());
    }
};

QTEST_MAIN(TestTimeline)
#include "test_timeline.moc"

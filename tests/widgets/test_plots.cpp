#include "tests/support/verify.h"
#include "tests/widgets/chart_bench.h"
#include "widgets/buffers/charts/histogram_view.h"
#include "widgets/buffers/charts/plot_view.h"
#include "widgets/common/chart.h"
#include "widgets/common/color_map.h"

#include <QMenu>

using namespace kiln;
using namespace kiln::test;

namespace {

const char* const kernels = R"(
kernel void spoil(global float *wave, global float2 *points) {
    wave[1234567] = 50;
    wave[3000000] = NAN;
    wave[3500000] = INFINITY;
    points[777] = (float2)(10, 10);
})";

const char* const workspace = R"({"format": 1, "programs": {"p": {"sources": ["k.cl"]}},
    "buffers": {
        "wave": {"type": "float", "shape": [4000000], "init": {"random": [0, 1], "seed": 1}},
        "points": {"type": "float2", "shape": [1000000], "init": {"random": [0, 1], "seed": 2}},
        "dice": {"type": "int", "shape": [600], "init": {"expr": "i % 6 + 1"}},
        "same": {"type": "float", "shape": [100], "init": {"fill": 2.5}},
        "nans": {"type": "float", "shape": [100], "init": {"fill": "nan"}},
        "vast": {"type": "double", "shape": [3], "init": {"values": [-1.7e308, 0, 1.7e308]}}},
    "steps": [{"launch": "spoil", "global": [1], "args": ["wave", "points"]}]})";

template<typename View>
QRect areaOf(const ChartBench<View>& bench)
{
    return static_cast<Chart*>(bench.canvas())->area().toRect();
}

template<typename View>
QRect upperHalfOf(const ChartBench<View>& bench)
{
    return areaOf(bench).adjusted(0, 0, 0, -areaOf(bench).height() / 2);
}

} // namespace

/// The plot and the histogram.
class TestPlots : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase()
    {
        m_kiln = std::make_unique<Workbench>();
        m_kiln->write("k.cl", kernels);
        m_kiln->open(m_kiln->write("w.kiln", workspace));
        QCOMPARE(m_kiln->run(), "ok");
    }

    void cleanupTestCase() { m_kiln.reset(); }

    void oneSpikeInMillionsShowsInASmallPaneAndAClickFindsIt()
    {
        ChartBench<PlotView> plot(*m_kiln, {"wave"}, {370, 130});
        QCOMPARE(plot.view.size(), QSize(370, 130));
        QCOMPARE(plot.legend(), "1 NaN, 1 infinite");
        const QRect spike = plot.boxOf(seriesColor(0), upperHalfOf(plot));
        QVERIFY(spike.width() <= 2 && spike.height() > areaOf(plot).height() / 3);
        plot.click(spike.topLeft());
        QCOMPARE(plot.picked, Position{1234567});
        QCOMPARE(plot.readOut(), "[1234567] = 50");
        plot.click(plot.boxOf(nanColor).center());
        QCOMPARE(plot.readOut(), "[3000000] = nan");
        plot.click(plot.boxOf(infinityColor).center());
        QCOMPARE(plot.readOut(), "[3500000] = inf");
    }

    void zoomReachesSingleElementsAndSurvivesARun()
    {
        ChartBench<PlotView> plot(*m_kiln, {"wave"});
        VERIFY_CONTAINS(plot.hover(areaOf(plot).center()), "…");
        plot.view.goTo({1234567});
        plot.press(Qt::Key_Plus, 18);
        const QPoint peak = plot.boxOf(seriesColor(0), upperHalfOf(plot).adjusted(0, 0, 0, -100)).center();
        QCOMPARE(plot.hover(peak), "[1234567] = 50");
        const QImage before = plot.picture();
        m_kiln->activate();
        QCOMPARE(m_kiln->run(), "ok");
        plot.show({"wave"});
        QCOMPARE(plot.picture(), before);

        plot.press(Qt::Key_Right, 1, Qt::ShiftModifier);
        QCOMPARE(plot.picked, Position{1234568});
        plot.drag(peak, peak + QPoint(200, 0));
        QCOMPARE(plot.hover(peak + QPoint(200, 0)), "[1234567] = 50");
    }

    void lanesAreLinesThatCanBeChosen()
    {
        ChartBench<PlotView> plot(*m_kiln, {"points"});
        QCOMPARE(plot.legend(), "x, y");
        plot.push("Lines");
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Down);
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Return);
        plot.settle();
        QCOMPARE(plot.legend(), "y");
    }

    void anOutlierShowsInAScatterPlot()
    {
        ChartBench<PlotView> plot(*m_kiln, {"points"});
        plot.choose("Horizontal axis", "by x");
        QCOMPARE(plot.control<QComboBox>("Vertical axis")->currentText(), "y");
        const QRect outlier = plot.boxOf(seriesColor(0), upperHalfOf(plot));
        QVERIFY(outlier.width() >= 3 && outlier.width() <= 6 && outlier.left() > areaOf(plot).width() * 0.9);
        VERIFY_CONTAINS(plot.hover(outlier.center()), ": 1 point");

        plot.show({"same"});
        plot.choose("Horizontal axis", "by dice");
        QCOMPARE(plot.legend(), "1 point, 17 points");
    }

    void integersAreCountedInWholeBins()
    {
        ChartBench<HistogramView> histogram(*m_kiln, {"dice"}, {370, 130});
        QCOMPARE(histogram.view.size(), QSize(370, 130));
        const QPoint left = areaOf(histogram).bottomLeft() + QPoint(20, -5);
        QCOMPARE(histogram.hover(left), "1: 100 numbers");
        histogram.fill("Bins", "4");
        QCOMPARE(histogram.hover(left + QPoint(80, 0)), "1 to 2: 200 numbers");
        histogram.press(Qt::Key_Right, 3, Qt::ShiftModifier);
        QCOMPARE(histogram.readOut(), "5 to 6: 200 numbers");
    }

    void aCountOfOneShowsAndZoomCountsAgain()
    {
        ChartBench<HistogramView> histogram(*m_kiln, {"wave"});
        QCOMPARE(histogram.legend(), "1 NaN, 1 infinite");
        const QRect right = areaOf(histogram).adjusted(300, 0, 0, 0);
        const QRect low = histogram.boxOf(seriesColor(0), right);
        QVERIFY(!low.isEmpty());
        VERIFY_CONTAINS(histogram.hover(low.center()), "to 50: 1 number");
        histogram.push("Logarithmic counts");
        QVERIFY(histogram.boxOf(seriesColor(0), right).height() > low.height() + 5);

        histogram.wheel(areaOf(histogram).bottomLeft(), 11);
        QCOMPARE(histogram.hover({0, 0}), "1 above");
        histogram.fill("Bin range", "0 to 2");
        histogram.fill("Bins", "2");
        QCOMPARE(histogram.hover(areaOf(histogram).center() - QPoint(50, 0)), "0 to 1: 3,999,997 numbers");
    }

    void oddDataLookSensible()
    {
        ChartBench<HistogramView> histogram(*m_kiln, {"same"});
        QCOMPARE(histogram.readOut(), "Every number is 2.5");
        QVERIFY(histogram.boxOf(seriesColor(0)).contains(areaOf(histogram).center()));
        histogram.show({"nans"});
        QCOMPARE(histogram.readOut() + ": " + histogram.legend(), "No number is finite: 100 NaN");
        QVERIFY(histogram.boxOf(seriesColor(0)).isEmpty());
        histogram.show({"vast"});
        QVERIFY(histogram.boxOf(seriesColor(0)).width() > areaOf(histogram).width() * 0.9);

        ChartBench<PlotView> plot(*m_kiln, {"nans"});
        QCOMPARE(plot.readOut(), "No number here is finite");
        plot.show({"vast"});
        QVERIFY(plot.boxOf(seriesColor(0)).height() > areaOf(plot).height() * 0.9);
    }

private:
    std::unique_ptr<Workbench> m_kiln;
};

QTEST_MAIN(TestPlots)
#include "test_plots.moc"

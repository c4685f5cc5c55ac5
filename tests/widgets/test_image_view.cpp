#include "tests/support/verify.h"
#include "tests/widgets/chart_bench.h"
#include "widgets/buffers/charts/image_view.h"
#include "widgets/common/style/theme.h"

using namespace kiln;
using namespace kiln::test;

namespace {

using Bench = ChartBench<ImageView>;

const char* const kernels = R"(
kernel void field(global float *out) {
    int x = get_global_id(0), y = get_global_id(1);
    out[y * 2048 + x] = x == 1500 && y == 301 ? NAN : x == 77 && y == 1900 ? -INFINITY : x + y * 0.5f;
}
kernel void spoil(global float *off, global float *flat) {
    off[1234567] += 0.25f;
    flat[1000002] = NAN;
})";

const char* const workspace = R"({"format": 1, "programs": {"p": {"sources": ["k.cl"]}},
    "buffers": {
        "out": {"type": "float", "shape": [2048, 2048]},
        "off": {"type": "float", "shape": [1500, 1500], "init": {"fill": 3}},
        "flat": {"type": "float", "shape": [1000003], "init": {"range": [0, 1]}},
        "clear": {"type": "uchar4", "shape": [4, 4], "init": {"fill": [200, 100, 50, 0]}},
        "bgra": {"image": {"order": "BGRA", "channel": "unorm_int8"}, "shape": [4, 4], "init": {"fill": [10, 20, 30, 255]}},
        "rgb": {"type": "float", "shape": [4, 5, 3], "init": {"values": [1, 0, 0], "cycle": true}},
        "volume": {"type": "int", "shape": [5, 6, 7], "init": {"range": [0, 1]}},
        "huge": {"type": "ulong", "shape": [1, 1], "init": {"fill": "0xFFFFFFFFFFFFFFFF"}}},
    "steps": [{"launch": "field", "global": [2048, 2048], "local": [16, 8], "args": ["out"]},
              {"launch": "spoil", "global": [1], "args": ["off", "flat"]}]})";

QRgb middleOf(const Bench& bench)
{
    return bench.picture().pixel(bench.canvas()->rect().center() - QPoint(35, 35));
}

} // namespace

class TestImageView : public QObject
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

    void oneNanInMillionsShowsInASmallPaneAndAClickFindsIt()
    {
        Bench image(*m_kiln, {"out"}, {370, 130});
        QCOMPARE(image.view.size(), QSize(370, 130));
        QCOMPARE(image.legend(), "1 NaN, −∞");
        QCOMPARE(image.boxOf(nanColor).size(), QSize(5, 5));
        QCOMPARE(image.boxOf(negativeInfinityColor).size(), QSize(5, 5));
        image.click(image.boxOf(nanColor).center());
        QCOMPARE(image.picked, Position{301 * 2048 + 1500});
        QCOMPARE(image.readOut(), "x 1500, y 301 · [617948] = nan");
    }

    void theWheelFollowsASpotDownToItsPixel()
    {
        Bench image(*m_kiln, {"out"});
        const QPoint at = image.boxOf(nanColor).center();
        for (int i = 0; i < 6; ++i)
            image.wheel(at, 3);
        QVERIFY(image.boxOf(nanColor).width() > 50);
        VERIFY_CONTAINS(image.hover(at), "= nan");
    }

    void zoomShowsValuesAndSurvivesARun()
    {
        Bench image(*m_kiln, {"out"});
        image.view.goTo({10 * 2048 + 100});
        image.press(Qt::Key_Plus, 12);
        QCOMPARE(image.readOut(), "x 100, y 10 · [20580] = 105");
        // On so dark a pixel the text is white.
        const QRect middle(image.canvas()->rect().center() - QPoint(80, 20), QSize(100, 40));
        QVERIFY(!image.boxOf(Qt::white, middle).isEmpty());
        const QImage before = image.picture();

        m_kiln->activate();
        QCOMPARE(m_kiln->run(), "ok");
        image.view.setData({{"out"}, m_kiln->session->runs.lastRun()->result.buffers.front().layout});
        QCOMPARE(image.picture(), before); // the old picture stands in
        image.settle();
        QCOMPARE(image.picture(), before);

        image.press(Qt::Key_Down, 1, Qt::ShiftModifier);
        QCOMPARE(image.readOut(), "x 100, y 11 · [22628] = 105.5");
        const QString left = image.hover({50, 50});
        image.drag({50, 50}, {450, 50});
        QCOMPARE(image.hover({450, 50}), left);
        image.press(Qt::Key_Home);
        QVERIFY(!image.boxOf(nanColor).isEmpty());
    }

    void oneWrongElementStandsOutInADifference()
    {
        Bench image(*m_kiln, {"off", DataSource::Part::Difference});
        QCOMPARE(image.control<QComboBox>("Colour map")->currentText(), "Diverging");
        QCOMPARE(middleOf(image), colors().line.rgb());
        const QRect spot = image.boxOf(colorTable(ColorMap::Diverging).back(), {0, 0, 600, 400});
        QCOMPARE(spot.size(), QSize(5, 5));
        image.click(spot.center());
        QCOMPARE(image.readOut(), "x 67, y 823 · [1234567] differs by 0.25");
    }

    void coloursComeFromLanesChannelsOrTheLastAxis()
    {
        Bench image(*m_kiln, {"clear"});
        QCOMPARE(middleOf(image), qRgb(200, 100, 50));
        VERIFY_CONTAINS(image.readOut(), "Alpha is ignored");
        image.show({"bgra"});
        QCOMPARE(middleOf(image), qRgb(30, 20, 10));
        image.show({"rgb"});
        QCOMPARE(middleOf(image), qRgb(255, 0, 0));
        image.choose("Channel", "[1]");
        QCOMPARE(image.readOut(), "Every number is 0");
    }

    void aTypedRangeSetsTheScale()
    {
        Bench image(*m_kiln, {"off"});
        image.choose("Colour map", "Grey");
        image.fill("Colour range", "-5 to 3");
        QCOMPARE(middleOf(image), qRgb(255, 255, 255));
        image.fill("Colour range", "3, -5");
        VERIFY_CONTAINS(image.readOut(), "from a lower number");
        image.fill("Colour range", "wide");
        VERIFY_CONTAINS(image.readOut(), "two finite numbers");
        image.fill("Colour range", "");
        QCOMPARE(middleOf(image), qRgb(0, 0, 0));
    }

    void aFlatBufferTakesAnyWidth()
    {
        Bench image(*m_kiln, {"flat"});
        for (const int width : {1000, 777, 1, 1000003}) { // the first two leave a short last row
            image.fill("Row width", QString::number(width));
            image.click(image.boxOf(nanColor).center());
            QCOMPARE(image.readOut(),
                     QString("x %1, y %2 · [1000002] = nan").arg(1000002 % width).arg(1000002 / width));
        }
    }

    void slicesAndExactValues()
    {
        Bench image(*m_kiln, {"volume"});
        image.view.goTo({3 * 42 + 2 * 7 + 1});
        image.settle();
        QCOMPARE(image.readOut(), "x 1, y 2, z 3 · [141] = 141");
        image.fill("Slice", "4");
        VERIFY_CONTAINS(image.hover(image.canvas()->rect().center()), ", z 4 · ");
        image.show({"huge"});
        QCOMPARE(image.hover(image.canvas()->rect().center()), "x 0, y 0 · [0] = 18446744073709551615");
    }

    void theGridIsOfTheLaunchThatWroteTheBuffer()
    {
        Bench image(*m_kiln, {"out"});
        image.push("Work-group grid");
        QCOMPARE(image.readOut(), "Zoom in for the 16 × 8 groups of field");
        image.press(Qt::Key_Plus, 4);
        QCOMPARE(image.readOut(), "16 × 8 groups of field");
        const QImage with = image.picture();
        image.push("Work-group grid");
        const QImage without = image.picture();
        std::vector<int> edges;
        const int y = with.height() / 2 + 8;
        for (int x = 10; x < 600; ++x) {
            if (qGray(with.pixel(x, y)) > qGray(without.pixel(x, y)) + 30)
                edges.push_back(x);
        }
        QVERIFY(edges.size() > 5 && edges.size() < 20);
        for (const int x : edges) {
            const int column = image.hover({x, y}).section(' ', 1, 1).chopped(1).toInt();
            QVERIFY(column % 16 == 0 || column % 16 == 15);
        }

        Bench other(*m_kiln, {"off"});
        other.push("Work-group grid");
        VERIFY_CONTAINS(other.readOut(), "the driver chose the local size of spoil");
    }

private:
    std::unique_ptr<Workbench> m_kiln;
};

QTEST_MAIN(TestImageView)
#include "test_image_view.moc"

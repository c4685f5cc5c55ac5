#include "tests/support/property.h"
#include "widgets/buffers/charts/bins.h"
#include "widgets/buffers/charts/image_plane.h"
#include "widgets/buffers/charts/picture.h"
#include "widgets/buffers/charts/viewport.h"
#include "widgets/common/chart.h"

#include <QTest>

using namespace kiln;
using namespace kiln::test;

namespace {

ViewedData dataOf(Type type, Shape shape, std::optional<ImageLayout> image = {})
{
    return {{"b"}, {"b", std::move(type), std::move(shape), std::move(image)}};
}

QString channelNames(const ViewedData& data)
{
    QStringList names;
    for (const ImageChannel& channel : channelsOf(data))
        names << channel.name;
    return names.join(' ');
}

} // namespace

/// The arithmetic behind the image, the plot and the histogram.
class TestChartLayouts : public QObject
{
    Q_OBJECT

private slots:
    void aTileCoversTheScreenWithinItsBudget()
    {
        QVERIFY(holds([] {
            const auto side = [] { return draw<std::uint64_t>(1, pick(std::array{3ULL, 5000ULL, 1ULL << 32})); };
            const std::uint64_t width = side(), height = side(), most = draw<std::uint64_t>(100, 1 << 20);
            Viewport viewport;
            viewport.setPlane({static_cast<double>(width), static_cast<double>(height)});
            viewport.setScreen(QRect(4, 4, draw(1, 2000), draw(1, 1000)));
            for (int i = draw(0, 6); i > 0; --i) {
                viewport.zoom(std::pow(2, draw(-3, 12)), QPoint(draw(0, 2000), draw(0, 1000)));
                viewport.pan(QPoint(draw(-3000, 3000), draw(-3000, 3000)));
            }
            const double ratio = pick(std::array{1.0, 1.25, 2.0});
            query::Tile tile;
            viewport.cover(tile, ratio, most);
            const QRectF shown = viewport.visible();
            RC_ASSERT(tile.x < width && tile.y < height);
            RC_ASSERT(static_cast<double>(tile.x) <= shown.left() && static_cast<double>(tile.y) <= shown.top());
            RC_ASSERT(static_cast<double>(tile.x + tile.columns * tile.step) >= shown.right() - 1e-3);
            RC_ASSERT(static_cast<double>(tile.y + tile.rows * tile.step) >= shown.bottom() - 1e-3);
            RC_ASSERT(std::uint64_t{tile.columns} * tile.rows <= most);
            RC_ASSERT(static_cast<double>(tile.step) * viewport.scale() * ratio >= 1 - 1e-9);
        }));
    }

    void everyElementHasItsPixel()
    {
        QVERIFY(holds([] {
            Shape shape(draw<std::size_t>(1, 4));
            for (std::uint64_t& axis : shape)
                axis = draw<std::uint64_t>(1, 6);
            ViewedData data = dataOf(vectorType(Scalar::Float, pick(std::array{1, 2, 3, 4})), shape);
            data.source.part = pick(std::array{DataSource::Part::Contents, DataSource::Part::Difference});
            const ImagePlane plane = planeOf(data, pick(channelsOf(data)), draw<std::uint64_t>(0, 9));
            const auto element = draw<std::uint64_t>(0, data.layout.count() - 1);
            const Pixel pixel = plane.pixelOf({element});
            RC_ASSERT(plane.has(pixel) && pixel.z < plane.slices);
            RC_ASSERT(plane.positionOf(pixel, static_cast<std::uint32_t>(element % plane.folded)).element == element);
            RC_ASSERT(plane.count * plane.type.size == data.layout.bytes());
        }));
    }

    void channelsFollowTheType()
    {
        QCOMPARE(channelNames(dataOf(vectorType(Scalar::Float, 4), {4, 4})), "RGB RGBA x y z w");
        QCOMPARE(channelNames(dataOf(vectorType(Scalar::UChar), {8, 8, 4})), "RGBA RGB [0] [1] [2] [3] Slices");
        QCOMPARE(channelNames(dataOf(vectorType(Scalar::Float), {8, 3})), "b");
        const ImageFormat format{"ARGB", "unorm_int8"};
        QCOMPARE(channelsOf(dataOf(pixelType(format), {4, 4}, ImageLayout{format})).front().components,
                 (std::vector<std::uint32_t>{1, 2, 3, 0}));
    }

    void aSmallErrorDoesNotPassForNone()
    {
        const Shading shading{{-1e9, 1e9}, colorTable(ColorMap::Diverging, true), false, false, 1, true};
        const Picture picture = shade({.components = {0}}, {3, 1, {0, 1e-30, 1e9}}, shading);
        QVERIFY(qGreen(picture.image.pixel(0, 0)) - qGreen(picture.image.pixel(1, 0)) > 50);
        QCOMPARE(picture.cellMarks.size(), 2U);
    }

    void integersGetWholeBins()
    {
        QVERIFY(holds([] {
            const int low = draw(-1000, 1000), high = low + draw(0, pick(std::array{3, 300, 1'000'000}));
            const auto most = draw<std::uint32_t>(0, 100);
            const Bins bins = chooseBins({static_cast<double>(low), static_cast<double>(high)}, most, true);
            const double width = (bins.range.high - bins.range.low) / bins.count;
            RC_ASSERT(bins.range.low == low - 0.5 && bins.range.high > high && bins.range.high - width < high);
            RC_ASSERT(width == std::round(width) && (most == 0 || bins.count <= most));
        }));
        QCOMPARE(chooseBins({0, 255}, 0, true).textOf(255), "255");
        QCOMPARE(chooseBins({0, 255}, 64, true).textOf(1), "4 to 7");
        QCOMPARE(chooseBins({0, 1}, 4, false).textOf(1), "0.25 to 0.5");
    }

    void anyRangeCanBeDrawn()
    {
        constexpr double most = std::numeric_limits<double>::max();
        for (const Interval range : {Interval{0, 0}, {most, most}, {-most, most}, {0, 5e-324}, {1, 1 + 3e-16}}) {
            const Interval drawn = range.divisible().padded(0.1);
            QVERIFY(drawn.isDivisible() && drawn.low <= range.low && drawn.high >= range.high);
            QVERIFY(std::isfinite(drawn.fractionOf(range.high)));
        }
        QCOMPARE(scaleLabel(1000.002, 0.001), "1000.002");
        QCOMPARE(scaleLabel(20000, 10000), "20000");
        QCOMPARE(scaleLabel(3e-20, 0.1), "0");
    }
};

QTEST_MAIN(TestChartLayouts)
#include "test_chart_layouts.moc"

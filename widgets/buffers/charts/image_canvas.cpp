#include "widgets/buffers/charts/image_canvas.h"

#include "widgets/common/chart.h"
#include "widgets/common/style/theme.h"

#include <QPainter>

namespace kiln {
namespace {

constexpr int margin = 4, barWidth = 10;
constexpr double spotSize = 7;
constexpr double mostTexts = 800; // more are slow to draw

QBrush chequers()
{
    QImage tile(12, 12, QImage::Format_RGB32);
    tile.fill(colors().base);
    QPainter painter(&tile);
    painter.fillRect(0, 0, 6, 6, colors().border);
    painter.fillRect(6, 6, 6, 6, colors().border);
    painter.end();
    return tile;
}

QRectF grown(const QRectF& rect, double leastSide)
{
    const QSizeF size = rect.size().expandedTo({leastSide, leastSide});
    return {rect.center() - QPointF(size.width(), size.height()) / 2, size};
}

/// The outline is dark beside light, so that it shows on any colour.
void outline(QPainter& painter, const QRect& rect, const QColor& color)
{
    painter.setPen(QPen(colors().base, 1));
    painter.drawRect(QRectF(rect).adjusted(-0.5, -0.5, 0.5, 0.5));
    painter.setPen(QPen(color, 1));
    painter.drawRect(QRectF(rect).adjusted(-1.5, -1.5, 1.5, 1.5));
}

/// The exact text if it fits, else a rounded one that says so, else none.
QString fittedText(const QString& exact, const QFontMetricsF& metrics, double width)
{
    QString text = exact;
    for (int digits = 4; metrics.horizontalAdvance(text) > width; --digits) {
        if (digits < 2)
            return {};
        text = "≈" + QString::number(exact.toDouble(), 'g', digits);
    }
    return text;
}

} // namespace

ImageCanvas::ImageCanvas()
{
    setAccessibleName(tr("Picture"));
    setAttribute(Qt::WA_OpaquePaintEvent);
}

QFont ImageCanvas::smallFont() const
{
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.9);
    return small;
}

bool ImageCanvas::hasRoomFor(std::size_t lines) const
{
    const double line = QFontMetricsF(smallFont()).height();
    const QSizeF shown = m_viewport.visible().size();
    return m_viewport.scale() >= line * static_cast<double>(std::max<std::size_t>(lines, 2))
        && shown.width() * shown.height() * static_cast<double>(lines) <= mostTexts;
}

std::map<double, QString> ImageCanvas::barLabels() const
{
    std::map<double, QString> labels;
    if (!m_scene.shading || m_scene.shading->isColor)
        return labels;
    const Interval& range = m_scene.shading->range;
    const int parts = height() >= 14 * fontMetrics().height() ? 4 : height() >= 4 * fontMetrics().height() ? 2 : 1;
    for (int i = 0; i <= parts; ++i) {
        const double place = static_cast<double>(i) / parts;
        const double precision = range.halfLength() / 100;
        const bool isAboutZero = i > 0 && i < parts && std::abs(range.at(place)) < precision / 2;
        labels[place] = scaleLabel(isAboutZero ? 0 : range.at(place), precision);
    }
    return labels;
}

void ImageCanvas::redraw()
{
    // Labels seldom need more than the least width, so a new range seldom moves the picture.
    const QFontMetrics metrics(smallFont());
    int bar = 0;
    for (const auto& [place, label] : barLabels())
        bar = std::max(bar, std::max(metrics.horizontalAdvance(label), metrics.horizontalAdvance("-0.000")));
    m_viewport.setScreen(
        rect().adjusted(margin, margin, -margin - (bar > 0 ? bar + barWidth + 3 * margin : 0), -margin));
    update();
}

void ImageCanvas::resizeEvent(QResizeEvent*)
{
    redraw();
}

QRectF ImageCanvas::onScreen(const QRectF& planeRect) const
{
    // A plane that is far longer than it is wide would be thinner than a pixel.
    QRectF rect = m_viewport.toScreen(planeRect);
    const QRectF plane = m_viewport.toScreen(m_viewport.plane()), thick = grown(plane, spotSize);
    if (plane.width() < spotSize) {
        const double stretch = thick.width() / plane.width();
        rect = {thick.x() + (rect.x() - plane.x()) * stretch, rect.y(), rect.width() * stretch, rect.height()};
    }
    if (plane.height() < spotSize) {
        const double stretch = thick.height() / plane.height();
        rect = {rect.x(), thick.y() + (rect.y() - plane.y()) * stretch, rect.width(), rect.height() * stretch};
    }
    return rect;
}

std::vector<std::pair<QPointF, QRgb>> ImageCanvas::cellMarks() const
{
    std::vector<std::pair<QPointF, QRgb>> all;
    const QRectF plane = m_viewport.plane(), screen = m_viewport.screen().adjusted(-1, -1, 1, 1);
    for (const Picture* picture : {&m_scene.whole, &m_scene.part}) {
        if (picture->step * m_viewport.scale() >= spotSize)
            continue;
        for (const Picture::CellMark& cellMark : picture->cellMarks) {
            const QPointF centre = picture->centreOf(cellMark.cell);
            const QPointF at(std::min(centre.x(), plane.width() - 0.5), std::min(centre.y(), plane.height() - 0.5));
            if (screen.contains(m_viewport.toScreen(at))
                && (picture == &m_scene.part || !m_scene.part.extent().contains(at)))
                all.emplace_back(at, cellMark.color);
        }
    }
    return all;
}

std::optional<QPointF> ImageCanvas::spotAt(QPointF point) const
{
    std::optional<QPointF> nearest;
    double least = spotSize;
    for (const auto& [at, color] : cellMarks()) {
        if (const double distance = QLineF(m_viewport.toScreen(at), point).length(); distance <= least) {
            least = distance;
            nearest = at;
        }
    }
    return nearest;
}

void ImageCanvas::paintPicture(QPainter& painter, const Picture& picture) const
{
    const QRectF shown = picture.extent() & m_viewport.visible();
    if (picture.image.isNull() || shown.isEmpty())
        return;
    const QRectF cells((shown.topLeft() - picture.corner) / picture.step, shown.size() / picture.step);
    if (m_scene.shading && m_scene.shading->hasAlpha)
        painter.fillRect(onScreen(shown), chequers());
    // QPainter scales in 16-bit fixed point, which would move large pixels off their values and their grid.
    if (picture.step * m_viewport.scale() < 12 && cells.width() >= 1 && cells.height() >= 1)
        return painter.drawImage(onScreen(shown), picture.image, cells);
    const QRect some = cells.toAlignedRect() & picture.image.rect();
    for (int y = some.top(); y <= some.bottom(); ++y) {
        for (int x = some.left(); x <= some.right(); ++x) {
            const QRectF cell(picture.corner + QPointF(x, y) * picture.step, QSizeF(picture.step, picture.step));
            painter.fillRect(onScreen(cell & shown), QColor::fromRgba(qUnpremultiply(picture.image.pixel(x, y))));
        }
    }
}

void ImageCanvas::paintValues(QPainter& painter) const
{
    const QFontMetricsF metrics(smallFont());
    for (const ImageScene::ValueRow& row : m_scene.values) {
        if (row.pixels.empty() || !hasRoomFor(static_cast<std::size_t>(row.pixels.front().size())))
            return;
        QPointF corner(static_cast<double>(row.x) - 1, static_cast<double>(row.y));
        for (const QStringList& numbers : row.pixels) {
            corner.rx() += 1;
            const QRectF cell = m_viewport.toScreen(QRectF(corner, QSizeF(1, 1))), seen = cell & m_viewport.screen();
            const Picture& picture = m_scene.part.image.isNull() ? m_scene.whole : m_scene.part;
            const QPoint at = (corner - picture.corner).toPoint();
            if (seen.isEmpty() || picture.step > 1 || !picture.image.valid(at))
                continue;
            const QRgb under = picture.image.pixel(at);
            const int light = qGray(under) + (255 - qAlpha(under)) * qGray(colors().base.rgb()) / 255;
            painter.setPen(light > 120 ? Qt::black : Qt::white);
            // In a low pane, the middle of a large pixel may be out of sight.
            const double height = metrics.height() * static_cast<double>(numbers.size());
            const QRectF& room = seen.height() >= height ? seen : cell;
            double y = room.center().y() - height / 2 + metrics.ascent();
            for (const QString& number : numbers) {
                const QString text = fittedText(number, metrics, seen.width() - 6); // a truncated number would be wrong
                painter.drawText(QPointF(seen.center().x() - metrics.horizontalAdvance(text) / 2, y), text);
                y += metrics.height();
            }
        }
    }
}

void ImageCanvas::paintGrid(QPainter& painter, const GroupGrid& grid) const
{
    QList<QLineF> lines = grid.lines(m_viewport);
    painter.setPen(QPen(QColor(0, 0, 0, 130), 0));
    painter.drawLines(lines);
    for (QLineF& line : lines)
        line.translate(QPointF(1, 1) / devicePixelRatioF());
    painter.setPen(QPen(QColor(255, 255, 255, 150), 0));
    painter.drawLines(lines);
}

void ImageCanvas::paintBar(QPainter& painter) const
{
    const auto labels = barLabels();
    if (labels.empty())
        return;
    const double line = painter.fontMetrics().height();
    const QRectF bar(m_viewport.screen().right() + 2 * margin, margin, barWidth, height() - 2 * margin);
    const ColorTable& table = m_scene.shading->table;
    const QImage strip(reinterpret_cast<const uchar*>(table.data()), 1, static_cast<int>(table.size()),
                       QImage::Format_RGB32);
    painter.drawImage(bar, strip.mirrored());
    painter.setPen(QPen(colors().border, 0));
    painter.drawRect(bar);
    painter.setPen(QPen(colors().muted, 0));
    for (const auto& [place, label] : labels) { // without ticks, which would read as minus signs
        const double y = bar.bottom() - place * bar.height();
        const double top = std::max(std::min(y - line / 2, height() - line), 0.0);
        painter.drawText(QRectF(bar.right() + margin, top, width(), line), Qt::AlignVCenter, label);
    }
}

void ImageCanvas::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.fillRect(rect(), colors().base);
    painter.setFont(smallFont());
    paintBar(painter);
    if (m_scene.whole.image.isNull() && m_scene.part.image.isNull())
        return;

    const QRectF shown = m_viewport.visible(), plane = m_viewport.plane();
    painter.setPen(QPen(colors().border, 0));
    painter.drawRect(onScreen(shown).adjusted(-1, -1, 0, 0));
    painter.setClipRect(m_viewport.screen());
    if (!m_scene.part.extent().contains(shown))
        paintPicture(painter, m_scene.whole);
    paintPicture(painter, m_scene.part);
    paintValues(painter);
    if (m_scene.grid)
        paintGrid(painter, *m_scene.grid);
    const auto end = static_cast<double>(m_scene.lastRow);
    if (const QRectF missing = QRectF(end, plane.height() - 1, plane.width() - end, 1) & shown; !missing.isEmpty())
        painter.fillRect(onScreen(missing), colors().base);

    painter.setClipRect(m_viewport.screen().adjusted(-margin, -margin, margin, margin));
    painter.setRenderHint(QPainter::Antialiasing);
    const auto all = cellMarks();
    const auto boxOf = [&](QPointF at) {
        return grown({m_viewport.toScreen(at), QSizeF(0, 0)}, spotSize - 2).toRect();
    };
    for (const auto& [at, color] : all)
        outline(painter, boxOf(at), colors().text);
    for (const auto& [at, color] : all)
        painter.fillRect(boxOf(at), QColor(color));
    if (m_scene.mark) {
        const QRectF cell = grown(m_viewport.toScreen(QRectF(*m_scene.mark, QSizeF(1, 1))), spotSize + 4);
        if (cell.intersects(rect())) {
            outline(painter, cell.toRect(), colors().accent);
            painter.drawRect(QRectF(cell.toRect()).adjusted(-2.5, -2.5, 2.5, 2.5));
        }
    }
}

} // namespace kiln

#include "widgets/buffers/charts/image_view.h"

#include "core/model/text.h"
#include "core/session/run_controller.h"
#include "widgets/buffers/charts/controls.h"
#include "widgets/buffers/charts/image_canvas.h"
#include "widgets/common/gestures.h"
#include "widgets/common/labels.h"
#include "widgets/common/navigation.h"

#include <QComboBox>
#include <QSpinBox>
#include <QToolButton>

// The controls and the gestures. image_refresh.cpp has what is asked and drawn.

namespace kiln {
namespace {

int limited(std::uint64_t number)
{
    return static_cast<int>(std::min<std::uint64_t>(number, std::numeric_limits<int>::max()));
}

QPointF centreOf(Pixel pixel)
{
    return {static_cast<double>(pixel.x) + 0.5, static_cast<double>(pixel.y) + 0.5};
}

bool isDifference(const ViewedData& data)
{
    return data.source.part == DataSource::Part::Difference;
}

} // namespace

ImageView::ImageView(const Context& context)
    : ImageView(context, new ImageCanvas)
{
}

ImageView::ImageView(const Context& context, ImageCanvas* canvas)
    : ChartView(context, canvas)
    , m_canvas(canvas)
    , m_channel(compactBox(tr("Channel")))
    , m_map(compactBox(tr("Colour map")))
    , m_range(new RangeField(tr("Colour range")))
    , m_slice(compactSpinBox(tr("Slice")))
    , m_width(compactSpinBox(tr("Row width")))
    , m_grid(compactButton(tr("Work-group grid"), "grid"))
{
    m_map->addItems({tr("Viridis"), tr("Grey"), tr("Diverging")}); // in the order of ColorMap
    m_slice->setPrefix("z ");
    m_width->setPrefix(tr("width "));
    m_grid->setCheckable(true);
    setControls({m_channel, m_map, m_range, m_slice, m_width, m_grid});
    connectControls();
    connectGestures();
}

void ImageView::connectControls()
{
    connect(m_channel, &QComboBox::activated, this, &ImageView::replan);
    connect(m_slice, &QSpinBox::valueChanged, this, &ImageView::replan);
    connect(m_width, &QSpinBox::valueChanged, this, &ImageView::replan);
    connect(m_map, &QComboBox::activated, this, &ImageView::schedule);
    connect(m_grid, &QToolButton::toggled, this, &ImageView::schedule);
    connect(&context().navigation, &Navigation::currentLaunchChanged, this, [this] {
        if (!m_groups.wroteBuffer)
            findWorkGroups();
        schedule();
    });
}

void ImageView::connectGestures()
{
    connect(&gestures(), &Gestures::zoomed, this, [this](double factor, std::optional<QPointF> at) {
        Viewport& viewport = m_canvas->viewport();
        const QPointF mark = m_mark ? viewport.toScreen(centreOf(m_plane.pixelOf(*m_mark))) : QPointF(-1, -1);
        if (!at && viewport.screen().contains(mark)) {
            viewport.zoom(factor, mark);
            viewport.centreOn(centreOf(m_plane.pixelOf(*m_mark)));
        } else {
            // A cell mark is far larger than its element, so zooming at the pointer would soon lose the element.
            const auto cellMark = at ? m_canvas->spotAt(*at) : std::nullopt;
            viewport.zoom(factor, cellMark ? viewport.toScreen(*cellMark) : at.value_or(viewport.screen().center()));
            if (cellMark)
                viewport.pan(*at - viewport.toScreen(*cellMark));
        }
        m_canvas->redraw();
        schedule();
    });
    connect(&gestures(), &Gestures::panned, this, [this](QPointF by) {
        m_canvas->viewport().pan(by);
        m_canvas->redraw();
        schedule();
    });
    connect(&gestures(), &Gestures::clicked, this, &ImageView::click);
    connect(&gestures(), &Gestures::rightClicked, this, &ImageView::click);
    connect(&gestures(), &Gestures::stepped, this, &ImageView::step);
}

const ImageChannel& ImageView::channel() const
{
    return m_channels.at(static_cast<std::size_t>(m_channel->currentIndex()));
}

std::uint64_t ImageView::slice() const
{
    return static_cast<std::uint64_t>(m_slice->value());
}

query::Tile ImageView::blankTile() const
{
    return {.source = m_plane.source,
            .first = m_plane.indexOf({.z = slice()}),
            .width = m_plane.width,
            .height = m_plane.height,
            .components = channel().components,
            .extremes = isDifference(viewed())};
}

std::optional<Pixel> ImageView::pixelAt(QPointF point) const
{
    const Viewport& viewport = m_canvas->viewport();
    const QPointF at = viewport.toPlane(point);
    if (!viewport.screen().contains(point) || at.x() < 0 || at.y() < 0)
        return std::nullopt;
    const Pixel pixel{static_cast<std::uint64_t>(at.x()), static_cast<std::uint64_t>(at.y()), slice()};
    return m_plane.has(pixel) ? std::optional(pixel) : std::nullopt;
}

void ImageView::adopt(const ViewedData& old)
{
    const BufferLayout& layout = viewed().layout;
    const bool isSameShape = old.layout.shape == layout.shape && !m_channels.empty();
    const bool isSameKind = old.layout.type == layout.type && old.layout.image == layout.image
                         && isDifference(old) == isDifference(viewed());
    m_channels = channelsOf(viewed());
    QStringList names;
    for (const ImageChannel& each : m_channels)
        names << each.name;
    setChoices(m_channel, names);
    m_channel->setVisible(names.size() > 1);
    if (!isSameKind) {
        m_channel->setCurrentIndex(0);
        m_map->setCurrentIndex(static_cast<int>(isDifference(viewed()) ? ColorMap::Diverging
                                                : layout.image         ? ColorMap::Grey
                                                                       : ColorMap::Viridis));
        m_range->setRange({});
    }
    findWorkGroups();
    if (!isSameShape) {
        const QSignalBlocker quietWidth(m_width), quietSlice(m_slice);
        const bool isPlanar = m_groups.global.size() > 1;
        m_width->setRange(1, limited(layout.count()));
        m_width->setValue(limited(likelyWidth(layout.count(), isPlanar ? Shape{m_groups.global.front()} : Shape())));
        m_slice->setValue(0);
        m_mark.reset();
        m_canvas->scene() = {};
        fit();
    }
    m_width->setVisible(layout.shape.size() < 2);
    replan();
}

void ImageView::replan()
{
    const ImagePlane old =
        std::exchange(m_plane, planeOf(viewed(), channel(), static_cast<std::uint64_t>(m_width->value())));
    const QSignalBlocker quiet(m_slice);
    m_slice->setMaximum(limited(m_plane.slices - 1));
    m_slice->setToolTip(tr("Slice, from 0 to %1").arg(m_plane.slices - 1));
    m_slice->setVisible(m_plane.slices > 1);
    m_map->setVisible(channel().kind == ImageChannel::Kind::Heat);
    if (old.width != m_plane.width || old.height != m_plane.height) {
        m_canvas->scene() = {.shading = m_canvas->scene().shading};
        fit();
    }
    m_canvas->scene().lastRow = (m_plane.count - 1) % m_plane.width + 1;
    m_canvas->viewport().setPlane({static_cast<double>(m_plane.width), static_cast<double>(m_plane.height)});
    m_whole = m_part = {};
    m_search.reset();
    schedule();
}

void ImageView::findWorkGroups()
{
    // The document may have been edited since the run.
    const Report* report = context().runs.report();
    const bool isOfRun = report && report->workspace && context().runs.shownRun() && report->outcome.ok();
    Workspace workspace = isOfRun ? *report->workspace : context().document.workspace();
    if (isOfRun && findStep(workspace, context().runs.shownRun()->lastStep))
        workspace = upTo(std::move(workspace), context().runs.shownRun()->lastStep);
    m_groups = workGroupsOf(workspace, context().inspection.programs(), viewed().source.buffer,
                            context().navigation.currentLaunch());
}

void ImageView::fit()
{
    m_canvas->viewport().fit();
    m_canvas->redraw();
}

void ImageView::goTo(Position position)
{
    if (!hasNumbers() || position.element >= viewed().layout.count())
        return;
    m_mark = position;
    // A heat map of another lane would not show the number at all.
    const auto component =
        static_cast<std::uint32_t>(m_plane.folded > 1 ? position.element % m_plane.folded : position.component);
    if (channel().kind == ImageChannel::Kind::Heat && !contains(channel().components, component)) {
        const auto wanted = std::ranges::find(m_channels, std::vector{component}, &ImageChannel::components);
        if (wanted != m_channels.end()) {
            m_channel->setCurrentIndex(static_cast<int>(wanted - m_channels.begin()));
            replan();
        }
    }
    reveal(m_plane.pixelOf(position));
}

void ImageView::reveal(Pixel pixel)
{
    m_slice->setValue(limited(pixel.z));
    Viewport& viewport = m_canvas->viewport();
    if (!viewport.visible().contains(QRectF(centreOf(pixel) - QPointF(0.5, 0.5), QSizeF(1, 1))))
        viewport.centreOn(centreOf(pixel));
    schedule();
}

void ImageView::pick(Pixel pixel)
{
    m_search.reset();
    m_mark = m_plane.positionOf(pixel, channel().components.front());
    schedule();
    emit picked(*m_mark);
}

void ImageView::click(QPointF point)
{
    const auto cellMark = m_canvas->spotAt(point);
    const Piece& piece = m_part.answer ? m_part : m_whole;
    if (cellMark && piece.answer) {
        const std::uint64_t size = piece.tile.step;
        m_search = blankTile();
        m_search->x = static_cast<std::uint64_t>(cellMark->x()) / size * size;
        m_search->y = static_cast<std::uint64_t>(cellMark->y()) / size * size;
        m_search->step = size;
        m_search->columns = m_search->rows = 1;
        schedule();
    } else if (const auto pixel = pixelAt(point)) {
        pick(*pixel);
    }
}

void ImageView::step(QPoint by)
{
    std::optional<Pixel> pixel = pixelAt(m_canvas->viewport().toScreen(m_canvas->viewport().visible().center()));
    if (m_mark) {
        const Pixel from = m_plane.pixelOf(*m_mark);
        // Going below 0 wraps round to a pixel that the plane does not have.
        pixel = {from.x + static_cast<std::uint64_t>(by.x()), from.y + static_cast<std::uint64_t>(by.y()), slice()};
    }
    if (pixel && m_plane.has(*pixel)) {
        reveal(*pixel);
        pick(*pixel);
    }
}

} // namespace kiln

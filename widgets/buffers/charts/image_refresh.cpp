#include "core/model/text.h"
#include "widgets/buffers/charts/auto_shading.h"
#include "widgets/buffers/charts/controls.h"
#include "widgets/buffers/charts/image_canvas.h"
#include "widgets/buffers/charts/image_view.h"
#include "widgets/buffers/charts/questions.h"
#include "widgets/buffers/view/positions.h"
#include "widgets/common/gestures.h"
#include "widgets/common/labels.h"

#include <QComboBox>
#include <QToolButton>

// What an ImageView asks for, and how the answers become its canvas's scene.

namespace kiln {
namespace {

// A view holds two tiles. These keep each under 16 MiB, and quick enough to colour on the UI thread.
constexpr std::uint64_t mostValues = 2 << 20, mostCells = 1 << 20;
constexpr std::uint64_t mostRowBytes = 256 << 10;
constexpr std::uint32_t searchCells = 64;

} // namespace

void ImageView::refresh()
{
    QStringList notes;
    refreshSearch();
    refreshGrid(notes);
    refreshPictures(notes);
    refreshValues();
    refreshReadOut(notes);
    notes.removeAll(QString());
    caption().setNote(notes.join(" · "));
    m_canvas->redraw();
}

void ImageView::refreshPictures(QStringList& notes)
{
    ImageScene& scene = m_canvas->scene();
    const auto choice = chooseShading(questions(), viewed(), m_plane, channel(),
                                      static_cast<ColorMap>(m_map->currentIndex()), m_range->range());

    query::Tile tile = blankTile();
    m_canvas->viewport().cover(tile, devicePixelRatioF(), std::min(mostCells, mostValues / tile.components.size()));
    const bool isWhole =
        tile.x == 0 && tile.y == 0 && tile.columns * tile.step >= tile.width && tile.rows * tile.step >= tile.height;
    if (m_whole.answer && m_whole.tile.step == tile.step) {
        m_part = {};
    } else if (auto answer = needTile(questions(), tile, m_plane.count)) {
        Piece& piece = isWhole ? m_whole : m_part;
        if (piece.answer != answer)
            piece = {tile, std::move(answer)};
        if (isWhole)
            m_part = {};
    }
    if (!choice || (!m_whole.answer && !m_part.answer))
        return;

    scene.shading = choice->shading;
    for (const auto& [piece, picture] : {std::pair(&m_whole, &scene.whole), std::pair(&m_part, &scene.part)}) {
        if (!piece->answer)
            *picture = {};
        else if (std::exchange(piece->shownAs, choice->shading) != choice->shading)
            *picture = shade(piece->tile, *joined(piece->tile, piece->answer), choice->shading);
    }

    // A summary does not tell the two infinities apart, so those that are in the picture do.
    const bool isAbove = scene.whole.hasInfinity || scene.part.hasInfinity;
    const bool isBelow = scene.whole.hasNegativeInfinity || scene.part.hasNegativeInfinity;
    std::vector<LegendEntry> legend = notFiniteLegend(choice->nan, isAbove || isBelow ? 0 : choice->infinite);
    if (isAbove)
        legend.push_back({infinityColor, "+∞"});
    if (isBelow)
        legend.push_back({negativeInfinityColor, "−∞"});
    caption().setLegend(std::move(legend));
    notes << choice->note;
}

void ImageView::refreshValues()
{
    const std::vector<std::uint32_t>& components = channel().components;
    const QRectF shown = m_canvas->viewport().visible();
    const auto left = static_cast<std::uint64_t>(shown.left());
    const auto count = std::min(static_cast<std::uint64_t>(std::ceil(shown.right())), m_plane.width) - left;
    const auto bottom = std::min(static_cast<std::uint64_t>(std::ceil(shown.bottom())), m_plane.height);
    const std::size_t size = m_plane.type.size;

    std::vector<ImageScene::ValueRow> rows;
    if (m_canvas->hasRoomFor(components.size()) && count * size <= mostRowBytes) {
        bool isComplete = true;
        for (auto y = static_cast<std::uint64_t>(shown.top()); y < bottom; ++y) {
            if (!m_plane.has({left, y, slice()}))
                break;
            // A tile's doubles would lose the last digits of a long.
            const auto row =
                questions().need(query::Elements{m_plane.source, m_plane.indexOf({left, y, slice()}), count});
            isComplete = isComplete && row;
            if (!isComplete)
                continue;
            rows.push_back({left, y});
            for (std::size_t at = 0; at + size <= row->bytes.size(); at += size) {
                QStringList& numbers = rows.back().pixels.emplace_back();
                for (const std::uint32_t number : components) {
                    const Component& component = m_plane.type.components[number];
                    numbers << qt(formatScalar(component.scalar, &row->bytes[at + component.offset]));
                }
            }
        }
        if (!isComplete)
            return;
    }
    m_canvas->scene().values = std::move(rows);
}

void ImageView::refreshGrid(QStringList& notes)
{
    std::optional<GroupGrid>& grid = m_canvas->scene().grid;
    grid.reset();
    if (!m_grid->isChecked())
        return;
    const QString kernel = qt(m_groups.kernel);
    if (kernel.isEmpty()) {
        notes << tr("No grid: there is no launch");
    } else if (!m_groups.isKnown) {
        notes << tr("No grid: the work-groups of %1 change within the run").arg(kernel);
    } else if (m_groups.local.empty()) {
        notes << tr("No grid: the driver chose the local size of %1. Set one to see it.").arg(kernel);
    } else {
        grid.emplace(m_groups, m_plane, slice());
        const bool isTooFine = grid->isTooFine(m_canvas->viewport());
        notes << (isTooFine ? tr("Zoom in for the %1 groups of %2") : tr("%1 groups of %2"))
                     .arg(m_groups.local.size() == 1 ? tr("%1-item").arg(m_groups.local.front())
                                                     : qt(formatShape(m_groups.local)),
                          kernel);
    }
}

void ImageView::refreshSearch()
{
    while (m_search) {
        const auto answer = joined(*m_search, needTile(questions(), *m_search, m_plane.count));
        if (!answer)
            return;
        const std::size_t lanes = m_search->components.size();
        const auto index = static_cast<std::size_t>(worstAnomaly(answer->values) - answer->values.data());
        m_search->x += index / lanes % answer->columns * m_search->step;
        m_search->y += index / lanes / answer->columns * m_search->step;
        if (m_search->step == 1) {
            const Pixel pixel{m_search->x, m_search->y, slice()};
            m_search.reset();
            m_mark = m_plane.positionOf(pixel, channel().components[index % lanes]);
            gestures().forgetPointer();
            emit picked(*m_mark);
            return;
        }
        const std::uint64_t size = std::exchange(m_search->step, (m_search->step - 1) / searchCells + 1);
        m_search->columns = m_search->rows = static_cast<std::uint32_t>((size - 1) / m_search->step + 1);
    }
}

void ImageView::refreshReadOut(QStringList& notes)
{
    std::optional<Pixel> marked;
    if (m_mark && m_plane.pixelOf(*m_mark).z == slice())
        marked = m_plane.pixelOf(*m_mark);
    m_canvas->scene().mark =
        marked ? std::optional(QPointF(static_cast<double>(marked->x), static_cast<double>(marked->y))) : std::nullopt;

    const auto hovered = gestures().pointer() ? pixelAt(*gestures().pointer()) : std::nullopt;
    const auto pixel = hovered ? hovered : marked;
    if (!pixel) {
        m_readOut.clear();
    } else if (const auto element = questions().need(query::Elements{m_plane.source, m_plane.indexOf(*pixel), 1});
               element && element->bytes.size() >= m_plane.type.size) {
        const bool isOne = channel().components.size() == 1;
        const Component& component = m_plane.type.components[channel().components.front()];
        const bool isField = isOne && m_plane.folded == 1 && !component.name.empty();
        const std::string place =
            fmt::format("x {}, y {}{} · [{}]{}{}", pixel->x / m_plane.spread, pixel->y,
                        m_plane.slices > 1 ? fmt::format(", z {}", pixel->z) : "",
                        m_plane.positionOf(*pixel, isOne ? channel().components.front() : 0).element,
                        isField && !component.name.starts_with('[') ? "." : "", isField ? component.name : "");
        m_readOut = qt(place + std::string(verbFor(m_plane.source))
                       + (isOne ? formatScalar(component.scalar, &element->bytes[component.offset])
                                : formatElement(m_plane.type, element->bytes.data())));
    }
    // While the grid is on, its note has to be seen even beside a mark.
    const bool isInNotes = !hovered && m_grid->isChecked();
    caption().setReadOut(isInNotes ? QString() : m_readOut);
    if (isInNotes)
        notes << m_readOut;
}

} // namespace kiln

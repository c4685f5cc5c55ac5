#pragma once

#include "widgets/buffers/charts/chart_view.h"
#include "widgets/buffers/charts/image_plane.h"
#include "widgets/buffers/charts/picture.h"
#include "widgets/buffers/charts/tiles.h"
#include "widgets/buffers/charts/work_groups.h"

class QComboBox;
class QSpinBox;
class QToolButton;

namespace kiln {

class ImageCanvas;
class RangeField;

/// A buffer as a picture in colour, or as a heat map of one lane or field.
class ImageView : public ChartView
{
    Q_OBJECT

public:
    explicit ImageView(const Context& context);

    void goTo(Position position) override;

protected:
    void adopt(const ViewedData& old) override;
    void refresh() override;
    void fit() override;

private:
    /// A tile with its values, which a new range or map colours again without asking.
    struct Piece
    {
        query::Tile tile;
        TileAnswer answer;
        std::optional<Shading> shownAs;
    };

    ImageView(const Context& context, ImageCanvas* canvas);
    void connectControls();
    void connectGestures();

    const ImageChannel& channel() const;
    std::uint64_t slice() const;
    query::Tile blankTile() const;
    std::optional<Pixel> pixelAt(QPointF point) const;

    /// Call this after any change to which numbers make the picture.
    void replan();
    void findWorkGroups();
    void pick(Pixel pixel);
    void reveal(Pixel pixel);
    void click(QPointF point);
    void step(QPoint by);

    void refreshPictures(QStringList& notes);
    void refreshValues();
    void refreshGrid(QStringList& notes);
    void refreshSearch();
    void refreshReadOut(QStringList& notes);

    ImageCanvas* m_canvas;
    QComboBox *m_channel, *m_map;
    RangeField* m_range;
    QSpinBox *m_slice, *m_width;
    QToolButton* m_grid;

    std::vector<ImageChannel> m_channels;
    ImagePlane m_plane;
    WorkGroups m_groups;
    Piece m_whole, m_part;
    std::optional<Position> m_mark;
    std::optional<query::Tile> m_search; ///< narrows down the element behind a clicked cell mark
    QString m_readOut;
};

} // namespace kiln

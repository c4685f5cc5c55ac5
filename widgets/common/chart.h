#pragma once

#include "widgets/common/interval.h"

#include <QImage>
#include <QWidget>

#include <optional>
#include <vector>

class QCPAxis;
class QCustomPlot;

namespace kiln {

/// All that a chart shows, in the data's own units.
struct Drawing
{
    struct Axis
    {
        Interval range;
        bool isWhole = false; ///< ticks only at integers
        bool isLogarithmic = false;
    };
    struct Line
    {
        enum class Style : std::uint8_t {
            Plain,
            Dotted, ///< with a dot at each point
            Dots,
            TopMarks, ///< along that edge, whatever their y
            BottomMarks,
        };

        std::vector<QPointF> points; ///< by x; a NaN for y leaves a gap
        QColor color;
        Style style = Style::Plain;
    };
    /// Bars of equal width. However low a bar is, it shows unless it is 0.
    struct Bars
    {
        std::vector<QPointF> tops; ///< their middles
        double width = 1;
        QColor color;
    };
    struct Raster
    {
        QImage image; ///< its first row is the top
        Interval x, y;
    };

    Axis x, y;
    std::vector<Line> lines;
    Bars bars;
    Raster raster;
    std::optional<double> cursor; ///< an upright line at this x
};

/// Two axes in the theme's colours, drawn by QCustomPlot. It takes no input: Gestures adds that.
class Chart : public QWidget
{
public:
    explicit Chart(QWidget* parent = nullptr);

    void draw(const Drawing& drawing);

    /// Inside the axes.
    QRectF area() const;
    /// From (0, 0) at the bottom left of the area to (1, 1) at its top right.
    QPointF fractionAt(QPointF pixel) const;

    QSize minimumSizeHint() const override { return {120, 50}; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    class RasterLayer;
    class CrowdLayer;

    void restyle();
    /// Returns the unit that the axis counts in.
    double setAxis(QCPAxis& axis, const Drawing::Axis& wanted);

    QCustomPlot* m_plot;
    RasterLayer* m_raster;
    CrowdLayer* m_crowd;
};

/// The colour for each line of a chart. There are eight colours, which then repeat.
QColor seriesColor(std::size_t number);

/// A number on a scale, with the digits that tell it from one `step` away.
QString scaleLabel(double value, double step);

} // namespace kiln

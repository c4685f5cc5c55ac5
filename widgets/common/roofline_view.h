#pragma once

#include "core/model/peaks.h"

#include <QWidget>

namespace kiln {

/// Kernels' arithmetic rates over their operations per byte, under the device's ceilings. Both axes are logarithmic.
class RooflineView : public QWidget
{
    Q_OBJECT

public:
    RooflineView();

    /// All of `kernels` have bytes and flops, and there is at least one.
    void display(std::vector<Timing> kernels, const Peaks& peaks);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QPointF pixelOf(double intensity, double rate) const;
    void paintAxes(QPainter& painter) const;
    void paintRoofs(QPainter& painter) const;
    void paintKernels(QPainter& painter) const;

    std::vector<Timing> m_kernels;
    QStringList m_legend;
    Peaks m_peaks;
    QRectF m_decades; ///< the axes' ranges, as powers of ten
    QRectF m_area;
};

} // namespace kiln

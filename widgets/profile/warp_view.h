#pragma once

#include "core/tools/profiling/profile.h"

#include <QWidget>

namespace kiln {

/// One warp's lanes, joined to the sectors or the banks that they access.
class WarpView : public QWidget
{
    Q_OBJECT

public:
    WarpView();

    /// The access must have been seen.
    void display(const AccessProfile& access, const Architecture& architecture);

    QSize minimumSizeHint() const override { return {240, 60}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    /// Returns where each lane's line ends.
    std::vector<QPointF> paintSectors(QPainter& painter, const QRectF& area) const;
    std::vector<QPointF> paintBanks(QPainter& painter, const QRectF& area) const;
    /// The units of `bytes` that the lanes access, in order.
    std::vector<std::int64_t> unitsOf(std::int64_t bytes) const;

    AccessProfile m_access;
    Architecture m_architecture;
    QString m_title, m_legend;
};

} // namespace kiln

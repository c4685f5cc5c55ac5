#pragma once

#include "core/data/event_summary.h"

#include <QWidget>

namespace kiln {

/// How the steps' time divides into compute, transfer, both at once and idle.
class SplitBar : public QWidget
{
    Q_OBJECT

public:
    SplitBar();

    void setSplit(const TimeSplit& split);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Part
    {
        QString name;
        std::int64_t time;
        QColor color;
    };

    std::vector<Part> parts() const;
    QString shareOf(const Part& part) const;

    TimeSplit m_split;
};

/// "12.5%". A share is never rounded to 0% or 100%.
QString formatShare(double share);

} // namespace kiln

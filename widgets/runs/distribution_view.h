#pragma once

#include "core/tools/history/run_record.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace kiln {

class Chart;
class HintStack;

/// A benchmark's samples for one kernel: a histogram with the baseline's over it, and the samples in their order.
class DistributionView : public QWidget
{
    Q_OBJECT

public:
    DistributionView();

    /// `baseline` may be null.
    void display(const StoredRun& run, const StoredRun* baseline);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void draw();
    std::vector<double> baselineSamples(const Timing& timing) const;

    StoredRun m_run, m_baseline;
    QComboBox* m_kernel;
    QLabel *m_legend, *m_histogramTitle, *m_sequenceTitle;
    Chart *m_histogram, *m_sequence;
    HintStack* m_stack;
};

} // namespace kiln

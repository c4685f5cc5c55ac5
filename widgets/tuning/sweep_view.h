#pragma once

#include "core/tools/tuning/sweep.h"
#include "widgets/common/controllers.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;

namespace kiln {

class HintStack;
class Message;
class SeriesPlot;
class VariantTable;

/// Asks for a sweep, and plots its times and its throughput.
class SweepView : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, DeviceList, TuningController>;

    /// The `variants` that are selected can be the lines. `action` gets a button, and should call start().
    SweepView(const Context& context, const VariantTable& variants, QAction* action);

    void start();

private:
    void followParams();
    void suggestValues();
    SweepRequest request() const;
    void refresh();

    Context m_context;
    const VariantTable& m_variants;
    QComboBox* m_param;
    QLineEdit* m_values;
    QComboBox* m_lines;
    Message* m_problem;
    SeriesPlot *m_times, *m_rates;
    QLabel* m_legend;
    HintStack* m_stack;
};

} // namespace kiln

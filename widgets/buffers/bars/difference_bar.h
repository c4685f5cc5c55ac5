#pragma once

#include "core/session/data_controller.h"
#include "widgets/buffers/bars/figure_bar.h"

namespace kiln {

/// Shows how a buffer differs from a reference, with buttons that go to the differences.
class DifferenceBar : public FigureBar
{
    Q_OBJECT

public:
    explicit DifferenceBar(DataController& service);

    /// `against` names the reference, as in "the previous run".
    void compare(const BufferLayout& layout, const Reference& reference, const QString& against);
    /// Shows the reason why a comparison cannot be made, in place of its figures.
    void explain(const QString& reason);
    void clear();
    /// Sets which side of the comparison a chart shows. It is absent for the table, which shows both sides.
    void setPart(std::optional<DataSource::Part> part);

signals:
    void positionRequested(kiln::Position position);
    void stepRequested(bool backwards);
    void partChosen(kiln::DataSource::Part part);
    void closeRequested();
    void failed(const QString& message);

private:
    void display(const BufferLayout& layout, const QString& against);
    void showDetails(bool hasMismatches, bool hasErrors);

    DataController& m_service;
    FigureButton *m_count, *m_previous, *m_next, *m_notFinite, *m_absolute, *m_relative, *m_ulp;
    QComboBox* m_part;
    FigureButton* m_close;
    query::Comparison::Answer m_answer;
    Task m_task;
};

} // namespace kiln

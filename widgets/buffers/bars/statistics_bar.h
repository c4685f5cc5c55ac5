#pragma once

#include "core/session/data_controller.h"
#include "core/session/delay.h"
#include "widgets/buffers/bars/figure_bar.h"

class QStringListModel;

namespace kiln {

/// What a buffer is, and its statistics: of all its numbers, or of one lane or field.
class StatisticsBar : public FigureBar
{
    Q_OBJECT

public:
    explicit StatisticsBar(DataController& service);

    /// Computes them anew.
    void setSource(DataSource source, const BufferLayout& layout, std::optional<std::uint32_t> component);
    void setDescription(const QString& text, Tone tone);
    void clear();

signals:
    void typeClicked();
    void componentChosen(std::optional<std::uint32_t> component);
    /// Asks for the first number that meets a condition, in the syntax of query::parseCondition().
    void firstRequested(const std::string& condition);
    void failed(const QString& message);

private:
    void ask();
    void display(const Statistics& statistics);
    void blank(const QString& mark);

    DataController& m_service;
    FigureButton* m_description;
    QComboBox* m_lanes;
    QStringListModel* m_laneNames;
    FigureButton *m_min, *m_max, *m_mean, *m_deviation, *m_nan, *m_infinite, *m_zero;
    query::Summary m_query;
    Statistics m_statistics;
    Delay m_delay;
    Task m_task;
};

} // namespace kiln

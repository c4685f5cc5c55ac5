#pragma once

#include "widgets/buffers/table/buffer_model.h"
#include "widgets/buffers/view/buffer_view.h"

namespace kiln {

class BufferTable;
class TaskBar;

/// A buffer's numbers in rows and columns or, as a dump, its bytes with their offsets and their text.
class TableView : public BufferView
{
public:
    enum class Style : std::uint8_t { Numbers, Dump };

    /// Copying reports to `tasks`.
    TableView(Style style, DataController& service, TaskBar& tasks);

    void setData(const ViewedData& data) override;
    void goTo(Position position) override;

    void setFormat(NumberFormat format) { m_model->setFormat(format); }
    void setComparisonTarget(const std::optional<ComparisonTarget>& comparisonTarget)
    {
        m_model->setComparisonTarget(comparisonTarget);
    }
    void copy();

private:
    Style m_style;
    DataController& m_service;
    TaskBar& m_tasks;
    BufferModel* m_model;
    BufferTable* m_table = nullptr;
    BufferLayout m_dumped; ///< the layout that a dump's positions refer to
};

} // namespace kiln

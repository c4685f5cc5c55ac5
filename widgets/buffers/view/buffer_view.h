#pragma once

#include "core/model/queries.h"

#include <QWidget>

namespace kiln {

struct ViewedData
{
    DataSource source;
    BufferLayout layout; ///< the source's
    Bytes head; ///< the source's first elements, if the run's result included them
};

/// One way to look at a buffer of the last run. It asks the DataController only while it is visible.
class BufferView : public QWidget
{
    Q_OBJECT

public:
    using QWidget::QWidget;

    /// Called after each run, and when the source changes. While the layout's shape stays the same, so do the zoom,
    /// position and settings, and the old picture stays until the new one has arrived.
    virtual void setData(const ViewedData& data) = 0;
    /// Brings a number into sight, and marks it.
    virtual void goTo(Position position) = 0;

signals:
    /// The user clicked or moved to a number; the pane's other views open there.
    void picked(kiln::Position position);
    /// A query failed. The pane shows the message to the user.
    void failed(const QString& message);
};

} // namespace kiln

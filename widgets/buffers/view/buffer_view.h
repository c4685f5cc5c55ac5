#pragma once

#include "core/model/queries.h"

#include <QWidget>

namespace kiln {

/// What a view shows.
struct ViewedData
{
    DataSource source;
    BufferLayout layout; ///< the source's
    Bytes head; ///< the source's first elements, where the run brought them along
};

/// One way to look at a buffer of the last run. It asks the session's DataService only while it is visible.
class BufferView : public QWidget
{
    Q_OBJECT

public:
    using QWidget::QWidget;

    /// Called after each run, and for each other source. While the layout's shape stays the same, so do zoom, position
    /// and settings, and the old picture stays up until the new one has come.
    virtual void setData(const ViewedData& data) = 0;
    /// Brings a number into sight, and marks it.
    virtual void goTo(Position position) = 0;

signals:
    /// The user clicked or moved to a number; the pane's other views open there.
    void picked(kiln::Position position);
    /// A question failed, in words for the user. The pane shows them.
    void failed(const QString& message);
};

} // namespace kiln

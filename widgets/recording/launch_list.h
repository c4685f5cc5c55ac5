#pragma once

#include "core/tools/recording/recording.h"

#include <QWidget>

class QComboBox;
class QTableView;

namespace kiln {

/// A recording's launches, however many: all, the captured ones, or one kernel's.
class LaunchList : public QWidget
{
    Q_OBJECT

public:
    using Range = std::pair<std::uint64_t, std::uint64_t>;

    LaunchList();

    /// Null clears it. The selection stays while a recording grows.
    void display(std::shared_ptr<const Recording> recording);
    /// The indices of the first and the last selected launch.
    std::optional<Range> selection() const;
    void select(const Range& launches);

signals:
    void selectionChanged();
    void activated();

private:
    class Model;

    void refill();

    Model* m_model;
    QComboBox* m_choice;
    QTableView* m_table;
};

} // namespace kiln

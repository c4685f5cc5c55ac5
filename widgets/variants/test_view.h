#pragma once

#include "widgets/common/controllers.h"

#include <QWidget>

class QTreeWidget;

namespace kiln {

class HintStack;
class Message;
struct TestResult;

/// A grid of passes and failures, with a row for each size and a column for each variant. A click opens a failure.
class TestView : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, VariantController>;

    explicit TestView(const Context& context);

private:
    void refresh();
    void showSummary();
    /// A size's own cell stands for the first failure in its row. Null if there is no failure.
    const TestResult* failureAt(const QModelIndex& cell) const;
    void open(const QModelIndex& cell);

    Context m_context;
    QTreeWidget* m_grid;
    Message* m_summary;
    HintStack* m_stack;
};

} // namespace kiln

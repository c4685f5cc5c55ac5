#pragma once

#include "widgets/common/controllers.h"

#include <QWidget>

class QTreeWidget;
class QTreeWidgetItem;

namespace kiln {

class HintStack;
class Message;

/// The variants, with their ranks, times and bars once they are benchmarked. A click chooses one, and opens the
/// difference of a wrong one.
class RankingView : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, VariantController>;

    explicit RankingView(const Context& context);

private:
    void refresh();
    void take(const QTreeWidgetItem* row);

    Context m_context;
    QTreeWidget* m_table;
    Message* m_summary;
    HintStack* m_stack;
};

} // namespace kiln

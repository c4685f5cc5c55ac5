#pragma once

#include "widgets/common/controllers.h"

#include <QWidget>

class QTreeWidget;

namespace kiln {

class HintStack;
class TextView;

/// The last build's messages, each leading to its source, beside the driver's own text.
class BuildLogPanel : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, RunController, Navigation>;

    explicit BuildLogPanel(const Context& context);

private:
    void refresh();
    void jump(int row);

    Context m_context;
    QTreeWidget* m_list;
    TextView* m_raw;
    HintStack* m_stack = nullptr;
};

} // namespace kiln

#pragma once

#include "widgets/common/controllers.h"

#include <QWidget>

class QTreeWidget;

namespace kiln {

class HintStack;
class Message;

/// The last comparison of two devices: each step's times side by side, and where the outputs diverge.
class ComparisonPanel : public QWidget
{
public:
    using Context = Controllers<DeviceList, RunController, CheckController, Navigation>;

    explicit ComparisonPanel(const Context& context);

private:
    void refresh();
    void showSummary();
    void jump(const QModelIndex& index);
    void showDifference(std::size_t position);

    Context m_context;
    Message* m_summary;
    QTreeWidget* m_tree;
    HintStack* m_stack = nullptr;
};

} // namespace kiln

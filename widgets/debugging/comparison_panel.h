#pragma once

#include <QWidget>

class QTreeWidget;

namespace kiln {

class HintStack;
class Message;
class Session;

/// The last comparison of two devices: each step's times side by side, and where the outputs diverge.
class ComparisonPanel : public QWidget
{
public:
    explicit ComparisonPanel(Session& session);

private:
    void refresh();
    void showSummary();
    void jump(const QModelIndex& index);

    Session& m_session;
    Message* m_summary;
    QTreeWidget* m_tree;
    HintStack* m_stack = nullptr;
};

} // namespace kiln

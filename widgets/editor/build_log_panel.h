#pragma once

#include <QWidget>

class QTreeWidget;

namespace kiln {

class HintStack;
class Session;
class TextView;

/// The last build's messages, each leading to its source, beside the driver's own text.
class BuildLogPanel : public QWidget
{
    Q_OBJECT

public:
    explicit BuildLogPanel(Session& session, QWidget* parent = nullptr);

signals:
    /// The message is about a program's defines or typedefs.
    void definesRequested();

private:
    void refresh();
    void jump(int row);

    Session& m_session;
    QTreeWidget* m_list;
    TextView* m_raw;
    HintStack* m_stack = nullptr;
};

} // namespace kiln

#pragma once

#include "core/pipeline/all_devices.h"

#include <QWidget>

class QTreeWidget;

namespace kiln {

class HintStack;
class Message;
class Session;

/// One build result for each device.
class AllDevicesPanel : public QWidget
{
    Q_OBJECT

public:
    explicit AllDevicesPanel(Session& session);

    void build();

signals:
    /// It has something new to show.
    void wanted();

private:
    void display(std::vector<DeviceBuild> builds);
    void jump(const QModelIndex& index);

    Session& m_session;
    std::vector<DeviceBuild> m_builds;
    QTreeWidget* m_tree;
    Message* m_notice;
    HintStack* m_stack;
};

} // namespace kiln

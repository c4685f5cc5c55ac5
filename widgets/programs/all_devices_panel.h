#pragma once

#include "core/pipeline/all_devices.h"
#include "widgets/common/controllers.h"

#include <QWidget>

class QTreeWidget;

namespace kiln {

class HintStack;
class Message;

/// One build result for each device.
class AllDevicesPanel : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, DeviceList, RunController, Navigation>;

    explicit AllDevicesPanel(const Context& context);

    void build();

private:
    void display(std::vector<DeviceBuild> builds);
    void jump(const QModelIndex& index);

    Context m_context;
    std::vector<DeviceBuild> m_builds;
    QTreeWidget* m_tree;
    Message* m_notice;
    HintStack* m_stack;
};

} // namespace kiln

#pragma once

#include <QWidget>

class QTreeWidget;
class QTreeWidgetItem;

namespace kiln {

class DeviceList;
class HintStack;

/// Platforms, their devices, and each one's properties. Activating a device chooses it.
class DevicesPanel : public QWidget
{
    Q_OBJECT

public:
    explicit DevicesPanel(DeviceList& devices, QWidget* parent = nullptr);

private:
    void fill();
    void markCurrent();

    DeviceList& m_devices;
    QTreeWidget* m_tree;
    HintStack* m_stack;
};

} // namespace kiln

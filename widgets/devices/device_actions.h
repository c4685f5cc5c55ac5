#pragma once

#include <QObject>

class QAction;

namespace kiln {

class DeviceList;
class DeviceTree;

/// The actions for a device tree's current row. They are also its context menu.
class DeviceActions : public QObject
{
    Q_OBJECT

public:
    DeviceActions(DeviceList& devices, DeviceTree& tree);

    QAction *choose, *partition, *editHost, *remove;

signals:
    void failed(const QString& message);

private:
    void enable();
    void removeCurrent();

    DeviceList& m_devices;
    DeviceTree& m_tree;
};

} // namespace kiln

#pragma once

#include "core/devices/targets.h"

#include <QTreeWidget>

namespace kiln {

class DeviceList;

/// What a row of the tree stands for.
struct DeviceNode
{
    enum class Kind { Host, Platform, Device, Driver, Export };

    Kind kind = Kind::Host;
    std::string key; ///< stays the same from scan to scan
    std::string host{};
    std::shared_ptr<Driver> driver{}; ///< null for a host, and in an export
    std::shared_ptr<const PlatformInfo> platform{};
    const DeviceInfo* device = nullptr; ///< in `platform`
    std::string problem{}; ///< why a host or a driver gives no device

    bool canRun() const { return device && driver; }
    Target target() const { return {driver, *device}; }
};

/// Hosts, platforms, devices and sub-devices, with the drivers that give none. Activating a device chooses it.
class DeviceTree : public QTreeWidget
{
    Q_OBJECT

public:
    DeviceTree(DeviceList& devices, const QString& accessibleName);

    void setFilter(DeviceFilter filter);
    /// Adds the devices from an export under a name, replacing any that have that name.
    void addExport(const std::string& name, std::vector<PlatformInfo> platforms);
    void removeExport(const std::string& name);

    /// These functions return copies, so that a rescan cannot invalidate them.
    std::optional<DeviceNode> current() const;
    std::vector<DeviceNode> listedDevices() const;
    std::vector<DeviceNode> selectedDevices() const;
    void select(const std::string& key);

signals:
    /// Emitted when the selection changes, or the nodes that it stands for do.
    void chosenChanged();
    /// A row that needs explaining was activated.
    void problemActivated();

private:
    void fill();
    void addDriver(QTreeWidgetItem* parent, const DriverStatus& status);
    void addPlatform(QTreeWidgetItem* parent, DeviceNode node, const PlatformInfo& platform);
    QTreeWidgetItem* add(QTreeWidgetItem* parent, const QString& title, DeviceNode node);
    void markCurrent();
    const DeviceNode& nodeOf(const QTreeWidgetItem* item) const;

    DeviceList& m_devices;
    DeviceFilter m_filter;
    std::map<std::string, std::vector<PlatformInfo>> m_exports;
    std::vector<std::pair<QTreeWidgetItem*, DeviceNode>> m_rows;
};

} // namespace kiln

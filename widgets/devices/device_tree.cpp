#include "widgets/devices/device_tree.h"

#include "core/devices/advice.h"
#include "core/model/text.h"
#include "core/session/device_list.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"
#include "widgets/common/trees.h"

namespace kiln {
namespace {

} // namespace

DeviceTree::DeviceTree(DeviceList& devices, const QString& accessibleName)
    : m_devices(devices)
{
    setAccessibleName(accessibleName);
    setHeaderHidden(true);
    setIndentation(12);
    setUniformRowHeights(true);
    setExpandsOnDoubleClick(false);
    setTextElideMode(Qt::ElideMiddle);
    connect(this, &QTreeWidget::itemActivated, this, [this](const QTreeWidgetItem* item) {
        if (const DeviceNode node = nodeOf(item); node.canRun())
            m_devices.choose(node.device->id);
        else if (node.kind == DeviceNode::Kind::Driver || node.kind == DeviceNode::Kind::Host)
            emit problemActivated();
    });
    connect(this, &QTreeWidget::itemSelectionChanged, this, &DeviceTree::chosenChanged);
    connect(&devices, &DeviceList::changed, this, &DeviceTree::fill);
    connect(&devices, &DeviceList::currentChanged, this, &DeviceTree::markCurrent);
    fill();
}

void DeviceTree::setFilter(DeviceFilter filter)
{
    m_filter = std::move(filter);
    fill();
}

void DeviceTree::addExport(const std::string& name, std::vector<PlatformInfo> platforms)
{
    m_exports[name] = std::move(platforms);
    fill();
}

void DeviceTree::removeExport(const std::string& name)
{
    m_exports.erase(name);
    fill();
}

void DeviceTree::fill()
{
    const std::string wasCurrent = current().value_or(DeviceNode()).key;
    std::vector<std::string> wereSelected;
    for (const QTreeWidgetItem* item : selectedItems())
        wereSelected.push_back(nodeOf(item).key);
    {
        const QSignalBlocker quiet(this);
        clear();
        m_rows.clear();
        for (const Machine& machine : m_devices.machines()) {
            const std::string& host = machine.host.name;
            const QString name = host.empty() ? tr("This machine") : qt(host);
            const QString state = machine.isScanning
                                    ? (machine.drivers.empty() && !host.empty() ? tr(": connecting…") : QString())
                                : machine.failure.empty() ? QString()
                                                          : tr(": not available");
            QTreeWidgetItem* item =
                add(invisibleRootItem(), name + state,
                    {.kind = DeviceNode::Kind::Host, .key = "@" + host, .host = host, .problem = machine.failure});
            for (const DriverStatus& status : machine.drivers)
                addDriver(item, status);
        }
        for (const auto& [name, platforms] : m_exports) {
            QTreeWidgetItem* item = add(invisibleRootItem(), qt(name), {DeviceNode::Kind::Export, name});
            item->setIcon(0, themedIcon("open", &Colors::muted));
            for (const PlatformInfo& platform : platforms)
                addPlatform(item, {.key = name + ":"}, platform);
        }
        expandAll();
        for (const auto& [item, node] : m_rows) {
            if (node.key == wasCurrent)
                setCurrentItem(item, 0, QItemSelectionModel::NoUpdate);
            item->setSelected(contains(wereSelected, node.key));
        }
        markCurrent();
    }
    emit chosenChanged();
}

void DeviceTree::addDriver(QTreeWidgetItem* parent, const DriverStatus& status)
{
    const std::string& host = status.driver->host().name;
    for (const PlatformInfo& platform : status.platforms)
        addPlatform(parent, {.host = host, .driver = status.driver}, platform);
    if (status.isAbsent() || !targetsOf({status}).empty())
        return;
    const DriverVerdict verdict = judge(status);
    add(parent, qt(fmt::format("{}: {}", status.driver->name(), verdict.stateName())),
        {.kind = DeviceNode::Kind::Driver,
         .key = host + "/" + status.driver->name(),
         .host = host,
         .driver = status.driver,
         .problem = status.outcome ? verdict.detail + "\n" + verdict.fix : ""});
}

/// `node` has what the platform and its devices share, and the start of their keys.
void DeviceTree::addPlatform(QTreeWidgetItem* parent, DeviceNode node, const PlatformInfo& platform)
{
    node.platform = std::make_shared<PlatformInfo>(platform);
    const std::string start = node.key;
    QTreeWidgetItem *heading = nullptr, *whole = nullptr;
    for (const DeviceInfo& device : node.platform->devices) {
        whole = device.parent ? whole : nullptr;
        if (!m_filter.accepts(device))
            continue;
        if (!heading)
            heading = add(parent, qt(platform.name),
                          {DeviceNode::Kind::Platform, start + device.id + "^", node.host, node.driver, node.platform});
        const bool isNested = whole && device.parent;
        QTreeWidgetItem* item = add(
            isNested ? whole : heading, qt(isNested ? device.name.substr(device.name.rfind(", ") + 2) : device.name),
            {DeviceNode::Kind::Device, start + device.id, node.host, node.driver, node.platform, &device});
        item->setToolTip(0, toolTipOf(qt(fmt::format("{} ({})", device.name, device.id))
                                      + (node.driver ? tr("\nDouble-click to run on it.") : QString())));
        whole = device.parent ? whole : item;
        if (!device.partitionFailure.empty())
            add(item, tr("could not be partitioned"),
                {.kind = DeviceNode::Kind::Driver,
                 .key = device.id + "!",
                 .host = node.host,
                 .driver = node.driver,
                 .problem = device.partitionFailure});
    }
}

QTreeWidgetItem* DeviceTree::add(QTreeWidgetItem* parent, const QString& title, DeviceNode node)
{
    QTreeWidgetItem* item = addRow(parent, title);
    if (node.kind == DeviceNode::Kind::Host)
        item->setIcon(0, themedIcon("host", &Colors::muted));
    if (!node.problem.empty()) {
        item->setIcon(0, themedIcon("warning", &Colors::warning));
        item->setToolTip(0, toolTipOf(qt(node.problem)));
    }
    return m_rows.emplace_back(item, std::move(node)).first;
}

void DeviceTree::markCurrent()
{
    for (const auto& [item, node] : m_rows) {
        if (!node.device)
            continue;
        const bool isChosen = m_devices.current() && node.key == m_devices.current()->device.id;
        setBold(item, isChosen);
        if (isChosen && selectedItems().isEmpty())
            scrollToItem(item);
        item->setIcon(0, themedIcon("device", isChosen ? &Colors::accent : &Colors::muted));
    }
}

const DeviceNode& DeviceTree::nodeOf(const QTreeWidgetItem* item) const
{
    return std::ranges::find_if(m_rows, [&](const auto& row) { return row.first == item; })->second;
}

std::optional<DeviceNode> DeviceTree::current() const
{
    const QTreeWidgetItem* item =
        currentItem() && currentItem()->isSelected() ? currentItem() : selectedItems().value(0);
    return item ? std::optional(nodeOf(item)) : std::nullopt;
}

std::vector<DeviceNode> DeviceTree::listedDevices() const
{
    std::vector<DeviceNode> nodes;
    for (const auto& [item, node] : m_rows) {
        if (node.device)
            nodes.push_back(node);
    }
    return nodes;
}

std::vector<DeviceNode> DeviceTree::selectedDevices() const
{
    std::vector<DeviceNode> nodes;
    for (const auto& [item, node] : m_rows) {
        if (node.device && item->isSelected())
            nodes.push_back(node);
    }
    return nodes;
}

void DeviceTree::select(const std::string& key)
{
    for (const auto& [item, node] : m_rows) {
        if (node.key == key)
            return setCurrentItem(item, 0, QItemSelectionModel::ClearAndSelect);
    }
}

} // namespace kiln

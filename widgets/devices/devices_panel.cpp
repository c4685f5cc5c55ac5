#include "widgets/devices/devices_panel.h"

#include "core/session/live/device_list.h"
#include "widgets/common/labels.h"
#include "widgets/common/theme.h"
#include "widgets/common/trees.h"

#include <QBoxLayout>
#include <QHeaderView>

namespace kiln {
namespace {

constexpr int idRole = Qt::UserRole;

void addProperties(QTreeWidgetItem* owner, const std::vector<Property>& properties)
{
    std::map<std::string, QTreeWidgetItem*> groups;
    for (const Property& property : properties) {
        QTreeWidgetItem*& group = groups[property.group];
        if (!group)
            group = addHeading(owner, qt(property.group));
        QTreeWidgetItem* row = addRow(group, qt(property.label), qt(property.text));
        row->setToolTip(0, toolTipOf(qt(property.label + "\n" + property.name)));
    }
}

} // namespace

DevicesPanel::DevicesPanel(DeviceList& devices, QWidget* parent)
    : QWidget(parent)
    , m_devices(devices)
    , m_tree(makeNameValueTree(tr("Devices")))
    , m_stack(new HintStack(m_tree))
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_stack);
    m_tree->setExpandsOnDoubleClick(false);
    m_tree->header()->resizeSection(1, 0); // it stretches, and never past the panel's edge
    m_tree->header()->resizeSection(0,
                                    fontMetrics().horizontalAdvance("Argument space") + 4 * m_tree->indentation() + 12);

    connect(m_tree, &QTreeWidget::itemActivated, this, [this](QTreeWidgetItem* item) {
        if (const QString id = item->data(0, idRole).toString(); !id.isEmpty())
            m_devices.choose(id.toStdString());
        else
            item->setExpanded(!item->isExpanded());
    });
    connect(&devices, &DeviceList::changed, this, &DevicesPanel::fill);
    connect(&devices, &DeviceList::currentChanged, this, &DevicesPanel::markCurrent);
    fill();
}

void DevicesPanel::fill()
{
    m_tree->clear();
    QTreeWidgetItem* root = m_tree->invisibleRootItem();
    for (const DriverStatus& status : m_devices.drivers()) {
        for (const PlatformInfo& platform : status.platforms) {
            QTreeWidgetItem* platformItem = addHeading(root, qt(platform.name));
            for (const DeviceInfo& device : platform.devices) {
                QTreeWidgetItem* item = addHeading(platformItem, qt(device.name));
                item->setData(0, idRole, qt(device.id));
                item->setToolTip(
                    0, toolTipOf(tr("%1 (%2)\nDouble-click to run on it.").arg(qt(device.name), qt(device.id))));
                addProperties(item, device.properties);
            }
            if (platform.devices.empty())
                addHeading(platformItem, tr("No devices"));
            addProperties(platformItem, platform.properties);
            platformItem->setExpanded(true);
        }
        if (status.isAbsent() || !status.platforms.empty())
            continue;
        const QString state = !status.outcome      ? tr("loading…")
                            : status.outcome->ok() ? tr("no devices")
                                                   : tr("failed to load");
        QTreeWidgetItem* item = addHeading(root, qt(status.driver->name()) + ": " + state);
        if (status.outcome && !status.outcome->ok()) {
            item->setIcon(0, themedIcon("warning", &Colors::warning));
            item->setToolTip(0, toolTipOf(qt(status.outcome->message)));
        }
    }
    markCurrent();
    m_stack->setHint(!targetsOf(m_devices.drivers()).empty() ? QString()
                     : m_devices.isScanning()                ? tr("Looking for OpenCL drivers…")
                                                             : qt(m_devices.advice()));
}

void DevicesPanel::markCurrent()
{
    const QString current = m_devices.current() ? qt(m_devices.current()->device.id) : QString();
    for (QTreeWidgetItemIterator row(m_tree); *row; ++row) {
        if (const QString id = (*row)->data(0, idRole).toString(); !id.isEmpty()) {
            setBold(*row, id == current);
            (*row)->setIcon(0, themedIcon("device", id == current ? &Colors::accent : &Colors::muted));
        }
    }
}

} // namespace kiln

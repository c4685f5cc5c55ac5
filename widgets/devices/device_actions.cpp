#include "widgets/devices/device_actions.h"

#include "core/model/text.h"
#include "core/session/device_list.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"
#include "widgets/devices/device_dialogs.h"
#include "widgets/devices/device_tree.h"

#include <QAction>
#include <QMessageBox>

namespace kiln {

DeviceActions::DeviceActions(DeviceList& devices, DeviceTree& tree)
    : QObject(&tree)
    , m_devices(devices)
    , m_tree(tree)
{
    choose = tree.addAction(themedIcon("run", &Colors::good), tr("&Run on This Device"), this,
                            [this] { m_devices.choose(m_tree.current()->device->id); });
    choose->setIconText(tr("Use"));
    partition = tree.addAction(themedIcon("split"), tr("&Partition…"), this, [this] {
        const DeviceNode node = *m_tree.current();
        const auto whole = std::ranges::find(node.platform->devices, node.device->parent.value_or(node.device->index),
                                             &DeviceInfo::index);
        askPartition(m_devices, *whole, m_tree.window());
    });
    editHost = tree.addAction(themedIcon("edit"), tr("&Edit Host…"), this, [this] {
        if (const Host* host = findNamed(m_devices.setup().hosts, m_tree.current()->host))
            askHost(m_devices, *host, m_tree.window());
    });
    remove =
        tree.addAction(themedIcon("trash"), tr("Re&move"), QKeySequence::Delete, this, &DeviceActions::removeCurrent);
    remove->setShortcutContext(Qt::WidgetShortcut);
    tree.setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(&tree, &DeviceTree::chosenChanged, this, &DeviceActions::enable);
    enable();
}

void DeviceActions::enable()
{
    const DeviceNode node = m_tree.current().value_or(DeviceNode());
    choose->setEnabled(node.canRun());
    partition->setEnabled(node.canRun()
                          && (node.device->parent || !node.device->partitionFailure.empty()
                              || node.device->number("CL_DEVICE_PARTITION_MAX_SUB_DEVICES") > 1));
    editHost->setEnabled(!node.host.empty());
    remove->setEnabled(node.kind == DeviceNode::Kind::Export
                       || (node.kind == DeviceNode::Kind::Host && !node.host.empty()));
}

void DeviceActions::removeCurrent()
{
    const DeviceNode node = *m_tree.current();
    if (node.kind == DeviceNode::Kind::Export)
        return m_tree.removeExport(node.key);
    auto* box = new QMessageBox(
        QMessageBox::Question, tr("Remove Host"),
        tr("Remove %1, with the drivers and partitions that you gave it? Nothing changes on that machine.")
            .arg(qt(node.host)),
        QMessageBox::Yes | QMessageBox::Cancel, m_tree.window());
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    connect(box, &QDialog::finished, this, [this, host = node.host](int answer) {
        if (answer != QMessageBox::Yes)
            return;
        if (const Outcome outcome =
                attempt([&] { m_devices.editSetup(host, [&](DeviceSetup& setup) { setup.removeHost(host); }); });
            !outcome.ok())
            emit failed(qt(outcome.message));
    });
    box->open();
}

} // namespace kiln

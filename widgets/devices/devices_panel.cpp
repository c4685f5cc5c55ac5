#include "widgets/devices/devices_panel.h"

#include "core/session/device_list.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/style/theme.h"
#include "widgets/devices/device_actions.h"
#include "widgets/devices/device_dialogs.h"

#include <QMenu>
#include <QToolButton>

namespace kiln {

DevicesPanel::DevicesPanel(const Context& context)
    : m_context(context)
    , m_tree(new DeviceTree(context.devices, tr("Devices")))
    , m_hint(new Message)
{
    const auto showDetails = [this] {
        const auto node = m_tree->current();
        const bool isProblem = node ? !node->platform : !m_context.devices.current();
        browse(isProblem ? DeviceBrowser::Drivers : DeviceBrowser::Properties, node ? node->key : chosenKey());
    };
    m_tree->addAction(tr("&Details…"), this, showDetails);
    auto* actions = new DeviceActions(context.devices, *m_tree);
    auto* buttons = new QHBoxLayout;
    buttons->setContentsMargins(4, 2, 4, 2);
    const auto addButton = [&](const QString& icon, const QString& text, const QString& tip,
                               const std::function<void()>& work) {
        auto* button = new QToolButton;
        button->setIcon(themedIcon(icon));
        button->setText(text);
        button->setToolTip(tip);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        connect(button, &QToolButton::clicked, this, work);
        buttons->addWidget(button);
    };
    addButton("note", tr("Details"), tr("Properties, comparison, ceilings and drivers (F4)"), showDetails);
    addButton("host", tr("Add Host"), tr("Use another machine's devices through ssh (Ctrl+Shift+H)"),
              [this] { askHost(m_context.devices, {}, window()); });
    buttons->addStretch();
    m_hint->setContentsMargins(8, 2, 8, 2);
    makeColumn(this, {{m_tree, 1}, m_hint, buttons});

    connect(m_tree, &DeviceTree::problemActivated, this, showDetails);
    connect(actions, &DeviceActions::failed, this,
            [this](const QString& message) { browse(DeviceBrowser::Drivers, chosenKey()).complain(message); });
    connect(&context.devices, &DeviceList::changed, this, &DevicesPanel::showHint);
    connect(&context.devices, &DeviceList::currentChanged, this, &DevicesPanel::showHint);
    showHint();
}

void DevicesPanel::showHint()
{
    const DeviceList& devices = m_context.devices;
    if (!devices.setupProblem().empty())
        m_hint->display(tr("The saved hosts and drivers cannot be read."), Tone::Error);
    else if (devices.current() || devices.isScanning())
        m_hint->display({});
    else if (devices.choice().find('/') != std::string::npos && !targetsOf(devices.drivers()).empty())
        m_hint->display(tr("The chosen host is not available."), Tone::Warning);
    else
        m_hint->display(tr("No device. Details says why, and what to install, such as pocl-opencl-icd."),
                        Tone::Warning);
    m_hint->setToolTip(toolTipOf(qt(devices.setupProblem())));
}

void DevicesPanel::fillMenu(QMenu& menu)
{
    using enum DeviceBrowser::Page;
    DeviceList& devices = m_context.devices;
    const auto addPage = [&](const QString& title, DeviceBrowser::Page page) {
        return menu.addAction(title, this, [this, page] { browse(page, chosenKey()); });
    };
    addPage(tr("&Properties"), Properties)->setShortcut(Qt::Key_F4);
    addPage(tr("&Compare"), Comparison);
    menu.addAction(tr("&Measure Ceilings"), this, [this] { browse(Ceilings, chosenKey()).measure(); });
    addPage(tr("Live &Objects"), Objects);
    addPage(tr("&Drivers: Why Is a GPU Missing?"), Drivers);
    menu.addSeparator();
    menu.addAction(tr("Add &Host…"), Qt::CTRL | Qt::SHIFT | Qt::Key_H, this,
                   [this, &devices] { askHost(devices, {}, window()); });
    menu.addAction(tr("&Add Driver…"), this, [this, &devices] { askDriver(devices, {}, window()); });
    menu.addAction(tr("&Rescan"), Qt::CTRL | Qt::Key_R, &devices, &DeviceList::scan);
}

std::string DevicesPanel::chosenKey() const
{
    return m_context.devices.current() ? m_context.devices.current()->device.id : "";
}

DeviceBrowser& DevicesPanel::browse(DeviceBrowser::Page page, const std::string& key)
{
    if (!m_browser)
        m_browser = new DeviceBrowser(m_context, this);
    m_browser->present(page, key);
    return *m_browser;
}

} // namespace kiln

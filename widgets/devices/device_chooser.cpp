#include "widgets/devices/device_chooser.h"

#include "core/session/device_list.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"

namespace kiln {

DeviceChooser::DeviceChooser(DeviceList& devices)
    : m_devices(devices)
{
    setAccessibleName(tr("Device"));
    setToolTip(tr("The device to build for and run on"));
    setMinimumContentsLength(34);
    setMinimumWidth(180); // it gives way before a button does
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    connect(this, &QComboBox::activated, this, [this] { m_devices.choose(currentData().toString().toStdString()); });
    connect(&devices, &DeviceList::changed, this, &DeviceChooser::refresh);
    connect(&devices, &DeviceList::currentChanged, this, &DeviceChooser::refresh);
    refresh();
}

void DeviceChooser::refresh()
{
    clear();
    setPlaceholderText(m_devices.isScanning()       ? tr("Looking for devices…")
                       : m_devices.choice().empty() ? tr("No device")
                                                    : tr("%1: not available").arg(qt(m_devices.choice())));
    for (const Target& target : targetsOf(m_devices.drivers()))
        addItem(themedIcon("device", &Colors::muted), qt(target.device.fullName()), qt(target.device.id));
    setCurrentIndex(m_devices.current() ? findData(qt(m_devices.current()->device.id)) : -1);
    setEnabled(count() > 0);
}

} // namespace kiln

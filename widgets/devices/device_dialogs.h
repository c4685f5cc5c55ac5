#pragma once

#include "core/devices/setup.h"

class QWidget;

// Each opens a dialog that changes the devices' setup. With an entry that is in the setup already, it edits that.

namespace kiln {

class DeviceList;

void askHost(DeviceList& devices, const Host& host, QWidget* parent);
void askDriver(DeviceList& devices, const AddedDriver& driver, QWidget* parent);
void askPartition(DeviceList& devices, const DeviceInfo& device, QWidget* parent);

} // namespace kiln

#pragma once

#include <QComboBox>

namespace kiln {

class DeviceList;

class DeviceChooser : public QComboBox
{
    Q_OBJECT

public:
    explicit DeviceChooser(DeviceList& devices);

private:
    void refresh();

    DeviceList& m_devices;
};

} // namespace kiln

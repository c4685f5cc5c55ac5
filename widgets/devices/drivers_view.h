#pragma once

#include <QScrollArea>

class QBoxLayout;

namespace kiln {

class DeviceList;
struct DriverStatus;
struct Machine;

/// Answers "why is my GPU missing?": each host's drivers, what came of them, and what to do.
class DriversView : public QScrollArea
{
    Q_OBJECT

public:
    explicit DriversView(DeviceList& devices);

signals:
    void failed(const QString& message);

private:
    void fill();
    void addMachine(QBoxLayout& layout, const Machine& machine);
    QWidget* makeCard(const DriverStatus& status);

    DeviceList& m_devices;
};

} // namespace kiln

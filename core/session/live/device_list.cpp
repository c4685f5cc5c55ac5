#include "core/session/live/device_list.h"

namespace kiln {

void DeviceList::scan()
{
    if (std::exchange(m_isScanning, true))
        return;
    emit changed();
    m_queue.post("", [this](const std::stop_token& stop) {
        const auto publish = [this](const std::vector<DriverStatus>& drivers) {
            QMetaObject::invokeMethod(this, [this, drivers] {
                m_drivers = drivers;
                update();
                emit changed();
            });
        };
        const Outcome outcome = attempt([&] { publish(loadDrivers(stop, publish)); });
        QMetaObject::invokeMethod(this, [this, outcome] {
            m_isScanning = false;
            m_failure = outcome.message;
            emit changed();
        });
    });
}

std::string DeviceList::advice() const
{
    return m_failure.empty() ? noDeviceAdvice(m_drivers) : m_failure;
}

void DeviceList::choose(const std::string& id)
{
    m_choice = id;
    update();
}

void DeviceList::update()
{
    const std::optional<Target> before = std::exchange(m_current, std::nullopt);
    for (const std::string& selector : {m_choice, std::string()}) {
        if (!m_current)
            attempt([&] { m_current = chooseTarget(m_drivers, selector); });
    }
    const auto idOf = [](const std::optional<Target>& target) { return target ? target->device.id : ""; };
    if (idOf(before) != idOf(m_current))
        emit currentChanged();
}

} // namespace kiln

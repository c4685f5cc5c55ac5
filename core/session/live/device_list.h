#pragma once

#include "core/session/live/job_queue.h"
#include "core/session/targets.h"

#include <QObject>

namespace kiln {

/// The machine's devices, as their drivers answer, and the one that is chosen.
class DeviceList : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    void scan();
    bool isScanning() const { return m_isScanning; }
    const std::vector<DriverStatus>& drivers() const { return m_drivers; }

    /// Null while there is none.
    const Target* current() const { return m_current ? &*m_current : nullptr; }
    /// Why there is none.
    std::string advice() const;

    /// By id. The choice holds whenever that device is there; otherwise the default device stands in.
    void choose(const std::string& id);
    const std::string& choice() const { return m_choice; }

signals:
    void changed();
    void currentChanged();

private:
    void update();

    std::vector<DriverStatus> m_drivers;
    std::optional<Target> m_current;
    std::string m_choice;
    std::string m_failure;
    bool m_isScanning = false;
    JobQueue m_queue;
};

} // namespace kiln

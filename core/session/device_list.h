#pragma once

#include "core/devices/targets.h"
#include "core/session/task_runner.h"

namespace kiln {

/// A host, as far as it has answered.
struct Machine
{
    Host host;
    bool isScanning = false;
    std::string failure; ///< why its worker could not be asked
    Survey survey;
    std::vector<DriverStatus> drivers;
};

/// The devices of this machine and of the user's hosts, as their drivers answer, and the one that is chosen.
class DeviceList : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    /// Starts afresh, even during a scan. A driver's devices stay until it has answered again.
    void scan();
    bool isScanning() const;
    /// This one is the first.
    const std::vector<Machine>& machines() const { return m_machines; }
    const std::vector<DriverStatus>& drivers() const { return m_drivers; }

    const DeviceSetup& setup() const { return m_setup; }
    /// Why the stored one could not be read.
    const std::string& setupProblem() const { return m_setupProblem; }
    /// Changes the stored setup, and scans that host again. If it is an Error, nothing changes.
    void editSetup(const std::string& host, const std::function<void(DeviceSetup&)>& change);

    /// Null while there is none.
    const Target* current() const { return m_current ? &*m_current : nullptr; }
    /// Why there is none.
    std::string advice() const;

    /// By id. The choice holds whenever that device is there. Otherwise this machine's default device stands in, but
    /// never for one on a host: work that was meant for a server must not run here unnoticed.
    void choose(const std::string& id);
    const std::string& choice() const { return m_choice; }
    /// Whether a scan under way may yet bring the chosen device, or the first if none is chosen.
    bool isWorthWaiting() const;
    /// Scans the chosen device's host again, if that device is missing.
    void reconnect();

signals:
    void changed();
    void currentChanged();
    void ceilingsChanged(); ///< whoever remembers new ones emits it

private:
    struct Scanner
    {
        TaskRunner runner;
        Task task;
    };

    /// Scans that host, or all with none, and any that is new.
    void follow(DeviceSetup setup, const std::optional<std::string>& only);
    const Machine& machineOfChoice() const;
    void scanMachine(Machine& machine);
    void update();

    DeviceSetup m_setup;
    std::string m_setupProblem;
    std::vector<Machine> m_machines;
    std::vector<DriverStatus> m_drivers; ///< of all machines
    std::optional<Target> m_current;
    std::string m_choice;
    std::map<std::string, Scanner> m_scanners; ///< by host, so that a slow one holds up no other
};

} // namespace kiln

#include "app/cli/device_command.h"
#include "core/devices/ceilings.h"

namespace kiln::cli {
namespace {

class PeakCommand : public DeviceCommand
{
    void declare(Flags& flags) override { declareDevice(flags); }

    void run() override
    {
        const Target target = chooseDevice(Need::OneDevice);
        m_peaks = measurePeaks(target, control());
        if (m_peaks.isHostTimed)
            warn(hostClockWarning(target.device.name));
        if (m_peaks.wasBusy)
            warn(std::string(Peaks::busyWarning));
        if (const Outcome kept = attempt([&] { rememberPeaks(target.device, m_peaks); }); !kept.ok())
            warn("The ceilings could not be remembered. " + kept.message);
    }

    void printText() const override
    {
        if (!succeeded() || !m_device)
            return;
        printOut("Measured on {} ({}), driver {}.\n\n", m_device->name, m_device->id, m_device->driverVersion);
        Table table{{"CEILING", "MEASURED"}};
        for (std::size_t i = 0; i < ceilingNames.size(); ++i)
            table.push_back({std::string(ceilingNames[i].label), m_peaks.text(static_cast<Ceiling>(i))});
        printTable(table, "lr");
    }

    void addJson(Json& object) const override
    {
        for (std::size_t i = 0; i < ceilingNames.size(); ++i)
            object[std::string(ceilingNames[i].key)] = ifPositive(m_peaks.figures[i]);
        object["clock"] = clockName(m_peaks.isHostTimed);
    }

    Peaks m_peaks;
};

} // namespace

std::unique_ptr<Command> makePeak()
{
    return std::make_unique<PeakCommand>();
}

} // namespace kiln::cli

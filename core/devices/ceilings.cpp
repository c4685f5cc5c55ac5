#include "core/devices/ceilings.h"

#include "core/formats/digest.h"
#include "core/formats/files.h"
#include "core/formats/json_integers.h"
#include "core/model/limits.h"

#include <QStandardPaths>

#include <nlohmann/json.hpp>

namespace kiln {
namespace {

std::filesystem::path fileFor(const std::string& device, const std::string& driverVersion)
{
    return fmt::format("{}/kiln/peaks/{}.json",
                       QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString(),
                       digestOf(device + "\n" + driverVersion).substr(0, 24));
}

} // namespace

Peaks measurePeaks(const Target& target, const Control& control,
                   const std::function<void(const PeakProgress&)>& onProgress)
{
    if (target.device.type == DeviceType::Simulator)
        refuse("{} is a simulator, so it has no ceilings to measure. Choose a real device.", target.device.name);
    const auto onNotice = [&](const ipc::Message& message) {
        if (const auto* progress = std::get_if<PeakProgress>(&message)) {
            control.announce(
                fmt::format("Measuring ceilings: {}", ceilingNames.at(static_cast<std::size_t>(progress->next)).label));
            if (onProgress)
                onProgress(*progress);
        }
    };
    Peaks peaks;
    Outcome outcome = attempt([&] {
        peaks = target.driver->ask(ipc::MeasurePeaks{target.device.index}, {control.stop, control.timeout, onNotice});
    });
    if (outcome.status == Status::Crashed || outcome.status == Status::Timeout)
        outcome.message =
            fmt::format("The driver of {} {} while its ceilings were measured ({}).", target.device.name,
                        outcome.status == Status::Crashed ? "crashed" : "ran out of time", outcome.message);
    if (!outcome.ok())
        throw Error(std::move(outcome));
    return peaks;
}

void rememberPeaks(const DeviceInfo& device, const Peaks& peaks)
{
    nlohmann::ordered_json file{{"format", 1},
                                {"device_name", device.fullName()},
                                {"driver_version", device.driverVersion},
                                {"time_s", std::time(nullptr)},
                                {"busy", peaks.wasBusy},
                                {"clock", clockName(peaks.isHostTimed)}};
    for (std::size_t i = 0; i < ceilingNames.size(); ++i)
        file[std::string(ceilingNames[i].key)] = peaks.figures[i];
    const std::filesystem::path path = fileFor(device.fullName(), device.driverVersion);
    std::error_code reportedByTheWrite;
    std::filesystem::create_directories(path.parent_path(), reportedByTheWrite);
    writeText(path, {file.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n"});
}

std::optional<RememberedPeaks> recallPeaks(const std::string& device, const std::string& driverVersion)
{
    RememberedPeaks known;
    const Outcome outcome = attempt([&] {
        const auto file = nlohmann::ordered_json::parse(readText(fileFor(device, driverVersion), limits::MiB).text);
        known.time = integerIn<std::int64_t>(file.at("time_s"));
        known.peaks.wasBusy = file.value("busy", false);
        known.peaks.isHostTimed = file.value("clock", "") == clockName(true);
        for (std::size_t i = 0; i < ceilingNames.size(); ++i)
            known.peaks.figures[i] = file.value(std::string(ceilingNames[i].key), 0.0);
    });
    const bool isUsable = outcome.ok() && known.peaks[Ceiling::Bandwidth] > 0 && known.peaks[Ceiling::Fp32] > 0;
    return isUsable ? std::optional(known) : std::nullopt;
}

} // namespace kiln

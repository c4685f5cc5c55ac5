#include "core/devices/advice.h"

#include "core/devices/targets.h"
#include "core/model/text.h"
#include "core/os/gpus.h"

namespace kiln {
namespace {

struct Vendor
{
    std::uint32_t id;
    std::string_view name, fix;
};

constexpr std::array vendors{
    Vendor{0x10de, "NVIDIA",
           "Install NVIDIA's own driver with its OpenCL library (Debian: nvidia-opencl-icd; Ubuntu: "
           "libnvidia-compute-VERSION), and check that nvidia-smi works. A container needs --gpus all."},
    Vendor{0x1002, "AMD", "Install ROCm's OpenCL runtime, or mesa-opencl-icd with RUSTICL_ENABLE=radeonsi."},
    Vendor{0x8086, "Intel", "Install intel-opencl-icd."},
};

std::string_view fixForNoDevices(const std::string& library)
{
    const auto is = [&](std::string_view part) { return lowerCase(library).find(part) != std::string::npos; };
    return is("nvidia")  ? "Check that nvidia-smi lists the card. After a driver update, restart the machine."
         : is("rusticl") ? "Rusticl shows no device until RUSTICL_ENABLE names its driver, such as radeonsi or iris."
         : is("pocl")    ? "Check that POCL_DEVICES is unset, or names a device."
                         : "Check that its hardware is present and supported, and that you may open its files in /dev.";
}

std::string fixForFailure(const DriverInfo& driver, const std::string& message)
{
    const auto says = [&](std::string_view part) { return message.find(part) != std::string::npos; };
    if (says(driver.library + ": cannot open"))
        return driver.origin.ends_with(".icd")
                 ? fmt::format("The library is gone. Install its package again, or delete {}.", driver.origin)
                 : "Check the library's path.";
    if (says("cannot open") || says("undefined symbol") || says("version `"))
        return "A library that it needs is missing or too old. Install that, or add the driver by its path with "
               "LD_LIBRARY_PATH or LD_PRELOAD in its environment.";
    return "Name the vendor's own library for this machine, as its .icd file does, and not libOpenCL.so.";
}

} // namespace

std::string_view DriverVerdict::stateName() const
{
    constexpr std::array names{"loading", "loaded", "no devices", "not installed", "failed", "crashed", "hung"};
    return names.at(static_cast<std::size_t>(state));
}

DriverVerdict judge(const DriverStatus& status)
{
    using enum DriverVerdict::State;
    const DriverInfo& info = status.driver->info();
    if (!status.outcome)
        return {Loading,
                fmt::format("It has not answered yet, and counts as hung after {} s. No other driver waits for it.",
                            loadTimeout.count())};
    const std::string& message = status.outcome->message;
    const std::string removal =
        info.origin.ends_with(".icd") ? fmt::format(" If you do not need it, delete {}.", info.origin) : "";
    if (status.isAbsent())
        return {Absent, "Kiln looks for it even where it is not registered. It is not on this machine."};
    switch (status.outcome->status) {
    case Status::Ok: break;
    case Status::Crashed:
        return {Crashed, message,
                "Update or reinstall it; it may not match its Linux kernel module or a library." + removal};
    case Status::Timeout:
        return {Hung, message,
                "Its hardware may be stuck: see dmesg, or restart the machine, and then rescan." + removal};
    case Status::Disconnected: return {Failed, message};
    default: return {Failed, message, fixForFailure(info, message)};
    }
    const auto count = static_cast<std::size_t>(
        std::ranges::count_if(targetsOf({status}), [](const Target& target) { return !target.device.parent; }));
    if (count == 0)
        return {NoDevices, "It loaded, and found no hardware that it can use.",
                std::string(fixForNoDevices(info.library))};
    return {Loaded, fmt::format("{} from {}.", plural(count, "device"), status.platforms.front().library),
            info.origin.empty() ? fmt::format("Other programs see it only once an .icd file in {} holds the line {}.",
                                              os::vendorsFolder, info.library)
                                : ""};
}

std::string originOf(const DriverInfo& driver)
{
    return driver.origin.empty() ? "not registered" : driver.origin;
}

std::vector<std::string> adviceFor(const Survey& survey, const std::vector<DriverStatus>& drivers)
{
    std::vector<std::string> advice;
    const std::vector<Target> targets = targetsOf(drivers);
    const bool isSettled =
        std::ranges::all_of(drivers, [](const DriverStatus& status) { return status.outcome.has_value(); });
    for (const Card& card : survey.cards) {
        const auto* vendor = std::ranges::find(vendors, card.vendor, &Vendor::id);
        const auto isIts = [&](const Target& target) {
            return target.device.type == DeviceType::Gpu && target.device.number("CL_DEVICE_VENDOR_ID") == card.vendor;
        };
        if (isSettled && vendor != vendors.end() && std::ranges::none_of(targets, isIts))
            advice.push_back(
                fmt::format("The {} card at {} has no OpenCL device ({}). {}", vendor->name, card.address,
                            card.module.empty() ? "no kernel module drives it" : "its kernel module is " + card.module,
                            vendor->fix));
    }
    if (!survey.deniedFiles.empty())
        advice.push_back(fmt::format("You may not open {}. Join the groups render and video, and log in again.",
                                     fmt::join(survey.deniedFiles, " or ")));
    for (const std::string& setting : survey.variables)
        advice.push_back(fmt::format("{} is set, which can hide {}.", setting,
                                     setting.starts_with("OCL_ICD") ? "all other drivers" : "devices"));
    return advice;
}

} // namespace kiln

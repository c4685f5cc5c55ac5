#include "core/devices/targets.h"

#include "core/devices/ceilings.h"
#include "core/model/text.h"

namespace kiln {
namespace {

/// An id also matches without its host.
bool hasId(const DeviceInfo& device, const std::string& id)
{
    return lowerCase(device.id) == id || device.id.ends_with("/" + id);
}

bool hasKeyword(const DeviceInfo& device, const std::string& keyword)
{
    const std::string names = fmt::format("{}\n{}\n{}\n{}", device.name, device.vendor, device.platform, device.host);
    return lowerCase(names).find(keyword) != std::string::npos
        || ("/" + device.id).find("/" + keyword + ":") != std::string::npos;
}

const Target* match(const std::vector<Target>& targets, const std::string& choice)
{
    const auto first = [&](const auto& accepts) -> const Target* {
        const auto found = std::ranges::find_if(targets, accepts, &Target::device);
        return found == targets.end() ? nullptr : &*found;
    };
    if (choice == "gpu" || choice == "cpu" || choice == "accelerator")
        return first([&](const DeviceInfo& device) { return deviceTypeName(device.type) == choice; });
    if (const Target* byId = first([&](const DeviceInfo& device) { return hasId(device, choice); }))
        return byId;
    return first([&](const DeviceInfo& device) { return hasKeyword(device, choice); });
}

std::string noSimulatorAdvice()
{
    const char* vendors = std::getenv("OCL_ICD_VENDORS");
    return vendors && *vendors ? "OCL_ICD_VENDORS is set, which hides Oclgrind."
                               : "On Debian 12 and Ubuntu: sudo apt install oclgrind. Debian 13 has no such package, "
                                 "and the manual's page Installing says how to get it there.";
}

} // namespace

std::vector<Target> targetsOf(const std::vector<DriverStatus>& drivers)
{
    std::vector<Target> targets;
    for (const DriverStatus& status : drivers) {
        for (const PlatformInfo& platform : status.platforms) {
            for (const DeviceInfo& device : platform.devices)
                targets.push_back({status.driver, device});
        }
    }
    return targets;
}

std::optional<Target> findTarget(const std::vector<DriverStatus>& drivers, std::string_view id)
{
    for (const DriverStatus& status : drivers) {
        for (const PlatformInfo& platform : status.platforms) {
            if (const auto found = std::ranges::find(platform.devices, id, &DeviceInfo::id);
                found != platform.devices.end())
                return Target{status.driver, *found};
        }
    }
    return {};
}

DeviceInfo withAllProperties(const Target& target, const std::stop_token& stop)
{
    DeviceInfo device = target.device;
    std::vector<Property> properties = device.properties.all();
    const Outcome outcome = attempt([&] {
        std::ranges::copy(target.driver->costlyProperties(device.index, stop), std::back_inserter(properties));
    });
    if (!outcome.ok())
        properties.push_back({"clGetSupportedImageFormats",
                              "Image formats",
                              "Not known",
                              {},
                              "The device could not be opened: " + outcome.message});
    const auto known = recallPeaks(device.fullName(), device.driverVersion);
    for (std::size_t i = 0; known && i < ceilingNames.size(); ++i) {
        const std::string text = known->peaks.text(static_cast<Ceiling>(i));
        properties.push_back({std::string(ceilingNames[i].key), "Measured ceilings", std::string(ceilingNames[i].label),
                              text, text, "As Kiln last measured it."});
    }
    device.properties = SharedProperties(std::move(properties));
    return device;
}

bool DeviceFilter::accepts(const DeviceInfo& device) const
{
    const auto isNamed = [&](const std::string& part) {
        const std::string word(trimmed(part));
        return !word.empty()
            && (hasId(device, word) || hasKeyword(device, word) || deviceTypeName(device.type) == word);
    };
    const auto has = [&](const std::string& extension) {
        return std::ranges::any_of(device.dialect.extensions,
                                   [&](const std::string& name) { return ("_" + name).ends_with("_" + extension); });
    };
    return (types.empty() || contains(types, device.type)) && std::ranges::all_of(extensions, has)
        && (trimmed(keywords).empty() || std::ranges::any_of(split(lowerCase(keywords), ','), isNamed));
}

Target chooseTarget(const std::vector<DriverStatus>& drivers, std::string_view selector)
{
    const std::vector<Target> targets = targetsOf(drivers);
    const bool byDefault = trimmed(selector).empty();
    for (const std::string& choice : split(byDefault ? "gpu,cpu,accelerator" : lowerCase(selector), ',')) {
        if (const Target* target = trimmed(choice).empty() ? nullptr : match(targets, std::string(trimmed(choice))))
            return *target;
    }
    if (targets.empty() || byDefault)
        refuse("{}", noDeviceAdvice(drivers));
    std::vector<std::string> known;
    known.reserve(targets.size());
    for (const Target& target : targets)
        known.push_back(fmt::format("{} ({})", target.device.id, target.device.name));
    const bool isLocal = targets[0].device.host.empty();
    refuse("No device matches {}. The devices are: {}.{}", inQuotes(selector), fmt::join(known, ", "),
           isLocal && selector.find('/') != std::string_view::npos ? " Name another machine with --host."
           : isLocal && lowerCase(selector) == "oclgrind"          ? " " + noSimulatorAdvice()
                                                                   : "");
}

std::string noDeviceAdvice(const std::vector<DriverStatus>& drivers)
{
    std::string advice =
        "No OpenCL device was found. Install your GPU vendor's OpenCL driver, or PoCL to run on the CPU "
        "(on Debian and Ubuntu: sudo apt install pocl-opencl-icd).";
    for (const DriverStatus& status : drivers) {
        if (status.isAbsent() || !status.outcome)
            continue;
        if (!status.outcome->ok())
            advice += "\n" + status.outcome->message;
        else if (targetsOf({status}).empty())
            advice += fmt::format("\nThe driver {} has no devices.", status.driver->info().library);
    }
    if (!targetsOf(drivers).empty())
        advice += "\nThe simulator is there, and runs only when you choose it.";
    if (const char* vendors = std::getenv("OCL_ICD_VENDORS");
        vendors && *vendors && (drivers.empty() || !drivers[0].driver->host().isRemote()))
        advice += fmt::format("\nOCL_ICD_VENDORS is set to {}, which hides all other drivers.", vendors);
    return advice;
}

} // namespace kiln

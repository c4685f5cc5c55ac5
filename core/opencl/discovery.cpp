#include "core/opencl/discovery.h"

#include "core/model/text.h"
#include "core/os/files.h"
#include "core/os/gpus.h"
#include "core/os/process.h"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace kiln::cl {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name)
{
    const char* value = std::getenv(name);
    return value ? value : "";
}

class Drivers
{
public:
    void add(std::string library, std::string origin)
    {
        const auto isSame = [&](const DriverInfo& known) {
            return origin.empty() ? fs::path(known.library).filename() == fs::path(library).filename()
                                  : known.library == library;
        };
        if (!library.empty() && std::ranges::none_of(list, isSame))
            list.push_back({std::move(library), std::move(origin)});
    }

    void addIcdFile(const fs::path& file)
    {
        std::string line;
        std::getline(std::ifstream(file), line);
        add(std::string(trimmed(line)), file);
    }

    void addFolder(const fs::path& folder)
    {
        for (const fs::path& file : os::entriesOf(folder)) {
            if (file.extension() == ".icd")
                addIcdFile(file);
        }
    }

    std::vector<DriverInfo> list;
};

std::vector<DriverInfo> findDrivers()
{
    Drivers drivers;
    const fs::path vendors = variable("OCL_ICD_VENDORS");
    std::error_code missing;
    if (vendors.empty())
        drivers.addFolder(os::vendorsFolder);
    else if (fs::is_directory(vendors, missing))
        drivers.addFolder(vendors);
    else if (vendors.extension() == ".icd")
        drivers.addIcdFile(fs::exists(vendors, missing) ? vendors : os::vendorsFolder / vendors);
    else
        drivers.add(vendors, "OCL_ICD_VENDORS");

    for (const std::string& library : split(variable("OCL_ICD_FILENAMES"), os::pathListSeparator))
        drivers.add(library, "OCL_ICD_FILENAMES");
    if (vendors.empty()) {
        for (const char* library : os::unregisteredDrivers)
            drivers.add(library, "");
    }
    return drivers.list;
}

} // namespace

Survey surveyMachine()
{
    Survey survey{findDrivers(), os::findCards(), os::deniedGpuFiles()};
    for (const char* name : {"OCL_ICD_VENDORS", "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL",
                             "ZE_AFFINITY_MASK", "POCL_DEVICES"}) {
        if (const char* value = std::getenv(name))
            survey.variables.push_back(fmt::format("{}={}", name, value));
    }
    return survey;
}

} // namespace kiln::cl

#include "core/opencl/discovery.h"

#include "core/model/text.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace kiln::cl {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view vendorsFolder = "/etc/OpenCL/vendors";

// GPU containers get NVIDIA's library without its .icd file, and Oclgrind ships none.
constexpr std::array unregistered{"libnvidia-opencl.so.1", "/usr/lib/oclgrind/liboclgrind-rt-icd.so"};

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
        std::error_code missing;
        std::vector<fs::path> files(fs::directory_iterator(folder, missing), {});
        std::ranges::sort(files);
        for (const fs::path& file : files) {
            if (file.extension() == ".icd")
                addIcdFile(file);
        }
    }

    std::vector<DriverInfo> list;
};

} // namespace

std::vector<DriverInfo> findDrivers()
{
    Drivers drivers;
    const fs::path vendors = variable("OCL_ICD_VENDORS");
    std::error_code missing;
    if (vendors.empty())
        drivers.addFolder(vendorsFolder);
    else if (fs::is_directory(vendors, missing))
        drivers.addFolder(vendors);
    else if (vendors.extension() == ".icd")
        drivers.addIcdFile(fs::exists(vendors, missing) ? vendors : vendorsFolder / vendors);
    else
        drivers.add(vendors, "OCL_ICD_VENDORS");

    for (const std::string& library : split(variable("OCL_ICD_FILENAMES"), ':'))
        drivers.add(library, "OCL_ICD_FILENAMES");
    if (vendors.empty()) {
        for (const char* library : unregistered)
            drivers.add(library, "");
    }
    return drivers.list;
}

} // namespace kiln::cl

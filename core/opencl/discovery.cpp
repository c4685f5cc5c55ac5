#include "core/opencl/discovery.h"

#include "core/model/text.h"

#include <fmt/format.h>

#include <unistd.h>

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

std::vector<fs::path> entriesOf(const fs::path& folder)
{
    std::error_code missing;
    std::vector<fs::path> entries(fs::directory_iterator(folder, missing), {});
    std::ranges::sort(entries);
    return entries;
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
        for (const fs::path& file : entriesOf(folder)) {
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

std::vector<Card> findCards()
{
    constexpr std::uint32_t displayClass = 3;
    std::vector<Card> cards;
    for (const fs::path& folder : entriesOf("/sys/bus/pci/devices")) {
        const auto number = [&](const char* name) {
            std::uint32_t value = 0;
            std::ifstream(folder / name) >> std::hex >> value;
            return value;
        };
        if (std::error_code unbound; number("class") >> 16 == displayClass)
            cards.push_back(
                {folder.filename(), number("vendor"), fs::read_symlink(folder / "driver", unbound).filename()});
    }
    return cards;
}

} // namespace

Survey surveyMachine()
{
    Survey survey{findDrivers(), findCards()};
    std::vector<fs::path> files = entriesOf("/dev/dri");
    std::erase_if(files, [](const fs::path& file) { return !file.filename().string().starts_with("renderD"); });
    files.insert(files.end(), {"/dev/kfd", "/dev/nvidiactl", "/dev/nvidia-uvm"});
    for (const fs::path& file : files) {
        if (::access(file.c_str(), R_OK | W_OK) != 0 && errno != ENOENT)
            survey.deniedFiles.push_back(file);
    }
    for (const char* name : {"OCL_ICD_VENDORS", "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL",
                             "ZE_AFFINITY_MASK", "POCL_DEVICES"}) {
        if (const char* value = std::getenv(name))
            survey.variables.push_back(fmt::format("{}={}", name, value));
    }
    return survey;
}

} // namespace kiln::cl

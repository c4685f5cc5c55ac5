#include "core/os/gpus.h"

#include "core/os/files.h"

#include <unistd.h>

#include <fstream>

namespace kiln::os {

namespace fs = std::filesystem;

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

std::vector<std::string> deniedGpuFiles()
{
    std::vector<fs::path> files = entriesOf("/dev/dri");
    std::erase_if(files, [](const fs::path& file) { return !file.filename().string().starts_with("renderD"); });
    files.insert(files.end(), {"/dev/kfd", "/dev/nvidiactl", "/dev/nvidia-uvm"});
    std::erase_if(files,
                  [](const fs::path& file) { return ::access(file.c_str(), R_OK | W_OK) == 0 || errno == ENOENT; });
    return {files.begin(), files.end()};
}

} // namespace kiln::os

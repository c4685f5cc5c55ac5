#include "core/formats/assembler_log.h"

#include "core/model/text.h"

#include <charconv>

namespace kiln {
namespace {

/// Takes the 12 of "Used 12 registers", given " registers".
void readBefore(std::string_view line, std::string_view unit, std::optional<std::uint64_t>& figure)
{
    const auto end = line.find(unit);
    if (end == std::string_view::npos)
        return;
    const std::string_view digits = line.substr(0, end).substr(line.substr(0, end).rfind(' ') + 1);
    if (std::uint64_t value = 0; std::from_chars(digits.begin(), digits.end(), value).ec == std::errc())
        figure = value;
}

} // namespace

void readAssemblerFigures(std::string_view log, std::vector<KernelInfo>& kernels)
{
    constexpr std::string_view heading = "Function properties for ";
    KernelInfo* kernel = nullptr; // null within a function that is no kernel
    for (const std::string& line : split(log, '\n')) {
        if (const auto at = line.find(heading); at != std::string::npos && line.starts_with("ptxas")) {
            kernel = findNamed(kernels, trimmed(std::string_view(line).substr(at + heading.size())));
        } else if (kernel && kernel->resources) {
            KernelResources& figures = *kernel->resources;
            readBefore(line, " registers", figures.registers);
            readBefore(line, " bytes stack frame", figures.stackBytes);
            readBefore(line, " bytes spill stores", figures.spillStoreBytes);
            readBefore(line, " bytes spill loads", figures.spillLoadBytes);
        }
    }
}

} // namespace kiln

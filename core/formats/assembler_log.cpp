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

std::optional<KernelResources> resourcesInAmdCode(std::string_view assembly, std::string_view kernel)
{
    const auto after = [&](const std::string& start, std::string_view label) -> std::optional<std::uint64_t> {
        const std::size_t at = assembly.find(label, assembly.find(start));
        if (at == std::string_view::npos)
            return {};
        const std::string_view digits = trimmed(assembly.substr(at + label.size(), 24));
        std::uint64_t value = 0;
        std::from_chars(digits.begin(), digits.end(), value);
        return value;
    };
    const std::string descriptor = ".amdhsa_kernel " + std::string(kernel) + "\n";
    const auto registers = after(descriptor, "; TotalNumVgprs:");
    if (!registers)
        return {};
    constexpr std::uint64_t registerBytes = 4;
    const std::uint64_t spilled = after(" " + std::string(kernel) + ".kd\n", ".vgpr_spill_count:").value_or(0);
    return KernelResources{.localBytes = after(descriptor, "; LDSByteSize:").value_or(0),
                           .registers = registers,
                           .stackBytes = after(descriptor, "; ScratchSize:"),
                           .spillStoreBytes = spilled * registerBytes,
                           .wavesPerSimd = after(descriptor, "; Occupancy:")};
}

} // namespace kiln

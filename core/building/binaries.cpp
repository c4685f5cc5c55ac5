#include "core/building/binaries.h"

#include "core/building/builder.h"
#include "core/formats/device_binary.h"
#include "core/formats/files.h"
#include "core/model/text.h"

namespace kiln {
namespace {

const BuiltProgram& choose(const Report& report, const std::string& name)
{
    std::vector<std::string> names;
    for (const auto& program : report.built) {
        if (name.empty() || program->name == name)
            return *program;
        names.push_back(program->name);
    }
    if (findNamed(report.programs, name))
        refuse("The program {} is a library, which is not built alone. Save one that links it.", inQuotes(name));
    refuse("There is no program {}. {}", inQuotes(name), suggestion(name, names));
}

} // namespace

std::string fetchBinary(const Target& target, const BuiltProgram& program, const Control& control)
{
    // The worker may have been restarted since, or have built something else under this name.
    if (!buildOn(target, program.name, program.units, control)->result.succeeded)
        refuse("The program {} no longer builds.", inQuotes(program.name));
    std::string bytes;
    Outcome outcome = attempt([&] {
        bytes = target.driver->ask(ipc::GetBinary{target.device.index, program.name}, {control.stop, control.timeout})
                    .bytes;
    });
    if (outcome.status == Status::Crashed || outcome.status == Status::Timeout)
        outcome.message = fmt::format("The driver of {} {} while making the binary ({}).", target.device.name,
                                      outcome.status == Status::Crashed ? "crashed" : "hung", outcome.message);
    if (!outcome.ok())
        throw Error(std::move(outcome));
    return bytes;
}

void saveBinary(const Report& report, const std::string& program, const std::filesystem::path& path, BinaryFile kind,
                const Control& control)
{
    if (!report.target || report.built.empty())
        refuse("There is no program to save.");
    control.announce("Saving the binary");
    const DeviceInfo& device = report.target->device;
    std::string bytes = fetchBinary(*report.target, choose(report, program), control);
    if (kind == BinaryFile::Checked)
        bytes = packDeviceBinary({device.platform, device.name, device.driverVersion, std::move(bytes)});
    writeAtomically(path, [&](const ByteSink& write) { write(bytes); });
}

} // namespace kiln

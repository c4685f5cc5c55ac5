#include "core/building/units.h"

#include "core/building/llvm_ir.h"
#include "core/formats/device_binary.h"
#include "core/formats/driver_binary.h"
#include "core/formats/files.h"
#include "core/formats/spirv.h"
#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/text.h"
#include "core/sources/sources.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

/// `take` turns the file's content into code. Its errors are worded so that they can follow the file's name.
template<typename Take>
std::string readCode(const fs::path& path, Take take)
{
    const std::uint64_t size = readableSize(path);
    if (size > limits::binaryBytes)
        refuse("{} is larger than the limit of {}.", path.string(), formatBytes(limits::binaryBytes));
    std::string code = readPart(path, 0, size);
    if (const Outcome outcome = attempt([&] { code = take(std::move(code)); }); !outcome.ok())
        refuse("{} {}", path.filename().string(), outcome.message);
    return code;
}

std::string readSpirv(const fs::path& path, const FileContext& files, const DeviceInfo* device,
                      std::vector<Diagnostic>& diagnostics)
{
    if (device && !device->takesSpirv)
        refuse("{} ({}) does not take SPIR-V. Choose a device that has it in CL_DEVICE_IL_VERSION, or give the "
               "program's sources.",
               device->name, device->id);
    if (isLlvmIr(path))
        return spirvFromIr(path, extensionOf(path) == ".ll" ? contentOf(path, files) : readCode(path, std::identity()),
                           diagnostics);
    return readCode(path, [](std::string code) {
        checkSpirv(code);
        return code;
    });
}

/// Checks the little that can be checked of a binary that came straight from clGetProgramInfo.
void checkRaw(std::string_view code, const DeviceInfo* device)
{
    if (code.empty())
        refuse("is empty, so it is no device binary.");
    if (isSpirv(code))
        refuse(R"(is SPIR-V, not a device binary. Name it with "spirv".)");
    const BinaryKind kind = binaryKind(code);
    if (const std::string_view platform = platformOf(kind); device && !platform.empty() && platform != device->platform)
        refuse("was made for another device: it is a binary for {}, and {} is a device of {}.", platform, device->name,
               device->platform);
    if (kind != BinaryKind::Pocl)
        return;
    if (const auto files = packedFiles(code); files.empty() || !std::ranges::all_of(files, &PackedFile::isWhole))
        refuse("is damaged: the binary is cut short. Save it again from the source.");
}

std::string readBinary(const fs::path& path, const DeviceInfo* device, std::vector<Diagnostic>& warnings)
{
    return readCode(path, [&](std::string file) {
        if (!isDeviceBinary(file)) {
            checkRaw(file, device);
            warnings.push_back(
                {.severity = Severity::Note,
                 .message = fmt::format("{} was not saved by Kiln, so it has no checksum and is taken on trust.",
                                        path.filename().string())});
            return file;
        }
        DeviceBinary binary = unpackDeviceBinary(file);
        if (device && (binary.device != device->name || binary.platform != device->platform))
            refuse(
                "was made for another device: {} ({}), not {} ({}). Choose that device, or save a binary for this one.",
                binary.device, binary.platform, device->name, device->platform);
        if (device && binary.driverVersion != device->driverVersion)
            warnings.push_back(
                {.severity = Severity::Warning,
                 .message = fmt::format("{} was made by version {} of the driver, and this is {}.",
                                        path.filename().string(), binary.driverVersion, device->driverVersion)});
        return std::move(binary.code);
    });
}

} // namespace

BuildUnit gatherUnit(const ProgramSpec& spec, const Scope& scope, const FileContext& files, const DeviceInfo* device,
                     std::vector<Diagnostic>& warnings)
{
    if (std::ranges::any_of(spec.sources, isLlvmIr)) {
        if (spec.sources.size() > 1)
            refuse("LLVM IR must be a program's only source. Join it to others with \"link\".");
        BuildUnit unit{spec.name, BuildUnit::Form::Spirv};
        unit.source.options = gatherOptions(spec, scope, files);
        unit.code = readSpirv(files.resolve(spec.sources.front()), files, device, warnings);
        return unit;
    }
    if (!spec.isCompiled())
        return {spec.name, BuildUnit::Form::Source, gatherProgram(spec, scope, files)};
    // The launch would follow the param while the code kept the value that it was compiled with.
    for (const auto& [key, entries] : {std::pair("defines", &spec.defines), std::pair("typedefs", &spec.typedefs)}) {
        for (const Definition& entry : *entries) {
            if (entry.value.find("${") != std::string::npos)
                throw Error({Status::Invalid,
                             "The program is compiled already, so a param cannot change it. Remove this entry, or give "
                             "the program's sources.",
                             joinPlace(key, entry.name)});
        }
    }
    if (!spec.defines.empty() || !spec.typedefs.empty() || !spec.include.empty() || spec.isTemplate)
        warnings.push_back(
            {.severity = Severity::Warning,
             .message = fmt::format(
                 "The program {} is compiled already, so defines, typedefs, include and template have no effect on it.",
                 inQuotes(spec.name))});
    BuildUnit unit{spec.name, spec.spirv.empty() ? BuildUnit::Form::Binary : BuildUnit::Form::Spirv};
    unit.source.options = gatherOptions(spec, scope, files);
    unit.code = spec.spirv.empty()
                  ? at("binary", [&] { return readBinary(files.resolve(spec.binary), device, warnings); })
                  : at("spirv", [&] { return readSpirv(files.resolve(spec.spirv), files, device, warnings); });
    return unit;
}

void recogniseCompiled(ProgramSpec& spec, const FileContext& files)
{
    if (spec.sources.size() != 1)
        return;
    const fs::path path = files.resolve(spec.sources.front());
    const std::string head = readPart(path, 0, 4096);
    const BinaryKind kind = binaryKind(head);
    // PTX is text, which a kernel's comment may quote.
    if (isSpirv(head))
        spec.spirv = spec.sources.front();
    else if (path.extension() != ".cl" && (isDeviceBinary(head) || kind != BinaryKind::Unknown))
        spec.binary = spec.sources.front();
    if (spec.isCompiled())
        spec.sources.clear();
}

} // namespace kiln

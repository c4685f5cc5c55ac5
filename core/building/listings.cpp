#include "core/building/listings.h"

#include "core/building/binaries.h"
#include "core/building/builder.h"
#include "core/building/tools.h"
#include "core/formats/assembler_log.h"
#include "core/formats/driver_binary.h"
#include "core/model/cuda.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <charconv>

namespace kiln {
namespace {

constexpr const char* outdatedTool = "cannot read the driver's code, and may be older than the driver's compiler";

template<typename Make>
Listing listing(std::string title, std::string comment, Make make)
{
    Listing result{.title = std::move(title), .comment = std::move(comment)};
    Outcome outcome = attempt([&] { result.code = make(); });
    if (outcome.status == Status::Stopped)
        throw Error(std::move(outcome));
    result.problem =
        outcome.ok() && result.code.text.empty() ? "The driver's binary holds no such code." : outcome.message;
    return result;
}

TracedCode assembly(const std::vector<PackedFile>& files, const std::stop_token& stop)
{
    std::string text;
    for (const PackedFile& file : files) {
        // The other shared objects are copies for the local sizes that happen to have run.
        if (file.path.ends_with(".so") && file.path.find("/0-0-0") != std::string_view::npos)
            text += runTool({"objdump", "binutils", outdatedTool}, {"-d", "-l", "-j", ".text", "--no-show-raw-insn"},
                            file.content, stop);
    }
    TracedCode code = traceDisassembly(text);
    if (!code.text.empty()) {
        code.text.insert(0, "# For any local size. Each launch runs a copy that is specialised to its own.\n\n");
        code.origins.insert(code.origins.begin(), 2, {});
    }
    return code;
}

/// A driver sees copies of the user's files, whose paths end as the originals' do.
std::string userFileOf(const std::filesystem::path& compiled, const ProgramSource& source)
{
    const auto sharedParts = [&](const SourceFile& file) {
        const std::filesystem::path own = file.path, other = compiled.lexically_normal();
        const std::vector<std::filesystem::path> a(own.begin(), own.end()), b(other.begin(), other.end());
        return std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
    };
    const auto best = std::ranges::max_element(source.files, {}, sharedParts);
    return best != source.files.end() && sharedParts(*best) > 0 ? best->path : compiled.string();
}

void nameUserFiles(Listing& listing, const BuiltProgram& program)
{
    const ProgramSource source = joinedSource(program.units);
    for (std::string& file : listing.code.files)
        file = userFileOf(file, source);
}

/// The option that adds a line table to a build and leaves its code as it is; empty if Kiln knows none.
std::string lineTableOption(const DeviceInfo& device)
{
    if (contains(device.dialect.extensions, "cl_nv_compiler_options"))
        return "-nv-line-info";
    return device.platform == "Portable Computing Language" ? "-g" : "";
}

/// The disassembler must be as new as the driver's compiler, which the distribution's default often is not.
Tool disassemblerFor(std::string_view bitcode, const char* name)
{
    constexpr std::string_view mark = "clang version ";
    Tool tool{name, "llvm", outdatedTool};
    if (const std::size_t at = bitcode.find(mark); at != std::string_view::npos) {
        std::from_chars(bitcode.data() + at + mark.size(), bitcode.data() + bitcode.size(), tool.oldest);
        tool.package = fmt::format("llvm-{}", tool.oldest);
    }
    return tool;
}

} // namespace

std::size_t Listing::startOf(const std::string& kernel) const
{
    for (const std::string& name :
         {kernelIdentifier(kernel), "_cl_" + kernel}) { // as PoCL renames one that is named like a built-in
        for (const std::string& mark : {".entry " + name + "(", "void @" + name + "(",
                                        "<_pocl_kernel_" + name + "_workgroup>:", "; @" + name + "\n"}) {
            if (const auto at = code.text.find(mark); at != std::string::npos)
                return code.text.rfind('\n', at) + 1;
        }
    }
    return std::string::npos;
}

std::vector<std::size_t> Listing::rowsFrom(const std::string& file, int line) const
{
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < code.origins.size(); ++row) {
        if (code.origins[row].line == line && line > 0 && code.files[code.origins[row].file] == file)
            rows.push_back(row);
    }
    return rows;
}

Listing intermediateCodeOf(std::string_view binary, const std::stop_token& stop)
{
    return listing("LLVM IR", ";", [&] {
        std::string_view bitcode = binaryKind(binary) == BinaryKind::Bitcode ? binary : "";
        for (const PackedFile& file :
             binaryKind(binary) == BinaryKind::Pocl ? packedFiles(binary) : std::vector<PackedFile>())
            bitcode = file.path == "/program.bc" ? file.content : bitcode;
        if (bitcode.empty())
            return TracedCode();
        // The built-ins that PoCL links in have invalid debug information, for which LLVM would drop all of it.
        std::string text = runTool(disassemblerFor(bitcode, "llvm-dis"), {"-o", "-"}, bitcode, stop);
        if (text.find("Dwarf Version") != std::string::npos && text.find("!DILocation") == std::string::npos)
            text = runTool(disassemblerFor(bitcode, "llvm-extract"), {"-S", "--delete", "--rfunc=^_Z", "-o", "-"},
                           bitcode, stop);
        return traceLlvm(text);
    });
}

std::vector<Listing> listingsOf(std::string_view binary, const std::stop_token& stop)
{
    switch (binaryKind(binary)) {
    case BinaryKind::Ptx:
        return {{.title = "PTX", .code = traceAssembly(binary.substr(0, binary.find('\0'))), .comment = "//"}};
    case BinaryKind::Bitcode: return {intermediateCodeOf(binary, stop)};
    case BinaryKind::Pocl:
        return {intermediateCodeOf(binary, stop),
                listing("Assembly", "# ", [&] { return assembly(packedFiles(binary), stop); })};
    case BinaryKind::Unknown: break;
    }
    return {{.title = "Binary",
             .problem = fmt::format("Kiln cannot read this driver's binary ({}). Save it with Workspace > Program > "
                                    "Save Binary for the vendor's tools.",
                                    formatBytes(binary.size()))}};
}

std::vector<Listing> tracedListingsOf(const Target& target, const BuiltProgram& program, const Control& control)
{
    BuiltProgram traced = program;
    if (const std::string option = lineTableOption(target.device); !option.empty() && program.hasSource()) {
        traced.name += " (with lines)";
        for (BuildUnit& unit : traced.units)
            unit.source.options.push_back(option);
    }
    const bool takesOption = buildOn(target, traced.name, traced.units, control)->result.succeeded;
    std::vector<Listing> listings =
        listingsOf(fetchBinary(target, takesOption ? traced : program, control), control.stop);
    for (Listing& listing : listings)
        nameUserFiles(listing, program);
    return listings;
}

AmdListing amdListingOf(Instrumenter& instrumenter, const BuiltProgram& program, const Control& control)
{
    AmdListing amd;
    amd.listing = listing(fmt::format("AMD {}", Instrumenter::amdProcessor), ";", [&] {
        const std::string text = instrumenter.compileForAmd(program, control);
        for (const KernelInfo& kernel : program.result.kernels) {
            if (const auto resources = resourcesInAmdCode(text, kernelIdentifier(kernel.name)))
                amd.resources[kernel.name] = *resources;
        }
        return traceAssembly(text);
    });
    nameUserFiles(amd.listing, program);
    return amd;
}

} // namespace kiln

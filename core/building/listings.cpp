#include "core/building/listings.h"

#include "core/building/tools.h"
#include "core/formats/driver_binary.h"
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
    Outcome outcome = attempt([&] { result.text = make(); });
    if (outcome.status == Status::Stopped)
        throw Error(std::move(outcome));
    result.problem = outcome.ok() && result.text.empty() ? "The driver's binary holds no such code." : outcome.message;
    return result;
}

/// Leaves out the heading and the start-up code that every shared object has.
std::string ownFunctions(std::string_view disassembly)
{
    const std::array<std::string_view, 5> startUp{"<deregister_tm_clones>:", "<register_tm_clones>:",
                                                  "<__do_global_dtors_aux>:", "<frame_dummy>:", "<call_weak_fn>:"};
    std::string text;
    bool isWanted = false;
    for (const std::string& line : split(disassembly, '\n')) {
        const bool isLabel = line.ends_with(">:");
        const std::string_view shown = std::string_view(line).substr(isLabel ? line.find(' ') + 1 : 0);
        isWanted = isLabel ? !contains(startUp, shown) : isWanted;
        if (isWanted)
            text.append(isLabel ? "\n" : "").append(shown).append("\n");
    }
    return text;
}

std::string assembly(const std::vector<PackedFile>& files, const std::stop_token& stop)
{
    std::string text;
    for (const PackedFile& file : files) {
        // The other shared objects are copies for the local sizes that happen to have run.
        if (file.path.ends_with(".so") && file.path.find("/0-0-0") != std::string_view::npos)
            text += ownFunctions(runTool({"objdump", "binutils", outdatedTool},
                                         {"-d", "-j", ".text", "--no-show-raw-insn"}, file.content, stop));
    }
    return text.empty() ? text
                        : "# For any local size. Each launch runs a copy that is specialised to its own.\n" + text;
}

/// The disassembler must be as new as the driver's compiler, which the distribution's default often is not.
Tool disassemblerFor(std::string_view bitcode)
{
    constexpr std::string_view mark = "clang version ";
    Tool tool{"llvm-dis", "llvm", outdatedTool};
    if (const std::size_t at = bitcode.find(mark); at != std::string_view::npos) {
        std::from_chars(bitcode.data() + at + mark.size(), bitcode.data() + bitcode.size(), tool.oldest);
        tool.package = fmt::format("llvm-{}", tool.oldest);
    }
    return tool;
}

} // namespace

std::size_t Listing::startOf(const std::string& kernel) const
{
    for (const std::string& name : {kernel, "_cl_" + kernel}) { // as PoCL renames one that is named like a built-in
        for (const std::string& mark :
             {".entry " + name + "(", "void @" + name + "(", "<_pocl_kernel_" + name + "_workgroup>:"}) {
            if (const auto at = text.find(mark); at != std::string::npos)
                return text.rfind('\n', at) + 1;
        }
    }
    return std::string::npos;
}

Listing intermediateCodeOf(std::string_view binary, const std::stop_token& stop)
{
    return listing("LLVM IR", ";", [&] {
        std::string_view bitcode = binaryKind(binary) == BinaryKind::Bitcode ? binary : "";
        for (const PackedFile& file :
             binaryKind(binary) == BinaryKind::Pocl ? packedFiles(binary) : std::vector<PackedFile>())
            bitcode = file.path == "/program.bc" ? file.content : bitcode;
        return bitcode.empty() ? "" : runTool(disassemblerFor(bitcode), {"-o", "-"}, bitcode, stop);
    });
}

std::vector<Listing> listingsOf(std::string_view binary, const std::stop_token& stop)
{
    switch (binaryKind(binary)) {
    case BinaryKind::Ptx:
        return {{.title = "PTX", .text = std::string(binary.substr(0, binary.find('\0'))), .comment = "//"}};
    case BinaryKind::Bitcode: return {intermediateCodeOf(binary, stop)};
    case BinaryKind::Pocl:
        return {intermediateCodeOf(binary, stop),
                listing("Assembly", "# ", [&] { return assembly(packedFiles(binary), stop); })};
    case BinaryKind::Unknown: break;
    }
    return {
        {.title = "Binary",
         .problem = fmt::format(
             "Kiln cannot read this driver's binary ({}). Save it with Program > Save Binary for the vendor's tools.",
             formatBytes(binary.size()))}};
}

} // namespace kiln

#include "core/building/llvm_ir.h"

#include "core/building/tools.h"
#include "core/formats/build_log.h"
#include "core/formats/files.h"
#include "core/model/error.h"

namespace kiln {

bool isLlvmIr(const std::filesystem::path& path)
{
    return extensionOf(path) == ".ll" || extensionOf(path) == ".bc";
}

std::string spirvFromIr(const std::filesystem::path& path, std::string code, std::vector<Diagnostic>& diagnostics)
{
    const Tool translator{"llvm-spirv", "llvm-spirv-N, where apt search llvm-spirv gives N",
                          "refuses the IR, which must be for a SPIR target and no newer than it"};
    // The translator cannot read what a newer assembler writes.
    const int version = versionOf(translator);
    const Tool assembler{"llvm-as", version > 0 ? fmt::format("llvm-{}", version) : "llvm", "refuses the IR",
                         Tool().oldest, version};
    const bool isText = extensionOf(path) == ".ll";
    if (isText)
        versionOf(assembler); // throws here if the tool is missing, which is not the IR's fault
    const Outcome outcome = attempt([&] {
        code = runTool(translator, {"-o", "-"}, isText ? runTool(assembler, {"-o", "-"}, code, {}) : code, {});
    });
    if (outcome.ok())
        return code;
    Diagnostic error{.file = path, .message = outcome.message};
    const std::size_t place = outcome.message.find(" program:");
    if (const auto found = place == std::string::npos ? std::vector<Diagnostic>()
                                                      : parseBuildLog(outcome.message.substr(place + 1), {});
        !found.empty())
        error = {Severity::Error, path, found.front().line, found.front().column, found.front().message};
    diagnostics.push_back(error);
    throw Error({Status::BuildError, "The build failed: " + (error.line > 0 ? describeError(error) : error.message)});
}

} // namespace kiln

#include "core/instrumenter/amd_compiler.h"

#include "core/instrumenter/clang_runs.h"
#include "core/model/error.h"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/Support/TargetSelect.h>

#include <filesystem>

namespace kiln {
namespace {

class EmitToMemory : public ::clang::EmitAssemblyAction
{
public:
    EmitToMemory(llvm::SmallString<0>& text, instrument::FirstError& error)
        : m_text(text)
        , m_error(error)
    {
    }

private:
    bool BeginInvocation(::clang::CompilerInstance& compiler) override
    {
        compiler.getDiagnostics().setClient(&m_error, false);
        compiler.setOutputStream(std::make_unique<llvm::raw_svector_ostream>(m_text));
        return true;
    }

    llvm::SmallString<0>& m_text;
    instrument::FirstError& m_error;
};

/// They hold the built-in functions.
std::string deviceLibraries()
{
    const char* chosen = std::getenv("HIP_DEVICE_LIB_PATH");
    for (const char* folder : {chosen ? chosen : "", KILN_CLANG_HEADERS "/../amdgcn/bitcode",
                               "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode", "/opt/rocm/amdgcn/bitcode"}) {
        if (std::error_code absent; std::filesystem::exists(fmt::format("{}/opencl.bc", folder), absent))
            return folder;
    }
    refuse("AMD's code needs AMD's device libraries. Install rocm-device-libs, or set HIP_DEVICE_LIB_PATH to their "
           "folder.");
}

} // namespace

std::string compileForAmd(ProgramSource program, const std::string& processor)
{
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllAsmPrinters();
    llvm::InitializeAllAsmParsers();
    std::vector<std::string> arguments{"-xcl",
                                       "--target=amdgcn-amd-amdhsa",
                                       "-mcpu=" + processor,
                                       "--rocm-device-lib-path=" + deviceLibraries(),
                                       "-O3",
                                       "-gline-tables-only",
                                       "-fverbose-asm",
                                       "-nostdinc",
                                       "-isystem" KILN_CLANG_HEADERS,
                                       "-w",
                                       "-fno-caret-diagnostics",
                                       "-D__OPENCL_VERSION__=200",
                                       "-D__IMAGE_SUPPORT__=1"};
    for (const std::string& folder : program.includeFolders)
        arguments.push_back("-I" + folder);
    std::ranges::copy_if(program.options, std::back_inserter(arguments), [](const std::string& option) {
        constexpr std::array portable{"-cl-std=CL1",    "-cl-std=CL2",  "-cl-std=CL3.0",  "-cl-fast-relaxed-math",
                                      "-cl-mad-enable", "-cl-denorms-", "-cl-finite-",    "-cl-no-signed-zeros",
                                      "-cl-unsafe-",    "-cl-single-",  "-cl-opt-disable"};
        return std::ranges::any_of(portable, [&](const char* start) { return option.starts_with(start); });
    });
    program.driverMacros.clear();
    llvm::SmallString<0> text;
    instrument::FirstError error;
    instrument::runOnProgram(std::make_unique<EmitToMemory>(text, error), program, arguments);
    if (!error.message.empty() || text.empty())
        refuse("Clang cannot compile the program for AMD's {}. {}{}.", processor,
               error.site.line > 0 ? fmt::format("{}:{}: ", error.site.file, error.site.line) : "",
               error.message.empty() ? "It does not take AMD's device libraries" : error.message);
    return std::string(text);
}

} // namespace kiln

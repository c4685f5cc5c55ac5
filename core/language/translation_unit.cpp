#include "core/language/translation_unit.h"

#include "core/language/cuda_headers.h"
#include "core/model/cuda.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <filesystem>

namespace kiln::clang {
namespace {

std::string extensionSwitches(const Dialect& dialect)
{
    // OpenCL C 3.0 has a feature for some extensions, and clang insists that the two agree.
    constexpr std::array<std::pair<std::string_view, std::string_view>, 2> twins{
        {{"cl_khr_fp64", "__opencl_c_fp64"}, {"cl_khr_3d_image_writes", "__opencl_c_3d_image_writes"}}};
    std::string switches = dialect.images ? "-cl-ext=-all,+__opencl_c_images" : "-cl-ext=-all";
    for (const std::string& extension : dialect.extensions)
        switches += ",+" + extension;
    for (const auto& [extension, feature] : twins)
        switches += fmt::format(",{}{}", contains(dialect.extensions, extension) ? '+' : '-', feature);
    return switches;
}

} // namespace

std::vector<std::string> argumentsFor(const ProgramSource& program, const Dialect& dialect)
{
    if (isCuda(program))
        return cuda::clangArguments(program);
    std::vector<std::string> arguments{"-xcl",
                                       dialect.addressBits == 32 ? "--target=spir" : "--target=spir64",
                                       "-cl-std=" + dialect.standard,
                                       "-nostdinc",
                                       "-isystem" KILN_CLANG_HEADERS,
                                       "-ferror-limit=0",
                                       "-fno-spell-checking",
                                       "-Xclang",
                                       extensionSwitches(dialect)};
    // Every driver defines this macro, but clang does not. A driver's own value replaces this one.
    arguments.emplace_back("-D__OPENCL_VERSION__=__OPENCL_C_VERSION__");
    if (dialect.images)
        arguments.emplace_back("-D__IMAGE_SUPPORT__=1");
    for (const std::string& extension : dialect.extensions) {
        if (extension.starts_with("cl_"))
            arguments.push_back("-D" + extension); // clang defines only those that it knows
    }
    for (const std::string& folder : program.includeFolders)
        arguments.push_back("-I" + folder);
    for (const std::string& option : program.options) {
        if (option == "-cl-std=CL3.1") // libclang 16 does not know this version
            arguments.emplace_back("-cl-std=CL3.0");
        else if (option.starts_with("-cl-std=") || option == "-cl-fast-relaxed-math"
                 || option == "-cl-single-precision-constant")
            arguments.push_back(option);
    }
    return arguments;
}

std::string includeLines(const std::vector<std::string>& paths)
{
    std::string lines;
    for (const std::string& path : paths)
        lines += fmt::format("#include \"{}\"\n", path);
    return lines;
}

std::vector<CXUnsavedFile> unsavedFiles(const ProgramSource& program, const std::string& main)
{
    std::vector<CXUnsavedFile> files{{mainFile, main.data(), main.size()},
                                     {driverMacrosFile, program.driverMacros.data(), program.driverMacros.size()},
                                     {preludeFile, program.prelude.data(), program.prelude.size()}};
    for (const SourceFile& file : program.files)
        files.push_back({file.path.c_str(), file.text.data(), file.text.size()});
    if (isCuda(program))
        std::ranges::copy(cuda::builtinHeaders(), std::back_inserter(files));
    return files;
}

UnitHandle parse(CXIndex index, const std::string& file, const std::vector<std::string>& arguments,
                 std::vector<CXUnsavedFile> files, unsigned options)
{
    std::vector<const char*> pointers;
    pointers.reserve(arguments.size());
    for (const std::string& argument : arguments)
        pointers.push_back(argument.c_str());

    CXTranslationUnit unit = nullptr;
    const CXErrorCode code = clang_parseTranslationUnit2(
        index, file.c_str(), pointers.data(), static_cast<int>(pointers.size()), files.data(),
        static_cast<unsigned>(files.size()), options | CXTranslationUnit_KeepGoing, &unit);
    UnitHandle handle(unit, clang_disposeTranslationUnit);
    if (code == CXError_Crashed)
        throw Error({Status::Crashed, "libclang crashed"});
    if (code != CXError_Success)
        refuse("libclang does not take the program's options");
    return handle;
}

TranslationUnit::TranslationUnit(const ProgramSource& program, const Dialect& dialect)
{
    const std::string main = includeLines({driverMacrosFile, preludeFile}) + includeLines(program.sources);
    m_unit = parse(m_index.get(), mainFile, argumentsFor(program, dialect), unsavedFiles(program, main));
}

bool TranslationUnit::hasErrors() const
{
    bool found = false;
    for (unsigned i = 0; !found && i < clang_getNumDiagnostics(m_unit.get()); ++i) {
        CXDiagnostic diagnostic = clang_getDiagnostic(m_unit.get(), i);
        found = clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error;
        clang_disposeDiagnostic(diagnostic);
    }
    return found;
}

std::vector<std::string> includedFilesOf(CXTranslationUnit unit, const ProgramSource& program)
{
    std::vector<CXFile> included;
    const auto collect = [](CXFile file, CXSourceLocation*, unsigned, CXClientData list) {
        static_cast<std::vector<CXFile>*>(list)->push_back(file);
    };
    clang_getInclusions(unit, collect, &included);
    std::vector<std::string> files;
    for (CXFile file : included) {
        const std::filesystem::path path = take(clang_getFileName(file));
        // To clang, a header in a CUDA source's own folder can be a system header too.
        const bool isUsers = program.file(path.string()) || contains(program.includeFolders, path.parent_path())
                          || !(path.string().starts_with(virtualFolder)
                               || clang_Location_isInSystemHeader(clang_getLocationForOffset(unit, file, 0)));
        if (isUsers)
            files.push_back(path);
    }
    return files;
}

} // namespace kiln::clang

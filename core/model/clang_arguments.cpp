#include "core/model/clang_arguments.h"

#include "core/model/text.h"

#include <fmt/format.h>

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

std::vector<std::string> openClArguments(const ProgramSource& program, const Dialect& dialect, std::string_view headers)
{
    std::vector<std::string> arguments{"-xcl",
                                       dialect.addressBits == 32 ? "--target=spir" : "--target=spir64",
                                       "-cl-std=" + dialect.standard,
                                       "-nostdinc",
                                       fmt::format("-isystem{}", headers),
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

std::string mainText(const ProgramSource& program)
{
    return includeLines({driverMacrosFile, preludeFile}) + includeLines(program.sources);
}

} // namespace kiln::clang

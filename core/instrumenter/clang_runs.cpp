#include "core/instrumenter/clang_runs.h"

#include "core/model/clang_arguments.h"

#include <clang/Tooling/Tooling.h>

namespace kiln::instrument {

void runOnProgram(std::unique_ptr<::clang::FrontendAction> action, const ProgramSource& program,
                  const std::vector<std::string>& arguments, const std::string& main)
{
    ::clang::tooling::FileContentMappings files{{kiln::clang::driverMacrosFile, program.driverMacros},
                                                {kiln::clang::preludeFile, program.prelude}};
    for (const SourceFile& file : program.files)
        files.emplace_back(file.path, file.text);
    ::clang::tooling::runToolOnCodeWithArgs(std::move(action), main.empty() ? kiln::clang::mainText(program) : main,
                                            arguments, kiln::clang::mainFile, "kiln",
                                            std::make_shared<::clang::PCHContainerOperations>(), files);
}

} // namespace kiln::instrument

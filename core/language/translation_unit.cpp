#include "core/language/translation_unit.h"

#include "core/model/cuda.h"
#include "core/model/error.h"
#include "core/model/text.h"
#include "core/toolkit/headers.h"

#include <filesystem>
#include <span>

namespace kiln::clang {

std::vector<std::string> argumentsFor(const ProgramSource& program, const Dialect& dialect)
{
    return isCuda(program) ? cuda::clangArguments(program, KILN_CLANG_HEADERS)
                           : openClArguments(program, dialect, KILN_CLANG_HEADERS);
}

std::vector<CXUnsavedFile> unsavedFiles(const ProgramSource& program, const std::string& main)
{
    std::vector<CXUnsavedFile> files{{mainFile, main.data(), main.size()},
                                     {driverMacrosFile, program.driverMacros.data(), program.driverMacros.size()},
                                     {preludeFile, program.prelude.data(), program.prelude.size()}};
    for (const SourceFile& file : program.files)
        files.push_back({file.path.c_str(), file.text.data(), file.text.size()});
    for (const SourceFile& file : isCuda(program) ? std::span(cuda::toolkitHeaders()) : std::span<const SourceFile>())
        files.push_back({file.path.c_str(), file.text.data(), file.text.size()});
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
    const std::string main = mainText(program);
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

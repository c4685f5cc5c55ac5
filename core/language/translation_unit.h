#pragma once

#include "core/language/cursor.h"
#include "core/model/clang_arguments.h"

#include <memory>

namespace kiln::clang {

using IndexHandle = std::unique_ptr<void, void (*)(CXIndex)>;
using UnitHandle = std::unique_ptr<CXTranslationUnitImpl, void (*)(CXTranslationUnit)>;

std::vector<std::string> argumentsFor(const ProgramSource& program, const Dialect& dialect);
/// The results point into both arguments. `main` is the text of mainFile.
std::vector<CXUnsavedFile> unsavedFiles(const ProgramSource& program, const std::string& main);
UnitHandle parse(CXIndex index, const std::string& file, const std::vector<std::string>& arguments,
                 std::vector<CXUnsavedFile> files, unsigned options = 0);

/// The user's files that were included.
std::vector<std::string> includedFilesOf(CXTranslationUnit unit, const ProgramSource& program);

/// A program, parsed as the device's compiler would see it.
class TranslationUnit
{
public:
    TranslationUnit(const ProgramSource& program, const Dialect& dialect);

    CXCursor root() const { return clang_getTranslationUnitCursor(m_unit.get()); }
    bool hasErrors() const;
    CXTranslationUnit get() const { return m_unit.get(); }

private:
    IndexHandle m_index{clang_createIndex(0, 0), clang_disposeIndex};
    UnitHandle m_unit{nullptr, clang_disposeTranslationUnit};
};

} // namespace kiln::clang

#pragma once

#include "core/language/cursor.h"
#include "core/model/device.h"
#include "core/model/program.h"

#include <memory>

namespace kiln::clang {

/// A program, parsed as the device's compiler would see it.
class TranslationUnit
{
public:
    TranslationUnit(const ProgramSource& program, const Dialect& dialect);

    CXCursor root() const { return clang_getTranslationUnitCursor(m_unit.get()); }
    bool hasErrors() const;
    /// The user's files that were included.
    std::vector<std::string> includedFiles() const;

private:
    std::unique_ptr<void, void (*)(CXIndex)> m_index{clang_createIndex(0, 0), clang_disposeIndex};
    std::unique_ptr<CXTranslationUnitImpl, void (*)(CXTranslationUnit)> m_unit{nullptr, clang_disposeTranslationUnit};
};

} // namespace kiln::clang

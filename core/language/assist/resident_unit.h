#pragma once

#include "core/language/translation_unit.h"
#include "core/model/code.h"

namespace kiln::clang {

using CompletionResults = std::unique_ptr<CXCodeCompleteResults, void (*)(CXCodeCompleteResults*)>;

/// A program that stays parsed while one of its files is edited.
///
/// libclang precompiles the directives at the top of the main file. The last source is therefore the main file while it
/// is the one edited, and its headers are read once. Any other file would void that preamble with each key, so for
/// those the main file is a list of includes that stays outside it.
class ResidentUnit
{
public:
    explicit ResidentUnit(const CodeContext& context);

    /// Whether the context differs from this unit's only in the files' texts.
    bool suits(const CodeContext& context) const;
    /// Reparses if anything has changed.
    void update(const CodeContext& context);
    /// Uses the context's own texts, so update() need not come first. Returns null if libclang has no answer.
    CompletionResults completeAt(const CodeContext& context, std::size_t offset);

    CXTranslationUnit get() const { return m_unit.get(); }
    const ProgramSource& program() const { return m_context.program; }
    /// The file that is edited, and its text.
    CXFile file() const { return clang_getFile(get(), m_context.file.c_str()); }
    const std::string& text() const { return m_context.program.file(m_context.file)->text; }
    /// For each header, the offset of the #include in the edited file that leads to it.
    std::vector<std::pair<CXFile, std::size_t>> headers() const;
    /// False for a header that the program does not reach with its present defines, which is then read after it.
    bool isReached() const { return m_isReached; }

private:
    std::string mainText(const CodeContext& context) const;
    void reparse();
    void reachFile();

    CodeContext m_context;
    bool m_isReached = true;
    IndexHandle m_index{clang_createIndex(1, 0), clang_disposeIndex}; ///< walks leave out the preamble
    UnitHandle m_unit{nullptr, clang_disposeTranslationUnit};
};

} // namespace kiln::clang

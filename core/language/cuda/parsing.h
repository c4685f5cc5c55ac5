#pragma once

#include "core/language/cuda/source_errors.h"
#include "core/language/translation_unit.h"

namespace kiln::cuda {

class CudaUnit
{
public:
    explicit CudaUnit(const ProgramSource& program);

    /// The kernels in source order. A template appears once for each instance that the source names.
    const std::vector<CXCursor>& kernels() const { return m_kernels; }
    /// The user's declarations, from all namespaces.
    const std::vector<CXCursor>& declarations() const { return m_outline.declarations; }
    /// The user's files that were included.
    const std::vector<std::string>& includedFiles() const { return m_outline.files; }

    /// The errors that make every kernel unreliable, and warnings about code that is skipped.
    std::vector<Diagnostic> remarks() const;
    /// Throws the first error that could change what a declaration means.
    void requireSound(CXCursor declaration) const;

private:
    void read(const std::string& more);
    void collect(CXCursor scope, const std::set<CXFile>& userFiles);
    std::string instantiations() const;
    std::vector<CXCursor> findInstances();

    const ProgramSource& m_program;
    std::vector<std::string> m_arguments;
    IndexHandle m_index{clang_createIndex(0, 0), clang_disposeIndex};
    UnitHandle m_unit{nullptr, clang_disposeTranslationUnit};
    Outline m_outline;
    std::optional<SourceErrors> m_errors;
    std::vector<CXCursor> m_kernels;
    std::map<std::string, SourceError> m_lostInstances; ///< by the template's name: why one is left out
};

} // namespace kiln::cuda

#pragma once

#include "core/language/cuda/syntax.h"
#include "core/language/translation_unit.h"

namespace kiln::cuda {

/// A program, parsed as CUDA. No toolkit and no standard library are there, so host code is full of errors: only those
/// in what the kernels use count.
class CudaUnit
{
public:
    explicit CudaUnit(const ProgramSource& program);

    /// In the order of the source. A template is there once for each instance that the source names.
    const std::vector<CXCursor>& kernels() const { return m_kernels; }
    /// The user's, from all namespaces.
    const std::vector<CXCursor>& declarations() const { return m_declarations; }
    std::vector<std::string> includedFiles() const { return includedFilesOf(m_unit.get()); }

    /// The errors that leave no kernel to be trusted, and warnings of what is passed over.
    std::vector<Diagnostic> remarks() const;
    /// Throws the first error in a declaration, in a type that it names, or in another function of its name.
    void requireSound(CXCursor declaration) const;

private:
    struct Problem
    {
        Place place;
        std::string message;
    };

    void read(const std::string& more);
    void collect(CXCursor scope);
    std::string instantiations() const;
    const Problem* problemIn(CXCursor declaration) const;

    const ProgramSource& m_program;
    IndexHandle m_index{clang_createIndex(0, 0), clang_disposeIndex};
    UnitHandle m_unit{nullptr, clang_disposeTranslationUnit};
    std::vector<Problem> m_problems;
    std::vector<CXCursor> m_declarations, m_kernels;
};

} // namespace kiln::cuda

#pragma once

#include "core/model/cuda.h"
#include "core/translator/source_errors.h"

#include <functional>

namespace kiln::cuda {

/// A CUDA program as Clang has read it.
class CudaUnit
{
public:
    /// Calls `use` with the unit. `more` is source that follows the program's.
    static void read(const ProgramSource& program, const std::vector<std::string>& macros, const std::string& more,
                     const std::function<void(const CudaUnit&)>& use);

    CudaUnit(const Outline& outline, const std::vector<ClangError>& errors, std::vector<std::string> files);

    const ASTContext& context() const { return *m_outline.context; }
    const Outline& outline() const { return m_outline; }
    const SourceErrors& errors() const { return m_errors; }
    /// The user's files that were included.
    const std::vector<std::string>& includedFiles() const { return m_files; }
    /// A source may have its own uint64_t, where nvcc would not have included <stdint.h>.
    bool redefinesType() const { return m_redefinesType; }

    /// Throws the first error that could change what a declaration means.
    void requireSound(const NamedDecl* declaration) const;
    /// Its column counts bytes.
    Diagnostic diagnosticAt(SourceLocation location, Severity severity = Severity::Error,
                            std::string message = {}) const;

private:
    const Outline& m_outline;
    SourceErrors m_errors;
    std::vector<std::string> m_files;
    bool m_redefinesType;
    mutable std::set<const Decl*> m_sound;
    mutable std::map<FileID, std::string> m_paths;
};

} // namespace kiln::cuda

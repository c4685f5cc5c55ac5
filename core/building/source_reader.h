#pragma once

#include "core/ipc/child.h"

namespace kiln {

/// Asks a kiln-lang process for programs' signatures. Calls block, and come from one thread at a time.
class SourceReader
{
public:
    struct Answer
    {
        SourceReading reading; ///< empty if libclang failed
        std::string failure; ///< why libclang failed
    };

    SourceReader();

    /// Throws only when stopped. A failure of libclang is returned, since the driver may still build the program.
    Answer read(const std::string& name, const ProgramSource& source, const Dialect& dialect,
                const std::stop_token& stop);
    /// Returns nothing if libclang failed, and throws an Error when stopped.
    std::optional<FeatureUses> findFeatures(const std::string& name, const ProgramSource& source,
                                            const Dialect& dialect, const std::stop_token& stop);
    /// This one asks a kiln-instrumenter. Its failure is an Error, since no driver can read CUDA.
    const Translation& translate(const std::string& name, const ProgramSource& source, const Dialect& dialect,
                                 const std::stop_token& stop);
    /// Drops the cached answer for a program, since a header that was missing may exist by the next read.
    void forget(const std::string& name) { m_known.erase(name); }

private:
    struct Known
    {
        ProgramSource source;
        Dialect dialect;
        Answer answer;
        std::optional<FeatureUses> features; ///< absent until findFeatures() is called
    };

    struct Translated
    {
        ProgramSource source;
        Dialect dialect;
        Translation translation;
    };

    ipc::Child m_process, m_translator;
    std::map<std::string, Known> m_known; ///< the last answer for each program
    std::map<std::string, Translated> m_translated;
};

/// The kernels that the driver built, each with libclang's fuller signature where the two agree.
std::vector<KernelInfo> mergeKernels(std::vector<KernelInfo> built, const std::vector<KernelInfo>& read);

} // namespace kiln

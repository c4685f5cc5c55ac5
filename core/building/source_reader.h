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
        std::string failure; ///< how it failed
    };

    SourceReader();

    /// libclang's failure is no Error, since the driver may still build the program. Being stopped is one.
    Answer read(const std::string& name, const ProgramSource& source, const Dialect& dialect,
                const std::stop_token& stop);
    /// The answer is absent if libclang failed. Being stopped is an Error.
    std::optional<FeatureUses> findFeatures(const std::string& name, const ProgramSource& source,
                                            const Dialect& dialect, const std::stop_token& stop);
    /// Here libclang's failure is an Error, since no driver can read CUDA.
    const Translation& translate(const std::string& name, const ProgramSource& source, const Dialect& dialect,
                                 const std::stop_token& stop);
    /// Has the program read again next time, as a header that was missing may be there by then.
    void forget(const std::string& name) { m_known.erase(name); }

private:
    struct Known
    {
        ProgramSource source;
        Dialect dialect;
        Answer answer;
        std::optional<FeatureUses> features; ///< once they have been asked for
    };

    struct Translated
    {
        ProgramSource source;
        Dialect dialect;
        Translation translation;
    };

    ipc::Child m_process;
    std::map<std::string, Known> m_known; ///< the last answer for each program
    std::map<std::string, Translated> m_translated;
};

/// The kernels that the driver built, each with libclang's fuller signature where the two agree.
std::vector<KernelInfo> mergeKernels(std::vector<KernelInfo> built, const std::vector<KernelInfo>& read);

} // namespace kiln

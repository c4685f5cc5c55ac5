#pragma once

#include "core/building/feature_check.h"
#include "core/building/header_choice.h"

namespace kiln {

/// Builds a job's programs and finds their kernels. Calls block, and come from one thread at a time.
class Builder
{
public:
    struct Request
    {
        const Job& job;
        const Scope& scope;
        const Target* target; ///< may be null without `usesDriver`
        const Control& control;
        bool usesDriver; ///< if false, only libclang reads the programs
        bool skipsUnused = false; ///< a program that no step needs is read, but not sent to the driver
        bool wantsAllKernels = false; ///< a mistake in a CUDA kernel is an error even if no step launches that
    };

    /// Fills in the report's information about programs. After an Error, the report keeps what was found so far.
    void perform(const Request& request, Report& report);

private:
    class Work;

    SourceReader m_reader;
    FeatureCheck m_features{m_reader};
    HeaderChoice m_headers;
};

/// Has the driver build a program unless it holds it already. An Error explains a compiler that crashed or hung.
std::shared_ptr<const BuiltProgram> buildOn(const Target& target, const std::string& name, const BuildUnits& units,
                                            const Control& control);
/// Builds a report's programs in a worker that may not hold them.
void rebuildOn(const Target& target, const Report& report, const Control& control);

} // namespace kiln

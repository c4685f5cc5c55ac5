#pragma once

#include "core/building/source_reader.h"
#include "core/devices/control.h"

#include <deque>

namespace kiln {

/// Has a kiln-instrumenter process rewrite programs, and a driver build the copies. Calls block, and come from one
/// thread at a time.
class Instrumenter
{
public:
    struct Built
    {
        std::string name; ///< under which the worker holds the copy
        InstrumentedProgram program; ///< without its text
    };

    Instrumenter();

    /// All of the original's units must be source. The copy must be able to run groups of `largestGroup` work-items.
    Built build(const BuiltProgram& original, const InstrumenterOptions& options, std::uint64_t largestGroup,
                const Target& target, const Control& control);

private:
    struct Known
    {
        ipc::Instrument request;
        InstrumentedProgram program;
    };

    const InstrumentedProgram& rewrite(ipc::Instrument request, const Control& control);

    ipc::Child m_process;
    SourceReader m_reader;
    std::deque<Known> m_known; ///< the latest few
};

} // namespace kiln

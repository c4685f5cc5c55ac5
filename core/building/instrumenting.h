#pragma once

#include "core/building/source_reader.h"
#include "core/devices/control.h"

#include <deque>

namespace kiln {

/// Has a kiln-instrumenter process rewrite or compile programs, and a driver build the copies. Calls block, and come
/// from one thread at a time.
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
    /// Returns Clang's assembly of a program for the GPU that stands for AMD's, with a line table.
    std::string compileForAmd(const BuiltProgram& program, const Control& control);

    static constexpr std::string_view amdProcessor = "gfx90a";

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

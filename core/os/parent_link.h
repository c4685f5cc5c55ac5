#pragma once

#include "core/os/descriptor.h"

#include <span>
#include <string>

namespace kiln::os {

/// A helper's end of the pipes of a ChildProcess. It takes them off standard input and output, and collects what is
/// printed from then on. A call that finds the parent gone ends the process.
class ParentLink
{
public:
    ParentLink();

    void read(std::span<std::byte> bytes) const;
    void write(std::span<const std::byte> bytes) const;
    void waitUntilPrinted() const;
    /// All that was printed since the last call. It does not wait.
    std::string takePrinted() const;

private:
    Descriptor m_input, m_output;
    Pipe m_printed;
};

} // namespace kiln::os

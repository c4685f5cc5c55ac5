#pragma once

#include "core/ipc/messages.h"

#include <map>

namespace kiln::ipc {

/// Holds a worker's answers against what was asked, so that the rest of Kiln can index and size things by them. A
/// worker may be on another machine, or have had its memory damaged by a kernel.
class Vetter
{
public:
    void noteRequest(const Message& request);
    /// Throws Damage if it does not fit. Takes control characters out of texts, which terminals would obey.
    void check(const Message& request, Message& answer);

private:
    void checkScan(const ScanSlice& request, const ScanState& state);

    std::size_t m_printedBytes = 0; ///< during this request
    std::vector<BufferLayout> m_probes; ///< of the stepped run
    Run m_stepped; ///< the last stepped run, as if it were an ordinary one
    std::uint64_t m_run = 0;
    std::vector<BufferLayout> m_buffers; ///< of that run
    std::map<std::uint64_t, std::shared_ptr<const AnyQuery>> m_scans;
};

} // namespace kiln::ipc

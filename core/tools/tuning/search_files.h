#pragma once

#include "core/sources/job.h"

#include <stop_token>

namespace kiln {

/// The files that a search reads from the disk as it goes: data, expected values and compiled programs.
class SearchFiles
{
public:
    /// The job's sources must be frozen: see withFrozenSources().
    explicit SearchFiles(const Job& job);

    /// A digest of their paths and contents. It reads them all.
    std::string digest(const std::stop_token& stop) const;
    /// Throws if a file has changed since construction, because results from before and after would not be comparable.
    void requireUnchanged() const;

private:
    std::map<std::string, std::string> m_identities; ///< by path
};

} // namespace kiln

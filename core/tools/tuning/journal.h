#pragma once

#include "core/model/device.h"
#include "core/model/tuning.h"
#include "core/sources/job.h"

#include <QFile>
#include <QLockFile>

namespace kiln {

/// Writes a search's results to disk as they come, a line each, so that it can resume after a stop or a kill.
class Journal
{
public:
    /// The file's name is a digest of all that could change a result: the job's frozen sources, its workspace,
    /// `dataDigest`, the device, and how `search` chooses. Throws if the file is in use or cannot be written.
    Journal(const Job& job, const std::string& dataDigest, const DeviceInfo& device, const Search& search);

    /// Returns an earlier search's results. A finished search gives none, unless only its budget ended it and `budget`
    /// is higher. A budget of 0 means no limit.
    std::vector<VariantResult> resume(std::uint64_t budget);
    void clear() { m_file.resize(0); }
    /// These functions throw an Error if writing fails.
    void add(const VariantResult& variant);
    void conclude(bool isSpaceSpent);

private:
    void append(const std::string& line);

    std::vector<TuneAxis> m_axes;
    QFile m_file;
    QLockFile m_lock;
};

} // namespace kiln

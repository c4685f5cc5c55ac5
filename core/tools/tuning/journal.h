#pragma once

#include "core/model/device.h"
#include "core/model/tuning.h"
#include "core/sources/job.h"

#include <QFile>
#include <QLockFile>

namespace kiln {

/// A search's results on disk, a line each as they come, so that it can go on after a stop or a kill.
class Journal
{
public:
    /// Its name comes from all that could change a result: the job's sources, which are frozen, its workspace, the
    /// `dataDigest`, the device, and how `search` chooses. An Error if it cannot be written, or another search has it.
    Journal(const Job& job, const std::string& dataDigest, const DeviceInfo& device, const Search& search);

    /// What an earlier search left. One that ran to its end leaves nothing, unless only its budget ended it and
    /// `budget` is higher; 0 is none.
    std::vector<VariantResult> resume(std::uint64_t budget);
    void clear() { m_file.resize(0); }
    /// These are an Error if the disk refuses.
    void add(const VariantResult& variant);
    void conclude(bool isSpaceSpent);

private:
    void append(const std::string& line);

    std::vector<TuneAxis> m_axes;
    QFile m_file;
    QLockFile m_lock;
};

} // namespace kiln

#pragma once

#include "core/tools/recording/recording.h"

#include <map>

namespace kiln {

/// What a comparison needs of a recording. It outlives the folder.
struct RecordingDigest
{
    /// The names of a captured launch's data files.
    struct Data
    {
        std::vector<std::string> inputs, outputs;
    };

    std::vector<RecordedKernel> kernels;
    std::vector<std::string> edited;
    std::map<std::pair<std::string, std::uint32_t>, Data> captures; ///< by kernel and ordinal
};

RecordingDigest digestOf(const Recording& recording);

struct KernelChange
{
    RecordedKernel before, after; ///< one has no launches if only the other recording has the kernel
    std::uint64_t sameOutputs = 0,
                  otherOutputs = 0; ///< of launches that both captured; other ones need the same inputs

    const std::string& name() const { return (after.launches > 0 ? after : before).name; }
    /// "−42%", of the median; empty if one has no time.
    std::string timeChange() const;
    /// "same", "differ in 2 of 3" or "not compared".
    std::string outputs() const;
};

std::vector<KernelChange> compareRecordings(const RecordingDigest& before, const RecordingDigest& after);

} // namespace kiln

#pragma once

#include "core/formats/data/data_file.h"

namespace kiln {

// The data that Python functions and reference variants gave, for any thread of the process. A recipe is a digest of
// all that a result depends on. The oldest results go once there are too many, or they take too much memory.

std::optional<DataFile> recallComputed(const std::string& recipe);
/// The result's key is its own, since the same recipe may give other data another time.
DataFile keepComputed(const std::string& recipe, const BufferLayout& layout,
                      std::shared_ptr<const os::SharedMemory> memory);

} // namespace kiln

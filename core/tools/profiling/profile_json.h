#pragma once

#include "core/tools/profiling/profile.h"

#include <nlohmann/json_fwd.hpp>

#include <filesystem>

// A profile as `profile --json` prints it. Fields may be added; none is renamed.

namespace kiln {

/// An object with "kernels", "lines", "advice" and the fields beside them.
nlohmann::ordered_json profileToJson(const Profile& profile);
/// Has a key for each figure that is known.
nlohmann::ordered_json metricsToJson(const Metrics& metrics);

/// Reads what a comparison needs: the architecture's name, the figures of kernels and lines, and the advice.
Profile loadProfile(const std::filesystem::path& path);

} // namespace kiln

#pragma once

#include "core/model/tuning.h"

#include <nlohmann/json_fwd.hpp>

// A variant as `tune --json` prints it and a search's journal keeps it. Fields may be added; none is renamed.

namespace kiln {

/// Returns an object whose keys are the axes' names. A text param's value is a string, and any other is a number.
nlohmann::ordered_json paramsToJson(const std::vector<TuneAxis>& axes, const VariantResult& variant);
nlohmann::ordered_json variantToJson(const std::vector<TuneAxis>& axes, const VariantResult& variant);
/// Throws unless it is a whole record with a value for each axis.
VariantResult variantFromJson(const std::vector<TuneAxis>& axes, const nlohmann::ordered_json& object);

} // namespace kiln

#pragma once

#include "core/model/device.h"

namespace kiln::cl {

/// The drivers that the ICD loader would use, and those that are often installed without being registered (which may
/// turn out not to exist). OCL_ICD_VENDORS replaces both. Loads nothing.
std::vector<DriverInfo> findDrivers();

} // namespace kiln::cl

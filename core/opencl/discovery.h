#pragma once

#include "core/model/machine.h"

namespace kiln::cl {

/// Finds the drivers that the ICD loader would use, and those that are often installed without being registered (which
/// may turn out not to exist). OCL_ICD_VENDORS replaces both. Loads nothing.
Survey surveyMachine();

} // namespace kiln::cl

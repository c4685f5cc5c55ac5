#pragma once

#include "core/model/device.h"
#include "core/model/expression.h"
#include "core/model/program.h"
#include "core/sources/job.h"

namespace kiln {

/// Reads a program in whichever form it has. Compiled code that is damaged, or not for `device`, is refused here,
/// before a driver can trip over it. `device` may be null.
BuildUnit gatherUnit(const ProgramSpec& spec, const Scope& scope, const FileContext& files, const DeviceInfo* device,
                     std::vector<Diagnostic>& warnings);

/// If the one source of a program is in fact SPIR-V or a device binary, makes the program say so.
void recogniseCompiled(ProgramSpec& spec, const FileContext& files);

} // namespace kiln

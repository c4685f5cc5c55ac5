#pragma once

#include "core/model/device.h"
#include "core/model/expression.h"
#include "core/model/program.h"
#include "core/sources/job.h"

namespace kiln {

/// Reads a program, whether it is source, SPIR-V or a binary. Compiled code that is damaged or is not for `device` is
/// refused here, because it could crash a driver. `device` may be null.
BuildUnit gatherUnit(const ProgramSpec& spec, const Scope& scope, const FileContext& files, const DeviceInfo* device,
                     std::vector<Diagnostic>& warnings);

/// If a program's only source file is in fact SPIR-V or a device binary, changes `spec` to declare it as that.
void recogniseCompiled(ProgramSpec& spec, const FileContext& files);

} // namespace kiln

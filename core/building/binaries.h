#pragma once

#include "core/building/report.h"
#include "core/building/units.h"

namespace kiln {

/// Returns the driver's binary of a program. This is slow on PoCL, which compiles every kernel for it.
std::string fetchBinary(const Target& target, const BuiltProgram& program, const Control& control);

enum class BinaryFile {
    Checked, ///< with its origin and a checksum
    Raw, ///< as clCreateProgramWithBinary takes it
};

/// Saves one of the programs that a report has built; the first if `program` is empty.
void saveBinary(const Report& report, const std::string& program, const std::filesystem::path& path, BinaryFile kind,
                const Control& control);

} // namespace kiln

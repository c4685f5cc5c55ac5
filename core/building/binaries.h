#pragma once

#include "core/building/report.h"
#include "core/building/units.h"

namespace kiln {

/// What the driver made of a program. PoCL compiles every kernel to give it, which takes a while.
std::string fetchBinary(const Target& target, const BuiltProgram& program, const Control& control);

enum class BinaryFile {
    Checked, ///< with its origin and a checksum
    Raw, ///< as clCreateProgramWithBinary takes it
};

/// Saves one of the programs that a report has built; the first if `program` is empty.
void saveBinary(const Report& report, const std::string& program, const std::filesystem::path& path, BinaryFile kind,
                const Control& control);

} // namespace kiln

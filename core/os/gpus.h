#pragma once

#include "core/model/machine.h"

// Where the system keeps OpenCL drivers and graphics cards.

namespace kiln::os {

/// The folder of the .icd files, each of which names a driver.
constexpr std::string_view vendorsFolder = "/etc/OpenCL/vendors";
/// GPU containers get NVIDIA's library without its .icd file, and Oclgrind ships none.
inline constexpr std::array unregisteredDrivers{"libnvidia-opencl.so.1", "/usr/lib/oclgrind/liboclgrind-rt-icd.so"};

std::vector<Card> findCards();
/// The device files of GPUs that the user may not open.
std::vector<std::string> deniedGpuFiles();

} // namespace kiln::os

#pragma once

#include "app/cli/answer.h"
#include "app/cli/options.h"

#include <iosfwd>

namespace kiln::cli {

/// `options` is null when the flags themselves were wrong.
void printJson(std::ostream& out, const Options* options, const Answer& answer);
void printText(std::ostream& out, std::ostream& errors, const Options* options, const Answer& answer);

/// Parts of printText().
void printDrivers(std::ostream& out, const Answer& answer);
void printDevices(std::ostream& out, const Options& options, const Answer& answer);
void printFaults(std::ostream& out, const Answer& answer);
void printSearch(std::ostream& out, const Search& search);
void printSweep(std::ostream& out, const Sweep& sweep);
void printPeaks(std::ostream& out, const DeviceInfo& device, const Peaks& peaks);

} // namespace kiln::cli

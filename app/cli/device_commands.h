#pragma once

#include "app/cli/answer.h"
#include "app/cli/options.h"

namespace kiln::cli {

bool needsSimulator(const Options& options);

/// Of the machine that the flags name, with the user's added drivers and partitions. An Error if it has no device.
std::vector<DriverStatus> driversFor(const Options& options, Answer& answer);
Target targetFor(const Options& options, Answer& answer);

void listDevices(const Options& options, Answer& answer);
void measureCeilings(const Options& options, Answer& answer);

} // namespace kiln::cli

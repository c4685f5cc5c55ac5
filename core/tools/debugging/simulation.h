#pragma once

#include "core/tools/checking/preparation.h"

namespace kiln {

/// Finds Oclgrind among the drivers, preferring the one on this machine.
std::optional<Target> findSimulator(const std::vector<DriverStatus>& drivers);

/// A job that was built and planned for a real device, prepared to run on the simulator in that device's place.
class Simulation
{
public:
    /// Throws if the simulator is missing or cannot run the job. `run` and `report` come from Pipeline::prepare().
    Simulation(PreparedRun run, const Report& report, const std::optional<Target>& simulator, const Control& control);

    /// A new worker that has built the programs.
    Target start(bool isPartial, const Control& control) const;
    StepSetup setup() const { return {.localSizes = m_localSizes.byGlobalSize}; }

    const PreparedRun& run() const { return m_run; }
    /// Notes on the local sizes that were chosen.
    const std::vector<std::string>& notes() const { return m_localSizes.notes; }

private:
    PreparedRun m_run;
    Target m_real, m_simulator;
    std::vector<std::shared_ptr<const BuiltProgram>> m_programs;
    DefaultLocalSizes m_localSizes;
};

} // namespace kiln

#pragma once

#include "core/pipeline/pipeline.h"
#include "core/planning/planner.h"

namespace kiln {

/// Finds Oclgrind among the drivers, preferring the one on this machine.
std::optional<Target> findSimulator(const std::vector<DriverStatus>& drivers);

/// A job that was built and planned for a real device, prepared to run on the simulator in that device's place.
class Simulation
{
public:
    /// Throws if the simulator is missing or cannot run the job. `run` and `report` come from Pipeline::prepare().
    Simulation(PreparedRun run, const Report& report, const std::optional<Target>& simulator, const Control& control);

    /// A new worker that has built the programs for the task.
    Target start(SimulatorSetup::Task task, bool isPartial, const Control& control) const;
    StepSetup setup() const { return {.localSizes = m_localSizes}; }

    const PreparedRun& run() const { return m_run; }
    /// Notes on the local sizes that were chosen.
    const std::vector<std::string>& notes() const { return m_notes; }

private:
    void chooseLocalSizes(const Report& report, const Control& control);

    PreparedRun m_run;
    Target m_real, m_simulator;
    std::vector<std::shared_ptr<const BuiltProgram>> m_programs;
    std::vector<std::pair<Shape, Shape>> m_localSizes;
    std::vector<std::string> m_notes;
};

/// Builds and plans a job on a device. An Error if that ends without a plan.
PreparedRun planFor(Goal goal, Pipeline& pipeline, const Job& job, const Target& target, const Control& control,
                    Report& report);

} // namespace kiln

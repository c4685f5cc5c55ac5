#include "core/tools/debugging/simulation.h"

#include "core/building/simulated_units.h"
#include "core/formats/build_log.h"
#include "core/model/line_directives.h"
#include "core/model/text.h"

namespace kiln {
namespace {

BuildUnits unitsForSimulator(BuildUnits units)
{
    if (units.size() > 1) // Oclgrind has no breakpoints in a linked program
        units = {asOneUnit(units)};
    for (BuildUnit& unit : units) {
        unit.repairs = {}; // they are for the real device's compiler
        if (auto plain = withoutLineDirectives(unit.source)) // stops need the user's own lines
            unit.source = std::move(*plain);
        std::erase_if(unit.source.options,
                      [](const std::string& option) { return option.starts_with("-cl-nv-") || option == "-Werror"; });
    }
    return units;
}

[[noreturn]] void refuseUnbuilt(const BuiltProgram& built, const DeviceInfo& real)
{
    const std::vector<Diagnostic> diagnostics = parseBuildLog(built.result.logs.back(), joinedSource(built.units));
    const auto error = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
    refuse("Oclgrind cannot build what {} can. It has OpenCL C 1.2 and few extensions. {}", real.name,
           error == diagnostics.end() ? std::string(trimmed(built.result.logs.back()).substr(0, 500))
                                      : describeError(*error));
}

} // namespace

std::optional<Target> findSimulator(const std::vector<DriverStatus>& drivers)
{
    std::optional<Target> found;
    for (const Target& target : targetsOf(drivers)) {
        if (target.device.type == DeviceType::Simulator
            && (!found || (!found->device.host.empty() && target.device.host.empty())))
            found = target;
    }
    return found;
}

Simulation::Simulation(PreparedRun run, const Report& report, const std::optional<Target>& simulator,
                       const Control& control)
    : m_run(std::move(run))
    , m_real(report.target.value())
    , m_programs(report.built)
{
    if (!simulator)
        refuse("This needs the Oclgrind simulator, which was not found. {}", noSimulatorAdvice());
    m_simulator = *simulator;
    for (const BufferPlan& buffer : m_run.plan.buffers) {
        if (buffer.memory != MemoryKind::Buffer)
            at(joinPlace("buffers", buffer.layout.name), [] {
                refuse("Oclgrind has no shared virtual memory (SVM). Make this a plain buffer for the simulator.");
            });
    }
    for (const auto& program : m_programs) {
        for (const BuildUnit& unit : program->units) {
            if (unit.form != BuildUnit::Form::Source)
                at(joinPlace("programs", unit.name),
                   [] { refuse("Oclgrind needs a program's source, and takes no SPIR-V or device binary."); });
        }
    }
    m_localSizes = chooseLocalSizes(m_run.plan, report, control);
}

Target Simulation::start(bool isPartial, const Control& control) const
{
    Target target{m_simulator.driver->clone(SimulatorSetup{m_real.device.limits, isPartial}), m_simulator.device};
    const auto build = [&](const std::string& name, const BuildUnits& units) {
        return buildOn(target, name, units, control);
    };
    for (const auto& program : m_programs) {
        const BuildUnits units = unitsForSimulator(program->units);
        const BuildUnits asOnDevice = withDevicesMacros(units);
        if (asOnDevice != units && build(program->name, asOnDevice)->result.succeeded)
            continue;
        // The device's branch may have what only the device can build, such as inline assembly.
        if (const auto built = build(program->name, units); !built->result.succeeded)
            refuseUnbuilt(*built, m_real.device);
        if (asOnDevice != units)
            requireSameSignatures(program->units, m_real.device, target, control);
    }
    return target;
}

} // namespace kiln

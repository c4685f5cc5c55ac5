#include "core/tools/checking/simulation.h"

#include "core/building/simulated_units.h"
#include "core/formats/build_log.h"
#include "core/model/cuda.h"
#include "core/model/line_directives.h"
#include "core/model/plan_walker.h"
#include "core/model/text.h"
#include "core/tools/checking/builtin_overrides.h"

namespace kiln {
namespace {

using SimulationTask = SimulatorSetup::Task;

/// Each size that is asked about costs PoCL a compilation.
constexpr std::size_t mostAskedSizes = 12;

/// The largest sizes that divide the global one and make at most `most` work-items, dimension 0 first.
Shape dividingLocalSize(const Shape& global, std::uint64_t most, const DeviceLimits& limits)
{
    Shape local;
    for (std::size_t d = 0; d < global.size(); ++d) {
        std::uint64_t size = std::min({most, global[d], limits.groupExtent[d]});
        while (global[d] % size != 0)
            --size;
        local.push_back(size);
        most /= size;
    }
    return local;
}

BuildUnits unitsFor(SimulationTask task, BuildUnits units)
{
    if (task == SimulationTask::Debug && units.size() > 1) // Oclgrind has no breakpoints in a linked program
        units = {asOneUnit(units)};
    for (BuildUnit& unit : units) {
        unit.repairs = {}; // they are for the real device's compiler
        if (auto plain = withoutLineDirectives(unit.source)) // stops and findings need the user's own lines
            unit.source = std::move(*plain);
        std::erase_if(unit.source.options,
                      [](const std::string& option) { return option.starts_with("-cl-nv-") || option == "-Werror"; });
        if (translationIn(unit.source) && (task == SimulationTask::Bounds || task == SimulationTask::BoundsAndRaces))
            unit.source.prelude += fmt::format("#define {} 1\n", checkedMacro);
        if (task == SimulationTask::UnoptimizedCounts) // the worker optimises only if it counts
            unit.source.options.emplace_back("-cl-opt-disable");
        if (task == SimulationTask::Uninitialized) // or a float3 is stored with an unset fourth lane
            unit.source.options.emplace_back("-fpreserve-vec3-type");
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

PreparedRun planFor(Goal goal, Pipeline& pipeline, const Job& job, const Target& target, const Control& control,
                    Report& report)
{
    // The checks do not run here, so an expected file must not get in the way of smaller params.
    Workspace unchecked = *job.workspace;
    unchecked.checks.clear();
    report.workspace = std::make_shared<Workspace>(std::move(unchecked));
    std::optional<PreparedRun> run = pipeline.prepare(goal, job, &target, control, report);
    if (!job.isBare)
        report.workspace = job.workspace;
    if (!run)
        throw Error({Status::BuildError, "The sources have errors."});
    run->plan.checks.clear();
    report.plan = std::make_shared<Plan>(run->plan);
    return std::move(*run);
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
    chooseLocalSizes(report, control);
}

void Simulation::chooseLocalSizes(const Report& report, const Control& control)
{
    const DeviceInfo& device = m_real.device;
    struct Wanted
    {
        std::string kernel;
        std::uint64_t most = 0;
    };
    std::map<Shape, Wanted> wanted;
    for (PlanWalker walker(m_run.plan); const Command* command = walker.next();) {
        const auto* number = std::get_if<PlanStep::Launch>(&command->step->action);
        const LaunchPlan* launch = number ? &m_run.plan.launches[number->index] : nullptr;
        const LaunchValues values =
            launch && launch->local.empty() ? evaluateLaunch(*launch, command->counters) : LaunchValues();
        if (values.global.empty() || values.isEmpty())
            continue;
        const KernelInfo* kernel = findNamed(findNamed(report.programs, launch->program)->kernels, launch->kernel);
        const std::uint64_t most = kernel->resources ? kernel->resources->groupSize : device.limits.groupSize;
        Wanted& entry = wanted.try_emplace(values.global, launch->kernel, most).first->second;
        entry.most = std::max<std::uint64_t>(std::min(entry.most, most), 1);
    }

    ipc::GetLocalSizes question{device.index};
    for (auto entry = wanted.rbegin(); entry != wanted.rend() && question.globalSizes.size() < mostAskedSizes; ++entry)
        question.globalSizes.push_back(entry->first);
    std::vector<Shape> answers;
    if (!wanted.empty() && device.type != DeviceType::Simulator)
        answers = m_real.driver->ask(question, {control.stop, control.timeout}).sizes;
    for (auto entry = wanted.rbegin(); entry != wanted.rend(); ++entry) {
        const auto& [global, launch] = *entry;
        const std::size_t position = m_localSizes.size();
        const bool isDevices = position < answers.size() && elementCount(answers[position]) <= launch.most;
        const Shape local = isDevices
                              ? answers[position]
                              : dividingLocalSize(global, std::min<std::uint64_t>(launch.most, 256), device.limits);
        m_localSizes.emplace_back(global, local);
        if (position < 3)
            m_notes.push_back(fmt::format("{} has no local size. For {} it ran with {}, as {} would{}.", launch.kernel,
                                          formatShape(global), formatShape(local), isDevices ? device.name : "a GPU",
                                          elementCount(local) == 1 ? "; that hides races within a group" : ""));
    }
}

Target Simulation::start(SimulationTask task, bool isPartial, const Control& control) const
{
    Target target{m_simulator.driver->clone(SimulatorSetup{task, m_real.device.limits, isPartial}), m_simulator.device};
    const auto build = [&](const std::string& name, const BuildUnits& units) {
        if (task == SimulationTask::Uninitialized) { // a source may have functions of its own under those names
            BuildUnits helped = units;
            for (BuildUnit& unit : helped)
                unit.source.prelude += builtinOverrides;
            if (auto built = buildOn(target, name, helped, control); built->result.succeeded)
                return built;
        }
        return buildOn(target, name, units, control);
    };
    for (const auto& program : m_programs) {
        const BuildUnits units = unitsFor(task, program->units);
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

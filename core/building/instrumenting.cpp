#include "core/building/instrumenting.h"

#include "core/building/builder.h"
#include "core/building/joined_units.h"
#include "core/formats/build_log.h"
#include "core/model/cuda.h"
#include "core/model/features.h"
#include "core/model/text.h"
#include "core/os/process.h"

namespace kiln {
namespace {

constexpr ipc::Seconds rewriteTimeout{60};
constexpr std::size_t mostKnownCopies = 8;

std::vector<std::string> optionsOfCopy(std::vector<std::string> options, const DeviceInfo& device,
                                       std::uint64_t largestGroup)
{
    std::erase_if(options, [](const std::string& option) {
        return option == "-Werror" || option.starts_with("-cl-nv-maxrregcount");
    });
    if (const std::string standard = requestedStandard(options); standard == "CL1.0" || standard == "CL1.1") {
        std::erase_if(options, [](const std::string& option) { return option.starts_with("-cl-std="); });
        options.emplace_back("-cl-std=CL1.2"); // the hooks are static functions
    }
    options.emplace_back("-w");
    // NVIDIA's compiler leaves room only for groups of 256, and the hooks take many registers.
    constexpr std::uint64_t registersOfGroup = 65536, warpsOfScheduler = 128;
    if (largestGroup > 256 && contains(device.dialect.extensions, "cl_nv_compiler_options")) {
        const std::uint64_t items = (largestGroup + warpsOfScheduler - 1) / warpsOfScheduler * warpsOfScheduler;
        options.push_back(fmt::format("-cl-nv-maxrregcount={}", registersOfGroup / items / 8 * 8));
    }
    return options;
}

ProgramSource wholeSourceOf(const BuiltProgram& program)
{
    return program.units.size() == 1 ? program.units.front().source : asOneUnit(program.units).source;
}

} // namespace

Instrumenter::Instrumenter()
    : m_process({os::helperPath("kiln-instrumenter")})
{
}

const InstrumentedProgram& Instrumenter::rewrite(ipc::Instrument request, const Control& control)
{
    if (const auto known = std::ranges::find(m_known, request, &Known::request); known != m_known.end())
        return known->program;
    InstrumentedProgram program;
    Outcome outcome = attempt([&] { program = m_process.ask(request, {control.stop, rewriteTimeout}); });
    if (outcome.status == Status::Crashed || outcome.status == Status::Timeout)
        outcome = {Status::Invalid, fmt::format("Clang could not rewrite the source ({}). A huge expression or a macro "
                                                "that keeps growing can do that.",
                                                outcome.message)};
    if (outcome.status == Status::Invalid && isCheck(request.options.instrumentation))
        outcome.message += fmt::format(" Hide such code behind #ifndef {}, or run with guards, which catch writes "
                                       "near a buffer.",
                                       checkedMacro);
    if (!outcome.ok())
        throw Error(outcome);
    if (m_known.size() == mostKnownCopies)
        m_known.pop_front();
    return m_known.emplace_back(std::move(request), std::move(program)).program;
}

Instrumenter::Built Instrumenter::build(const BuiltProgram& original, const InstrumenterOptions& options,
                                        std::uint64_t largestGroup, const Target& target, const Control& control)
{
    const DeviceInfo& device = target.device;
    ProgramSource source = wholeSourceOf(original);
    source.prelude.insert(0, fmt::format("#define {} 1\n", instrumentedMacro));
    if (isCheck(options.instrumentation)) // the other tools must see what a run does
        defineCheckedMacro(source);
    Built built{original.name + " (instrumented)", rewrite({source, device.dialect, options}, control)};

    const std::string path = "/kiln/instrumented.cl";
    BuildUnit unit{.name = built.name,
                   .source = {.sources = {path},
                              .files = {{path, std::exchange(built.program.text, {})}},
                              .includeFolders = {"/kiln"},
                              .options = optionsOfCopy(source.options, device, largestGroup)}};
    if (device.type == DeviceType::Simulator) // Oclgrind lacks an intrinsic that inlining leaves behind
        unit.source.prelude = "#define KILN_HOOK static\n";
    if (std::ranges::any_of(original.units, [](const BuildUnit& part) { return !part.repairs.list.empty(); }))
        unit.repairs.list = m_reader.read(unit.name, unit.source, device.dialect, control.stop).reading.repairs;
    const DriverBuild result = buildOn(target, built.name, {unit}, control)->result;
    if (result.succeeded)
        return built;
    const std::vector<Diagnostic> diagnostics = parseBuildLog(result.logs.back(), unit.source);
    const auto error = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
    refuse("{} builds {}, but not Kiln's instrumented copy of it. The driver says: {}", device.name,
           inQuotes(original.name),
           error == diagnostics.end() ? std::string(trimmed(result.logs.back()).substr(0, 500))
                                      : describeError(*error));
}

std::string Instrumenter::compileForAmd(const BuiltProgram& program, const Control& control)
{
    if (!program.hasSource())
        refuse("AMD's code needs the program's source.");
    control.announce(fmt::format("Compiling {} for AMD", program.name));
    std::string text;
    Outcome outcome = attempt([&] {
        const ipc::CompileForAmd request{wholeSourceOf(program), std::string(amdProcessor)};
        text = m_process.ask(request, {control.stop, rewriteTimeout}).text;
    });
    if (outcome.status == Status::Crashed || outcome.status == Status::Timeout)
        outcome = {Status::Invalid, fmt::format("Clang failed while it compiled for AMD ({}).", outcome.message)};
    if (!outcome.ok())
        throw Error(outcome);
    return text;
}

} // namespace kiln

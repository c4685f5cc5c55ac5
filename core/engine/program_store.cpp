#include "core/engine/program_store.h"

#include "core/engine/compilation.h"
#include "core/model/features.h"
#include "core/model/text.h"
#include "core/opencl/quirks.h"

namespace kiln {

DriverBuild ProgramStore::build(const cl::Context& context, const std::string& name, const BuildUnits& units)
{
    if (const auto known = m_entries.find(name); known != m_entries.end() && known->second.units == units)
        return known->second.result;

    Compilation compiled = compile(context, units);
    DriverBuild result{.logs = std::move(compiled.logs)};
    if (!compiled.program)
        return result;
    std::vector<cl::Kernel> kernels;
    if (const Outcome outcome = attempt([&] { kernels = compiled.program->kernels(); }); !outcome.ok()) {
        result.logs.back() += "\nerror: " + outcome.message;
        return result;
    }
    result.succeeded = true;
    for (const cl::Kernel& kernel : kernels)
        result.kernels.push_back(kernel.describe(context.device()));
    const auto mayDeclareVariables = [](const BuildUnit& unit) {
        const std::string standard = requestedStandard(unit.source.options);
        return !standard.empty() && !standard.starts_with("CL1");
    };
    const bool hasVariables = compiled.program->hasVariables()
                           || (cl::quirks::hidesVariables(context.device().platformName())
                               && std::ranges::any_of(units, mayDeclareVariables));
    m_entries.insert_or_assign(name,
                               Entry{units, std::move(*compiled.program), result, std::move(kernels), hasVariables});
    return result;
}

// OpenCL initialises the variables once for each program object, and has no call that reaches them. Loading the binary
// makes a new object many times faster than compiling does.
void ProgramStore::resetVariables(const cl::Context& context, const std::string& program)
{
    Entry& entry = m_entries.at(program);
    if (std::ranges::none_of(entry.kernels, &cl::Kernel::wasLaunched))
        return;
    std::optional<cl::Program> fresh;
    attempt([&] {
        if (entry.binary.empty())
            entry.binary = entry.program.binary();
        fresh = cl::Program::fromBinary(context, entry.binary);
        fresh->build(fmt::format("{}", fmt::join(entry.units.front().source.options, " ")));
    });
    if (!fresh || !fresh->succeeded())
        fresh = compile(context, entry.units).program;
    if (!fresh)
        refuse("The driver could not build {} again, which Kiln does to reset its program-scope variables. Run again.",
               inQuotes(program));
    for (const cl::Kernel& kernel : entry.kernels)
        kernel.rebind(*fresh);
}

void ProgramStore::buildInternal(const cl::Context& context, const std::string& name, const std::string& text)
{
    const std::string path = "/kiln/own.cl";
    const ProgramSource source{.sources = {path}, .files = {{path, text}}, .includeFolders = {"/kiln"}};
    if (const DriverBuild built = build(context, name, {{.name = name, .source = source}}); !built.succeeded)
        refuse("The driver could not build Kiln's own kernels: {}", fmt::join(built.logs, "\n"));
}

std::string ProgramStore::binary(const std::string& program) const
{
    const auto entry = m_entries.find(program);
    if (entry == m_entries.end())
        refuse("The program {} is not built. Build again.", inQuotes(program));
    return entry->second.program.binary();
}

const cl::Kernel& ProgramStore::kernel(const std::string& program, const std::string& kernel) const
{
    const auto entry = m_entries.find(program);
    const KernelInfo* info = entry == m_entries.end() ? nullptr : findNamed(entry->second.result.kernels, kernel);
    if (!info)
        refuse("The kernel {} is not built. Run again.", inQuotes(kernel));
    return entry->second.kernels[static_cast<std::size_t>(info - entry->second.result.kernels.data())];
}

} // namespace kiln

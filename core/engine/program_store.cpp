#include "core/engine/program_store.h"

#include "core/engine/staging.h"
#include "core/model/text.h"
#include "core/opencl/quirks.h"

namespace kiln {
namespace {

std::size_t hashOf(const ProgramSource& source)
{
    const std::hash<std::string> hash;
    std::size_t total = hash(source.prelude);
    for (const SourceFile& file : source.files)
        total = total * 31 + hash(file.text);
    return total;
}

} // namespace

DriverBuild ProgramStore::build(const cl::Context& context, const std::string& name, const ProgramSource& source)
{
    if (const auto known = m_entries.find(name); known != m_entries.end() && known->second.source == source)
        return known->second.result;

    const Staging staging(source);
    const std::string options = fmt::format(
        "{} {} {}", staging.options(), cl::quirks::cacheBreakingOption(hashOf(source)), fmt::join(source.options, " "));
    cl::Program program(context, staging.source(), options + " -cl-kernel-arg-info");
    if (!program.isBuilt() && cl::quirks::failedOverArgumentInfo(program.log()))
        program = cl::Program(context, staging.source(), options);

    Entry entry{source, {program.isBuilt(), staging.restorePaths(program.log())}};
    if (!program.isBuilt())
        return entry.result;
    entry.kernels = program.kernels();
    for (const cl::Kernel& kernel : entry.kernels)
        entry.result.kernels.push_back(kernel.describe(context.device()));
    return (m_entries[name] = std::move(entry)).result;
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

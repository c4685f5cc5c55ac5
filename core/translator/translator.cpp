#include "core/translator/translator.h"

#include "core/model/text.h"
#include "core/translator/program_writer.h"

namespace kiln {
namespace cuda {
namespace {

void addOnce(std::vector<Diagnostic>& diagnostics, Diagnostic diagnostic)
{
    if (!contains(diagnostics, diagnostic))
        diagnostics.push_back(std::move(diagnostic));
}

Translation translateUnit(const CudaUnit& unit, const std::vector<ListedKernel>& kernels, const Abilities& abilities,
                          bool mayAlias)
{
    Translation translation{.headers = unit.includedFiles()};
    for (const SourceError& error : unit.errors().fatal())
        addOnce(translation.diagnostics, unit.diagnosticAt(error.place, Severity::Error, error.message));
    if (!translation.diagnostics.empty())
        return translation;

    ProgramWriter writer(unit, kernels, abilities, mayAlias);
    for (const ListedKernel& kernel : kernels) {
        try {
            if (kernel.refusal)
                throw Refusal(*kernel.refusal);
            translation.kernels.push_back(writer.addKernel(kernel));
        } catch (const Refusal& refusal) {
            const bool needsDoubles = writer.types().takeLackOfDoubles();
            translation.refused.push_back({kernel.name,
                                           unit.diagnosticAt(refusal.location, Severity::Error, refusal.what()),
                                           refusal.isMistake, needsDoubles});
        }
    }
    if (writer.types().hasPuns() && !mayAlias)
        return translateUnit(unit, kernels, abilities, true);
    for (const Decl* declaration : unit.outline().declarations) {
        const FunctionDecl* function = functionIn(declaration);
        const SourceError* error =
            function && function->hasAttr<CUDADeviceAttr>() ? unit.errors().within(declaration) : nullptr;
        if (error
            && std::ranges::count(translation.refused, unit.diagnosticAt(error->place, Severity::Error, error->message),
                                  &RefusedKernel::cause)
                   == 0)
            addOnce(translation.diagnostics, unit.diagnosticAt(error->place, Severity::Warning, error->message));
    }
    translation.zeroed = writer.zeroed();
    translation.text = writer.finish();
    return translation;
}

} // namespace
} // namespace cuda

Translation translateCuda(const ProgramSource& program, const Dialect& dialect)
{
    const cuda::Abilities abilities(dialect, isChecked(program));
    std::vector<std::string> macros;
    if (abilities.isNvidia)
        macros.emplace_back("KILN_NVIDIA");
    if (abilities.hasNativeWarps)
        macros.emplace_back("KILN_PTX");
    std::optional<Translation> translation;
    std::string instantiations;
    // A reading can show that the program must be read again, in another way.
    while (!translation) {
        cuda::CudaUnit::read(program, macros, instantiations, [&](const cuda::CudaUnit& unit) {
            if (unit.redefinesType() && !contains(macros, "KILN_ONLY_NVCC_HEADERS")) {
                macros.emplace_back("KILN_ONLY_NVCC_HEADERS");
                return;
            }
            if (instantiations.empty()) {
                instantiations = instantiationsFor(unit, program);
                if (!instantiations.empty())
                    return;
            }
            translation = cuda::translateUnit(unit, listKernels(unit, program), abilities, false);
        });
    }
    return std::move(*translation);
}

} // namespace kiln

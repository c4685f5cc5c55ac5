#include "core/language/cuda/translator.h"

#include "core/language/cuda/program_writer.h"
#include "core/model/text.h"

namespace kiln {

namespace {

Translation translateUnit(const cuda::CudaUnit& unit, const Dialect& dialect, bool isChecked, bool mayAlias)
{
    Translation translation{.diagnostics = unit.remarks(), .headers = unit.includedFiles()};
    std::vector<Diagnostic>& diagnostics = translation.diagnostics;
    cuda::ProgramWriter writer(unit, dialect, isChecked, mayAlias);
    for (const CXCursor kernel : unit.kernels()) {
        try {
            writer.addKernel(kernel);
        } catch (const cuda::Refusal& refusal) {
            const auto& [file, line, column] = refusal.place;
            std::erase_if(diagnostics, [&](const Diagnostic& other) {
                return other.file == refusal.place.file && other.line == refusal.place.line
                    && other.message == refusal.what();
            });
            diagnostics.push_back({Severity::Error, file, line, column, refusal.what()});
            translation.needsDoubles = writer.types().usesDoubles() && !contains(dialect.extensions, "cl_khr_fp64");
            if (translation.needsDoubles)
                break;
        }
    }
    if (writer.types().hasPuns() && !mayAlias)
        return translateUnit(unit, dialect, isChecked, true);
    translation.zeroed = writer.zeroed();
    for (Diagnostic& diagnostic : diagnostics)
        diagnostic.file = diagnostic.file == clang::preludeFile ? preludeName : diagnostic.file;
    if (std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) == 0)
        translation.text = writer.finish();
    return translation;
}

} // namespace

Translation translateCuda(const ProgramSource& program, const Dialect& dialect)
{
    return translateUnit(cuda::CudaUnit(program), dialect, isChecked(program), false);
}

} // namespace kiln

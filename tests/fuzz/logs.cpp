#include "core/formats/assembler_log.h"
#include "core/formats/build_log.h"
#include "core/formats/device_binary.h"
#include "core/formats/driver_binary.h"
#include "core/formats/includes.h"
#include "core/formats/spirv.h"
#include "tests/fuzz/harness.h"

// What compilers write: their logs, and their binaries.

namespace kiln::fuzz {
namespace {

/// After a form feed, the input goes on with the source that the log is about.
void readCompilerLog(std::string_view input)
{
    const std::string_view log = input.substr(0, input.find('\f'));
    const std::string source(input.substr(log.size()));
    possibleIncludes(source);
    const ProgramSource program{.prelude = "#define N 4\n", .sources = {"/k.cl"}, .files = {{"/k.cl", source}}};
    for (const Diagnostic& diagnostic : parseBuildLog(log, program)) {
        expect(diagnostic.line >= 0 && diagnostic.column >= 0, "A message has a negative place.");
        describeError(diagnostic);
    }
    const std::string tidy = tidyBuildLog(log);
    expect(tidyBuildLog(tidy) == tidy, "A tidy log still has noise.");

    std::vector<KernelInfo> kernels(1);
    kernels.front().name = "k";
    kernels.front().resources.emplace();
    readAssemblerFigures(log, kernels);
}

} // namespace

void feedLog(std::string_view input)
{
    if (isSpirv(input)) {
        checkSpirv(input);
    } else if (isDeviceBinary(input)) {
        expect(packDeviceBinary(unpackDeviceBinary(input)) == input, "A binary is saved as other bytes.");
    } else if (binaryKind(input) != BinaryKind::Unknown) {
        for (const PackedFile& file : packedFiles(input))
            expect(input.find(file.content) != std::string_view::npos, "A packed file lies outside its binary.");
    } else {
        readCompilerLog(input);
    }
}

} // namespace kiln::fuzz

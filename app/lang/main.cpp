// kiln-lang: holds libclang, which some sources crash or hang.

#include "core/ipc/server.h"
#include "core/language/assist/code_server.h"
#include "core/language/feature_uses.h"
#include "core/language/signatures.h"
#include "core/model/overloaded.h"
#include "core/os/process.h"
#include "core/os/streams.h"

using namespace kiln;
using namespace kiln::ipc;

int main(int argc, char**)
{
    if (argc > 1 || os::isTerminal(os::Stream::Input)) {
        std::puts("kiln-lang " KILN_VERSION ": a helper that kiln and kiln-cli start themselves.");
        return 0;
    }
#ifndef __SANITIZE_ADDRESS__ // which reserves terabytes
    // A macro that doubles itself would take all of the machine's memory.
    os::limitMemory(std::uint64_t{4} << 30);
#endif

    Server server;
    CodeServer code;
    const Overloaded answer{
        [](ReadSource& request) -> Message { return readSignatures(request.source, request.dialect); },
        [](FindFeatures& request) -> Message { return findFeatureUses(request.source, request.dialect); },
        [](UseScratch& request) -> Message {
            os::setVariable("TMPDIR", request.folder);
            return Done{};
        },
        [&](AnalyseCode& request) -> Message { return code.analyse(request.context); },
        [&](CompleteCode& request) -> Message { return code.complete(request.context, request.offset); },
        [&](FindOverloads& request) -> Message {
            return code.overloads(request.context, request.callee, request.argument);
        },
        [&](DescribeSymbol& request) -> Message { return code.describe(request.context, request.offset); },
        []<typename Other>(Other&) -> Message requires(!IsLanguageRequest<Other>
                                                       || OneOf<Other, TranslateCuda, Instrument, CompileForAmd>){
                                       refuse("kiln-lang does not take this request.");
}
,
}
;
server.serve([&](Message& request) { return std::visit(answer, request); });
}

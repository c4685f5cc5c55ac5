// kiln-instrumenter: holds Clang's C++ library, which some sources crash or hang.

#include "core/instrumenter/amd_compiler.h"
#include "core/instrumenter/instrumenter.h"
#include "core/ipc/server.h"
#include "core/os/process.h"
#include "core/os/streams.h"
#include "core/translator/translator.h"

using namespace kiln;

int main(int argc, char**)
{
    if (argc > 1 || os::isTerminal(os::Stream::Input)) {
        std::puts("kiln-instrumenter " KILN_VERSION ": a helper that kiln and kiln-cli start themselves.");
        return 0;
    }
#ifndef __SANITIZE_ADDRESS__ // which reserves terabytes
    os::limitMemory(std::uint64_t{4} << 30);
#endif

    ipc::Server().serve([](ipc::Message& message) -> ipc::Message {
        if (const auto* amd = std::get_if<ipc::CompileForAmd>(&message))
            return ipc::Assembly{compileForAmd(amd->source, amd->processor)};
        if (const auto* cuda = std::get_if<ipc::TranslateCuda>(&message))
            return translateCuda(cuda->source, cuda->dialect);
        const auto* request = std::get_if<ipc::Instrument>(&message);
        if (!request)
            refuse("kiln-instrumenter does not take this request.");
        return instrumentProgram(request->source, request->dialect, request->options);
    });
}

// kiln-lang: holds libclang, which some sources crash or hang.

#include "core/ipc/server.h"
#include "core/language/signatures.h"
#include "core/model/overloaded.h"

#include <sys/resource.h>

using namespace kiln;
using namespace kiln::ipc;

int main(int argc, char**)
{
    if (argc > 1 || ::isatty(STDIN_FILENO)) {
        std::puts("kiln-lang " KILN_VERSION ": a helper that kiln and kiln-cli start themselves.");
        return 0;
    }
    const rlimit none{};
    ::setrlimit(RLIMIT_CORE, &none);
#ifndef __SANITIZE_ADDRESS__ // which reserves terabytes
    // A macro that doubles itself would take all of the machine's memory.
    const rlimit memory{rlim_t{4} << 30, rlim_t{4} << 30};
    ::setrlimit(RLIMIT_DATA, &memory);
#endif

    Server server;
    const Overloaded answer{
        [](ReadSource& request) -> Message { return readSignatures(request.source, request.dialect); },
        [](auto&) -> Message { refuse("kiln-lang does not take this request."); },
    };
    server.serve([&](Message& request) { return std::visit(answer, request); });
}

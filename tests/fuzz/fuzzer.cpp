#include "core/model/text.h"
#include "tests/fuzz/harness.h"

#include <fmt/format.h>

#include <fstream>

// libFuzzer's entry points. tests/fuzz/run sets the two variables.

namespace {

const kiln::fuzz::Harness* chosen = nullptr;

} // namespace

extern "C" int LLVMFuzzerInitialize(int*, char***) // NOLINT(readability-identifier-naming)
{
    const auto all = kiln::fuzz::harnesses();
    const char* name = std::getenv("KILN_FUZZ_HARNESS");
    chosen = kiln::findNamed(all, name ? name : "");
    if (!chosen) {
        fmt::print(stderr, "Set KILN_FUZZ_HARNESS to one of {}.\n", fmt::join(kiln::namesOf(all), ", "));
        std::exit(2);
    }
    if (const char* corpus = std::getenv("KILN_FUZZ_CORPUS")) {
        int number = 0;
        for (const std::string& seed : chosen->seeds())
            std::ofstream(fmt::format("{}/seed-{}", corpus, ++number), std::ios::binary) << seed;
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) // NOLINT(readability-identifier-naming)
{
    chosen->takes({data, size});
    return 0;
}

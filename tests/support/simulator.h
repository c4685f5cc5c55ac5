#pragma once

#include <QTest>

#include <filesystem>

/// Skips the rest of a test on a system where Oclgrind is not installed, such as Debian 13.
#define SKIP_WITHOUT_SIMULATOR()                                                                                       \
    if (!kiln::test::hasSimulator())                                                                                   \
    QSKIP("Oclgrind is not installed.")

namespace kiln::test {

constexpr const char* oclgrindLibrary = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";

/// Only the file is looked for, so that an Oclgrind that Kiln cannot load fails the tests. CI sets the variable, so
/// that a missing one fails them too.
inline bool hasSimulator()
{
    return std::filesystem::exists(oclgrindLibrary) || qEnvironmentVariableIsSet("KILN_TEST_REQUIRE_SIMULATOR");
}

} // namespace kiln::test

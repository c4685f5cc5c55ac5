#pragma once

#include "core/os/descriptor.h"

// The standard streams.

namespace kiln::os {

constexpr const char* standardOutputPath = "/dev/stdout";
/// The exit status that a shell reports for a program whose reader has gone.
constexpr int brokenPipeStatus = 141;

enum class Stream { Input, Output, Errors };

bool isTerminal(Stream stream);

/// Makes a write to a closed standard stream, or past the limit on a file's size, fail like any other.
void reportAllWriteFailures();

/// Drops what is printed to standard output while it lives, by a driver too.
class MutedOutput
{
public:
    MutedOutput();
    ~MutedOutput();

private:
    Descriptor m_original;
};

} // namespace kiln::os

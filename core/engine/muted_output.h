#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

namespace kiln {

/// Drops what kernels print while it lives, so that a pass which Kiln adds for the sake of timing shows no text twice.
class MutedOutput
{
public:
    MutedOutput()
    {
        const int nowhere = ::open("/dev/null", O_WRONLY | O_CLOEXEC);
        printTo(nowhere);
        ::close(nowhere);
    }
    ~MutedOutput()
    {
        printTo(m_original);
        ::close(m_original);
    }
    MutedOutput(const MutedOutput&) = delete;
    MutedOutput& operator=(const MutedOutput&) = delete;

private:
    static void printTo(int descriptor)
    {
        std::fflush(stdout);
        ::dup2(descriptor, STDOUT_FILENO);
    }

    int m_original = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
};

} // namespace kiln

#include "core/os/streams.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

namespace kiln::os {
namespace {

void printTo(const Descriptor& file)
{
    std::fflush(stdout);
    ::dup2(file.number(), STDOUT_FILENO);
}

} // namespace

bool isTerminal(Stream stream)
{
    return ::isatty(static_cast<int>(stream)) != 0;
}

void reportAllWriteFailures()
{
    std::signal(SIGXFSZ, SIG_IGN);
    // A standard descriptor that is closed would go to the next file that is opened, and the text with it.
    for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(descriptor, F_GETFD) < 0)
            ::open("/dev/null", O_RDONLY);
    }
}

MutedOutput::MutedOutput()
    : m_original(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3))
{
    printTo(Descriptor(::open("/dev/null", O_WRONLY | O_CLOEXEC)));
}

MutedOutput::~MutedOutput()
{
    printTo(m_original);
}

} // namespace kiln::os

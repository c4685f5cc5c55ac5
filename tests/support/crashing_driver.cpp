// An OpenCL driver that crashes as it is loaded.
#include <csignal>

[[gnu::constructor]] static void crash()
{
    std::raise(SIGSEGV);
}

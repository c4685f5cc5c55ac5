// An OpenCL driver that hangs as it is loaded.
#include <unistd.h>

[[gnu::constructor]] static void hang()
{
    for (;;)
        ::pause();
}

#include "core/os/clocks.h"

#include <ctime>
#include <filesystem>
#include <fstream>

namespace kiln::os {
namespace {

double readClock(clockid_t clock)
{
    timespec time{};
    ::clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
}

} // namespace

double processorTime()
{
    return readClock(CLOCK_PROCESS_CPUTIME_ID);
}

ProcessTimes processTimes()
{
    ProcessTimes total;
    std::error_code absent;
    for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", absent)) {
        ProcessTimes own;
        std::ifstream(thread.path() / "schedstat") >> own.running >> own.waiting;
        total = {total.running + own.running, total.waiting + own.waiting};
    }
    return total;
}

} // namespace kiln::os

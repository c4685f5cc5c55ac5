#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <vector>

/// What /proc says of a process and its helpers. One that has just ended counts as empty.
namespace kiln::bench {

inline std::vector<std::filesystem::path> entriesOf(pid_t process, const char* folder)
{
    std::error_code gone;
    const std::filesystem::directory_iterator entries("/proc/" + std::to_string(process) + "/" + folder, gone);
    return {begin(entries), end(entries)};
}

/// The process itself comes first.
inline std::vector<pid_t> familyOf(pid_t process)
{
    std::vector<pid_t> family{process};
    for (std::size_t i = 0; i < family.size(); ++i) {
        for (const std::filesystem::path& thread : entriesOf(family[i], "task")) {
            std::ifstream children(thread / "children");
            for (pid_t child = 0; children >> child;)
                family.push_back(child);
        }
    }
    return family;
}

inline double residentBytes(pid_t process)
{
    double size = 0;
    double resident = 0;
    std::ifstream("/proc/" + std::to_string(process) + "/statm") >> size >> resident;
    return resident * ::getpagesize();
}

/// The time on a processor of all living threads of a family, in nanoseconds.
inline double processorTime(pid_t ancestor)
{
    double sum = 0;
    for (const pid_t process : familyOf(ancestor)) {
        for (const std::filesystem::path& thread : entriesOf(process, "task")) {
            double time = 0;
            std::ifstream(thread / "schedstat") >> time;
            sum += time;
        }
    }
    return sum;
}

} // namespace kiln::bench

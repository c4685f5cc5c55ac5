#pragma once

#include "core/os/descriptor.h"

#include <chrono>
#include <filesystem>
#include <optional>
#include <vector>

namespace kiln::os {

/// Someone else's program, with the signals and limits that it would have if a shell had started it.
class Application
{
public:
    enum class Streams {
        Shared, ///< It has this process's input and output, and gets the signals that would end this process.
        Piped, ///< It has no input, and ends with this object.
        Relayed, ///< The same, but it stays in this process's group, and so also ends when that is killed.
    };

    /// The program is looked for on the PATH that it gets. `settings` are NAME=VALUE. A failure is an Error.
    Application(const std::vector<std::string>& command, const std::filesystem::path& folder,
                const std::vector<std::string>& settings, Streams streams);
    ~Application();
    /// The path of the program that the constructor would start, or the Error that it would throw.
    static std::string locate(const std::string& name, const std::filesystem::path& folder,
                              const std::vector<std::string>& settings);
    Application(const Application&) = delete;
    Application& operator=(const Application&) = delete;

    /// Waits at most that long, and appends what it prints. Returns its exit status as a shell would, once it has
    /// ended.
    std::optional<int> wait(std::chrono::milliseconds limit, std::string& output, std::string& errors);
    /// Asks it and its children to end, and kills them if it is called again.
    void stop();

private:
    int m_id = 0;
    Streams m_streams;
    Descriptor m_output, m_errors;
    std::optional<int> m_status;
    bool m_isStopped = false;
};

} // namespace kiln::os

#pragma once

#include <filesystem>

// The running process: its place on disk, its environment, its limits and the libraries that it loads.

namespace kiln::os {

/// The folder above the programs' own, which has lib and share.
std::filesystem::path installationFolder();
/// The path of a helper program or library. A build has them beside the programs, and an installation in lib/kiln.
std::filesystem::path helperPath(std::string_view name);

/// Parts the paths in an environment variable.
constexpr char pathListSeparator = ':';
void setVariable(const char* name, const std::string& value);
void unsetVariable(const char* name);

/// From now on, the processes that this one starts end with it, also where ssh has started it.
void leadProcessGroup();
void limitMemory(std::uint64_t bytes);
/// It holds for the threads that start from now on, a driver's too.
void setThreadStackSize(std::size_t bytes);
/// The bytes of memory that the machine has.
std::uint64_t physicalMemory();

/// A shared library. It stays loaded until the process ends.
class Library
{
public:
    static constexpr std::string_view extension = ".so";
    enum class Binding { Lazy, Now };

    /// A failure is an Error in the loader's words.
    Library(const std::string& name, Binding binding);

    /// Null if there is no such symbol.
    void* find(const char* symbol) const;
    /// The real path of the file that the loader chose.
    std::filesystem::path path() const;

private:
    void* m_handle;
};

} // namespace kiln::os

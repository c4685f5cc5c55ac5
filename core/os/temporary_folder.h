#pragma once

#include "core/os/descriptor.h"

#include <filesystem>

namespace kiln::os {

/// A private folder that is removed with this object. It is locked while it lives, so that other processes can tell it
/// from one that a killed process left.
class TemporaryFolder
{
public:
    /// Its name begins with `prefix`. A failure is a std::filesystem::filesystem_error.
    TemporaryFolder(const std::filesystem::path& parent, std::string_view prefix);
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return m_path; }

    static void removeAbandoned(const std::filesystem::path& parent, std::string_view prefix);

private:
    std::filesystem::path m_path;
    Descriptor m_lock;
};

} // namespace kiln::os

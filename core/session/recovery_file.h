#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kiln {

/// A document's unsaved work.
struct UnsavedWork
{
    struct File
    {
        std::string path;
        std::string text;
        std::string basis; ///< fingerprint() of the text on disk that was edited
    };

    std::string document; ///< the path that was opened
    std::vector<File> sources;
    File workspace; ///< with no text if it is unchanged

    bool isEmpty() const { return sources.empty() && workspace.text.empty(); }
};

std::string fingerprint(std::string_view text);

void writeRecoveryFile(const std::filesystem::path& path, const UnsavedWork& work);
UnsavedWork readRecoveryFile(const std::filesystem::path& path);

} // namespace kiln

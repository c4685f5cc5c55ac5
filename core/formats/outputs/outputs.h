#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace kiln {

/// What an output holds, which decides which existing files it may replace without being forced.
enum class OutputKind {
    Data, ///< a buffer, which replaces a data file
    Binary, ///< a device binary, which replaces another
    Report, ///< a trace, a translation or an export of results, which replaces one that Kiln wrote
    Document, ///< a workspace or a source, which people edit, and so replaces nothing
};

/// The end of the message of each refusal that --force would override.
constexpr std::string_view forcingAdvice = "Add --force to replace it, or choose another name.";

/// Whether two paths lead to one file, by any links or spellings. The file need not exist yet.
bool isSameFile(const std::filesystem::path& a, const std::filesystem::path& b);

/// Checks all outputs of one command. Unless it is forced, no output may replace a file that the job reads, another
/// output, or a source or document that Kiln did not write.
class Outputs
{
public:
    Outputs(std::vector<std::filesystem::path> inputs, bool isForced);

    /// Registers an output that is written some other way, such as standard output.
    void reserve(const std::filesystem::path& path) { m_outputs.push_back(path); }
    /// Throws if the output would replace such a file, or cannot be written. It changes no file.
    void add(const std::filesystem::path& path, OutputKind kind);

private:
    std::vector<std::filesystem::path> m_inputs, m_outputs;
    bool m_isForced;
};

} // namespace kiln

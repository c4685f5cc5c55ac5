#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace kiln {

/// What an output holds, which decides the files that it may replace unasked.
enum class OutputKind {
    Data, ///< a buffer, which replaces a data file
    Binary, ///< a device binary, which replaces another
    Report, ///< a trace, a translation or an export of results, which replaces one that Kiln wrote
    Document, ///< a workspace or a source, which people edit, and so replaces nothing
};

/// Ends the message of each refusal that forcing would lift.
constexpr std::string_view forcingAdvice = "Add --force to replace it, or choose another name.";

/// Whether two paths lead to one file, by any links or spellings. The file need not exist yet.
bool isSameFile(const std::filesystem::path& a, const std::filesystem::path& b);

/// The rule for all that one command writes. Unless it is forced, no output replaces a file that the job reads, another
/// output, or a source or document that Kiln did not write.
class Outputs
{
public:
    Outputs(std::vector<std::filesystem::path> inputs, bool isForced);

    /// Notes an output that is written some other way, such as standard output.
    void reserve(const std::filesystem::path& path) { m_outputs.push_back(path); }
    /// Refuses an output that breaks the rule, or that cannot be written. It changes no file.
    void add(const std::filesystem::path& path, OutputKind kind);

private:
    std::vector<std::filesystem::path> m_inputs, m_outputs;
    bool m_isForced;
};

} // namespace kiln

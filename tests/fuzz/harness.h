#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// A harness hands any bytes to a group of parsers. They may take them or throw an Error; all else is a finding.

namespace kiln::fuzz {

struct Harness
{
    std::string_view name; ///< also of its folder of seeds and of its dictionary
    void (*feed)(std::string_view input);
    std::vector<std::string> (*makeSeeds)() = nullptr; ///< where files would go stale

    /// Whether the input was taken. A finding is thrown.
    bool takes(std::string_view input) const;
    /// The files in seeds/NAME, or those that it makes.
    std::vector<std::string> seeds() const;
};

std::span<const Harness> harnesses();

/// The contents of the files in a folder below tests/fuzz, in the order of their names.
std::vector<std::string> inputsIn(const std::filesystem::path& folder);

/// Throws a finding unless it holds.
void expect(bool holds, std::string_view what);

/// For work that has no reason to refuse, such as reading what Kiln wrote.
void expectTaken(std::string_view what, const std::function<void()>& work);

/// Holds an input for a reader that takes a path. No two have the same, since readers remember files by it.
class InputFolder
{
public:
    InputFolder();
    ~InputFolder();
    InputFolder(const InputFolder&) = delete;
    InputFolder& operator=(const InputFolder&) = delete;

    const std::filesystem::path& path() const { return m_path; }
    std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const;

private:
    std::filesystem::path m_path;
};

void feedWorkspace(std::string_view input);
void feedExpression(std::string_view input);
void feedNpy(std::string_view input);
void feedIdx(std::string_view input);
void feedLog(std::string_view input);
void feedFrame(std::string_view input);
std::vector<std::string> frameSeeds();
void feedImporter(std::string_view input);

} // namespace kiln::fuzz

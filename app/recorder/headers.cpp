#include "app/recorder/programs.h"
#include "app/recorder/store.h"

#include <sstream>

namespace kiln::recorder {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostHeaders = 1024;

std::vector<fs::path> includeFoldersOf(const Unit& unit)
{
    std::vector<std::string> words(1);
    bool isQuoted = false;
    for (const char letter : unit.options) {
        if (letter == '"')
            isQuoted = !isQuoted;
        else if (isQuoted || !std::isspace(static_cast<unsigned char>(letter)))
            words.back() += letter;
        else if (!words.back().empty() && words.back() != "-I")
            words.emplace_back();
    }
    std::vector<fs::path> folders;
    for (const std::string& word : words) {
        if (word.starts_with("-I"))
            folders.push_back(fs::path(unit.folder) / word.substr(2));
    }
    return folders;
}

std::vector<std::string> includedNames(const std::string& source)
{
    std::vector<std::string> names;
    std::istringstream lines(source);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t mark = line.find_first_not_of(" \t");
        if (mark == std::string::npos || line[mark] != '#')
            continue;
        const std::size_t word = std::min(line.find_first_not_of(" \t", mark + 1), line.size());
        const std::size_t open = line.find_first_of("\"<", word), close = line.find_first_of("\">", open + 1);
        if (line.compare(word, 7, "include") == 0 && open != std::string::npos && close != std::string::npos)
            names.push_back(line.substr(open + 1, close - open - 1));
    }
    return names;
}

} // namespace

void addHeaders(Unit& unit)
{
    std::vector<fs::path> folders = includeFoldersOf(unit);
    folders.insert(folders.begin(), fs::path());
    folders.emplace_back(unit.folder);
    // Drivers differ on whether the working folder comes first, last or not at all.
    std::vector<std::pair<fs::path, const std::string*>> unread{{{}, &unit.code}};
    for (const auto& [path, text] : unit.headers)
        unread.emplace_back(fs::path(path).parent_path(), &text);
    while (!unread.empty() && unit.headers.size() < mostHeaders) {
        const auto [own, source] = unread.back();
        unread.pop_back();
        folders.front() = own;
        for (const std::string& name : includedNames(*source)) {
            for (const fs::path& folder : std::span(folders).subspan(own.empty() ? 1 : 0)) {
                const fs::path path = (folder / name).lexically_normal();
                if (unit.headers.contains(path))
                    break;
                if (std::optional<std::string> text = readFile(folder / name)) {
                    unread.emplace_back(path.parent_path(), &(unit.headers[path] = std::move(*text)));
                    break;
                }
            }
        }
    }
}

} // namespace kiln::recorder

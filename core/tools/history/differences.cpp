#include "core/tools/history/differences.h"

#include "core/model/text.h"
#include "core/tools/history/line_diff.h"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include <utility>

namespace kiln {
namespace {

constexpr std::size_t context = 3;
constexpr std::size_t mostLines = 5000;

std::string changeCounts(const std::vector<DiffLine>& lines)
{
    return fmt::format("+{} −{}", formatCount(std::ranges::count(lines, DiffLine::Kind::Added, &DiffLine::kind)),
                       formatCount(std::ranges::count(lines, DiffLine::Kind::Removed, &DiffLine::kind)));
}

void addFileDifference(Differences& shown, const std::string& title, std::string_view before, std::string_view after)
{
    if (before == after)
        return;
    const std::vector<DiffLine> lines = diffLines(before, after);
    shown.push_back({DifferenceLine::Kind::Title, 0, title + "  " + changeCounts(lines)});
    const auto isChange = [](const DiffLine& line) { return line.kind != DiffLine::Kind::Same; };
    std::optional<std::size_t> last;
    for (std::size_t i = 0; i < lines.size() && shown.size() <= mostLines; ++i) {
        if (std::none_of(lines.begin() + (i - std::min(i, context)),
                         lines.begin() + std::min(i + context + 1, lines.size()), isChange))
            continue;
        if (std::exchange(last, i).value_or(i - 1) != i - 1)
            shown.push_back({DifferenceLine::Kind::Remark, 0, "…"});
        const DiffLine& line = lines[i];
        const DifferenceLine::Kind kind = !isChange(line)                    ? DifferenceLine::Kind::Same
                                        : line.kind == DiffLine::Kind::Added ? DifferenceLine::Kind::Added
                                                                             : DifferenceLine::Kind::Removed;
        std::string text(line.text.substr(0, line.text.find_last_not_of("\r\n") + 1));
        std::ranges::replace(text, '\r', ' '); // a view would break the line there
        shown.push_back({kind, line.number, std::move(text)});
        if (isChange(line) && !line.text.ends_with('\n'))
            shown.push_back({DifferenceLine::Kind::Remark, 0, "no line end"});
    }
}

} // namespace

Differences differencesOf(const RunSources& before, const RunSources& after)
{
    std::set<std::string> paths;
    for (const Texts* files : {&before.files, &after.files}) {
        for (const auto& entry : *files)
            paths.insert(entry.first);
    }
    Differences shown;
    for (const std::string& path : paths) {
        const bool wasUsed = before.files.contains(path), isUsed = after.files.contains(path);
        const std::string name = std::filesystem::path(path).lexically_proximate(after.folder);
        addFileDifference(shown,
                          name
                              + (!wasUsed ? " (new)"
                                 : isUsed ? ""
                                          : " (no longer used)"),
                          wasUsed ? std::string_view(*before.files.at(path)) : "",
                          isUsed ? std::string_view(*after.files.at(path)) : "");
    }
    for (const auto& [program, code] : after.compiled) {
        if (before.compiled.contains(program) && *before.compiled.at(program) != *code)
            shown.push_back(
                {DifferenceLine::Kind::Title, 0, fmt::format("The compiled code of {} differs", inQuotes(program))});
    }
    addFileDifference(shown, "Workspace", before.workspace, after.workspace);
    if (shown.size() > mostLines) {
        shown.resize(mostLines);
        shown.push_back({DifferenceLine::Kind::Remark, 0, fmt::format("… cut at {} lines", formatCount(mostLines))});
    }
    return shown;
}

std::string countChanges(std::string_view before, std::string_view after)
{
    return changeCounts(diffLines(before, after));
}

} // namespace kiln

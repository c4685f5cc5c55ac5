#include "core/tools/checking/acceptance.h"

#include "core/model/text.h"

namespace kiln {
namespace {

constexpr std::string_view acceptanceMark = "kiln-accept:";

std::string_view lineNumbered(std::string_view text, int number)
{
    for (; number > 1 && text.find('\n') != std::string_view::npos; --number)
        text.remove_prefix(text.find('\n') + 1);
    return number == 1 ? text.substr(0, text.find('\n')) : "";
}

/// A list of kinds follows the mark, and any other words may follow that.
bool accepts(std::string_view line, FindingKind kind)
{
    const std::size_t mark = line.find(acceptanceMark);
    if (mark == std::string_view::npos)
        return false;
    for (const std::string& entry : split(line.substr(mark + acceptanceMark.size()), ',')) {
        const std::string_view words = trimmed(entry);
        const std::string_view name = words.substr(0, words.find_first_not_of("abcdefghijklmnopqrstuvwxyz_"));
        if (name == findingKindName(kind) || name != words)
            return name == findingKindName(kind);
    }
    return false;
}

} // namespace

std::string acceptingComment(FindingKind kind)
{
    return fmt::format("// {} {}", acceptanceMark, findingKindName(kind));
}

bool isAccepted(const Finding& finding, const Report& report)
{
    if (finding.kind == FindingKind::Assertion) // it ends the run
        return false;
    for (const Site& site : finding.sites) {
        for (const auto& program : report.built) {
            for (const BuildUnit& unit : program->units) {
                if (const SourceFile* file = unit.source.file(site.file);
                    file && accepts(lineNumbered(file->text, site.line), finding.kind))
                    return true;
            }
        }
    }
    return false;
}

} // namespace kiln

#include "core/instrumenter/gotos.h"

namespace kiln::instrument {
namespace {

/// With no label, this counts all gotos.
std::size_t gotosTo(const ::clang::LabelStmt* label, const ::clang::Stmt* statement)
{
    if (!statement)
        return 0;
    if (const auto* go = llvm::dyn_cast<::clang::GotoStmt>(statement))
        return !label || go->getLabel()->getStmt() == label ? 1 : 0;
    std::size_t count = 0;
    for (const ::clang::Stmt* child : statement->children())
        count += gotosTo(label, child);
    return count;
}

/// Returns false if the ranges cannot be made to nest.
bool widenToNest(std::vector<GotoRange>& ranges)
{
    for (bool hasChanged = true; std::exchange(hasChanged, false);) {
        for (GotoRange& early : ranges) {
            for (GotoRange& late : ranges) {
                const auto a = early.statements, b = late.statements;
                if (!(a.begin() < b.begin() && b.begin() < a.end() && a.end() < b.end()))
                    continue;
                if (late.isBackward && !early.isBackward)
                    return false;
                (late.isBackward ? early : late).statements = {a.begin(), b.end()};
                hasChanged = true;
            }
        }
    }
    return true;
}

/// Returns how many gotos the ranges have that this adds.
std::size_t addGotoRanges(const ::clang::Stmt* statement, std::vector<GotoRange>& all)
{
    std::size_t covered = 0;
    if (const auto* block = llvm::dyn_cast<::clang::CompoundStmt>(statement)) {
        std::vector<GotoRange> ranges;
        for (const auto* at = block->body_begin(); at != block->body_end(); ++at) {
            const auto* label = llvm::dyn_cast<::clang::LabelStmt>(*at);
            if (!label)
                continue;
            const auto jumps = [&](const ::clang::Stmt* sibling) { return gotosTo(label, sibling) > 0; };
            if (const auto* first = std::find_if(block->body_begin(), at, jumps); first != at)
                ranges.push_back({label, false, {first, at}});
            if (const auto* end = std::find_if(block->body_rbegin(), std::reverse_iterator(at), jumps).base();
                end != at)
                ranges.push_back({label, true, {at, end}});
            covered += gotosTo(label, block);
        }
        if (!widenToNest(ranges))
            return 0;
        std::ranges::stable_sort(ranges, std::greater(), [](const GotoRange& range) {
            return std::pair(range.statements.size(), !range.isBackward);
        });
        all.insert(all.end(), ranges.begin(), ranges.end());
    }
    for (const ::clang::Stmt* child : statement->children())
        covered += child ? addGotoRanges(child, all) : 0;
    return covered;
}

} // namespace

std::optional<std::vector<GotoRange>> gotoRangesIn(const ::clang::Stmt* body)
{
    std::vector<GotoRange> ranges;
    const std::size_t gotos = gotosTo(nullptr, body);
    return gotos == 0 || addGotoRanges(body, ranges) == gotos ? std::optional(ranges) : std::nullopt;
}

} // namespace kiln::instrument

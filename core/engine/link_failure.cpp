#include "core/engine/link_failure.h"

#include "core/engine/compilation.h"
#include "core/model/text.h"
#include "core/opencl/quirks.h"

namespace kiln {
namespace {

/// The errors of a build without a link. The warnings have been shown already.
std::string errorsOf(const cl::Context& context, ProgramSource source)
{
    source.options.emplace_back("-w");
    const Compilation result = compile(context, {{.source = std::move(source)}});
    return result.program ? "" : result.logs.front();
}

/// The lines of a log that name a missing symbol for which `isCertain` is true.
template<typename Predicate>
std::string unresolvedLines(std::string_view log, Predicate isCertain)
{
    std::string lines;
    for (const std::string& line : split(log, '\n')) {
        if (const std::string_view symbol = cl::quirks::unresolvedSymbol(line); !symbol.empty() && isCertain(symbol))
            lines.append(line).append("\n");
    }
    return lines;
}

bool mayDefine(const BuildUnit& unit, std::string_view symbol)
{
    return unit.code.find(symbol) != std::string::npos
        || std::ranges::any_of(unit.source.sources, [&](const std::string& path) {
               return unit.source.file(path)->text.find(symbol) != std::string::npos;
           });
}

} // namespace

std::string explainLinkFailure(const cl::Context& context, const BuildUnits& units)
{
    const auto isSource = [](const BuildUnit& unit) { return unit.form == BuildUnit::Form::Source; };
    const std::string joined = std::ranges::all_of(units, isSource) ? errorsOf(context, joinedSource(units)) : "";
    std::string lines = unresolvedLines(joined, [](std::string_view) { return true; });
    if (!lines.empty())
        return lines;

    // Sources that build separately may clash when joined, for example over a static function.
    for (const BuildUnit& unit : units) {
        if (!isSource(unit))
            continue;
        lines += unresolvedLines(errorsOf(context, unit.source), [&](std::string_view symbol) {
            return std::ranges::none_of(
                units, [&](const BuildUnit& other) { return &other != &unit && mayDefine(other, symbol); });
        });
    }
    if (!lines.empty())
        return lines;
    return fmt::format(
        "error: The programs {} compile but do not link, and the driver does not say why. Look for a function "
        "that is defined twice, or nowhere.{}\n{}",
        fmt::join(namesOf(units), ", "), joined.empty() ? "" : " As one source, they give the errors that follow.",
        joined);
}

} // namespace kiln

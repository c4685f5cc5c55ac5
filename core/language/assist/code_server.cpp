#include "core/language/assist/code_server.h"

#include "core/language/assist/analysis.h"
#include "core/language/assist/builtins.h"
#include "core/language/assist/completion.h"
#include "core/language/assist/swizzles.h"
#include "core/language/assist/symbols.h"
#include "core/model/cuda.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <set>

namespace kiln {
namespace {

constexpr std::size_t mostUnits = 4;

} // namespace

CodeServer::CodeServer() = default;
CodeServer::~CodeServer() = default;

clang::ResidentUnit& CodeServer::unitFor(const CodeContext& context)
{
    if (context.program.sources.empty() || !context.program.file(context.file))
        refuse("{} is not part of the program.", context.file);
    const auto found = std::ranges::find_if(m_units, [&](const auto& unit) { return unit->suits(context); });
    if (found != m_units.end())
        std::rotate(m_units.begin(), found, found + 1);
    else
        m_units.insert(m_units.begin(), std::make_unique<clang::ResidentUnit>(context));
    m_units.resize(std::min(m_units.size(), mostUnits));
    return *m_units.front();
}

const std::vector<Completion>& CodeServer::builtinsFor(const CodeContext& context)
{
    if (auto arguments = clang::argumentsFor({.options = context.program.options}, context.dialect);
        arguments != m_builtinArguments) {
        m_builtins = clang::readBuiltins(arguments);
        m_builtinArguments = std::move(arguments);
    }
    return m_builtins;
}

CodeAnalysis CodeServer::analyse(const CodeContext& context)
{
    clang::ResidentUnit& unit = unitFor(context);
    unit.update(context);
    return clang::analysisOf(unit);
}

Completions CodeServer::complete(const CodeContext& context, std::size_t offset)
{
    clang::ResidentUnit& unit = unitFor(context);
    const std::string_view before = std::string_view(context.program.file(context.file)->text).substr(0, offset);
    clang::Candidates candidates = clang::candidatesAt(unit, context, offset);
    if (before.ends_with('.') || before.ends_with("->")) {
        // clang offers every name when it cannot parse the context.
        std::erase_if(candidates.items, [](const Completion& item) { return item.kind != Completion::Kind::Field; });
        if (candidates.items.empty() && before.ends_with('.'))
            return {clang::swizzlesAt(unit, context, before.size() - 1)};
        std::ranges::sort(candidates.items, {}, &Completion::name);
        return {std::move(candidates.items)};
    }

    if (candidates.takesAnyName && !isCuda(context.program))
        std::ranges::copy(builtinsFor(context), std::back_inserter(candidates.items));
    std::ranges::stable_sort(candidates.items, {},
                             [](const Completion& item) { return std::tie(item.kind, item.name); });
    Completions completions;
    std::set<std::string> seen;
    for (Completion& item : candidates.items) {
        if (seen.insert(item.name).second)
            completions.items.push_back(std::move(item));
    }
    return completions;
}

Overloads CodeServer::overloads(const CodeContext& context, TextSpan callee, std::size_t argument)
{
    return {clang::overloadsAt(unitFor(context), context, callee, argument)};
}

CodeSymbol CodeServer::describe(const CodeContext& context, std::size_t offset)
{
    clang::ResidentUnit& unit = unitFor(context);
    unit.update(context);
    return clang::symbolAt(unit, offset);
}

} // namespace kiln

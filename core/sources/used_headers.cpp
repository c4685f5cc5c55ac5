#include "core/sources/used_headers.h"

#include "core/formats/includes.h"
#include "core/model/paths.h"
#include "core/model/text.h"

#include <set>

namespace kiln {
namespace {

namespace fs = std::filesystem;

/// Follows a program's directives as a preprocessor would, but through every branch that may be taken.
class HeaderWalk
{
public:
    HeaderWalk(const ProgramSource& program, Macros macros)
        : m_program(program)
        , m_macros(std::move(macros))
    {
        m_macros.assumeLanguageOf(program);
        walk(directivesOf(program.prelude), {}, Truth::Yes);
        for (const std::string& source : program.sources)
            enter(source, Truth::Yes);
    }

    void require(const fs::path& spelled)
    {
        if (const std::string path = pass(spelled); m_program.file(path) && !m_visits.contains(path))
            enter(path, Truth::Maybe);
    }

    bool uses(const std::string& path) const { return m_steps > mostSteps || m_visits.contains(path); }

    /// A compiler goes by the file for #pragma once, so a header that links give several names must stay one file.
    void joinTwins()
    {
        std::map<fs::path, std::string> firstNames;
        for (const auto& [path, visit] : m_visits) {
            if (!visit.hasPragmaOnce())
                continue;
            const auto [first, isNew] = firstNames.emplace(realPath(path), path);
            if (!isNew && m_program.file(path)->text == m_program.file(first->second)->text)
                passedFolders[path] = first->second;
        }
    }

    std::set<std::string> named; ///< by a file that is used, in any branch
    std::map<std::string, std::string> passedFolders;

private:
    static constexpr std::size_t mostSteps = 2'000'000;
    static constexpr int deepestInclude = 200; // Clang gives up there too.

    struct Visit
    {
        std::vector<Directive> directives;
        std::optional<std::pair<std::size_t, Truth>> start; ///< the macros' revision and the reach of the last walk
        bool isOnceOnly = false;

        bool hasPragmaOnce() const { return contains(directives, Directive{"pragma", "once"}); }
    };

    struct Conditional
    {
        Truth isReached; ///< the #if itself
        Truth isAnyTaken = Truth::No; ///< of the branches so far
    };

    std::string pass(const fs::path& spelled)
    {
        return withoutDots(spelled, [this](const fs::path& folder) {
            return fs::path(passedFolders[folder] = readFolderLink(folder));
        });
    }

    void include(const Include& header, const std::string& includer, Truth isReached)
    {
        for (const fs::path& folder : searchPath(header, includer, m_program.includeFolders)) {
            if (!m_program.file(withoutDots(folder / header.name).native()))
                continue;
            const std::string& path = *named.insert(pass(folder / header.name)).first;
            if (isReached != Truth::No)
                enter(path, isReached);
            return;
        }
    }

    void enter(const std::string& path, Truth isReached)
    {
        const auto [entry, isNew] = m_visits.try_emplace(path);
        Visit& visit = entry->second;
        if (isNew && m_program.files.size() > 1)
            visit.directives = directivesOf(m_program.file(path)->text);
        const std::pair start(m_macros.revision(), isReached);
        if (visit.isOnceOnly || visit.start == start || m_depth == deepestInclude)
            return;
        visit.start = start;
        visit.isOnceOnly = isReached == Truth::Yes && visit.hasPragmaOnce();
        ++m_depth;
        walk(visit.directives, path, isReached);
        --m_depth;
    }

    Truth conditionOf(const Directive& directive) const
    {
        const std::string& name = directive.name;
        if (name == "else")
            return Truth::Yes;
        if (!name.ends_with("def"))
            return m_macros.evaluate(directive.rest);
        const Truth isDefined = m_macros.isDefined(directive.rest);
        return name.ends_with("ndef") ? negated(isDefined) : isDefined;
    }

    void walk(const std::vector<Directive>& directives, const std::string& path, Truth isReached)
    {
        std::vector<Conditional> open;
        for (const Directive& directive : directives) {
            if (++m_steps > mostSteps)
                return;
            const std::string& name = directive.name;
            if (name.starts_with("if"))
                open.push_back({isReached});
            const bool branches = !open.empty() && (name.starts_with("if") || name.starts_with("el"));
            if (branches)
                isReached = std::min(open.back().isReached, negated(open.back().isAnyTaken));
            for (const Include& header : includesIn(directive))
                include(header, path, name == "include" ? isReached : std::min(isReached, Truth::Maybe));
            if (branches) {
                const Truth condition = conditionOf(directive);
                isReached = std::min(isReached, condition);
                open.back().isAnyTaken = std::max(open.back().isAnyTaken, condition);
            } else if (name == "endif" && !open.empty()) {
                isReached = open.back().isReached;
                open.pop_back();
            } else if (name == "define") {
                m_macros.define(directive.rest, isReached);
            } else if (name == "undef") {
                m_macros.undefine(directive.rest, isReached);
            } else if (name == "include") {
                if (const auto header = headerNameIn(m_macros.valueOf(directive.rest).value_or("")))
                    include(*header, path, isReached);
            }
        }
    }

    const ProgramSource& m_program;
    Macros m_macros;
    std::map<std::string, Visit> m_visits;
    std::size_t m_steps = 0;
    int m_depth = 0;
};

} // namespace

void dropUnusedHeaders(ProgramSource& program, const std::vector<std::string>& needed, Macros macros)
{
    HeaderWalk walk(program, std::move(macros));
    for (const std::string& path : needed)
        walk.require(path);
    walk.joinTwins();
    const auto isUnused = [&](const std::string& path) { return !walk.uses(path); };
    program.withheld.clear();
    std::ranges::copy_if(walk.named, std::back_inserter(program.withheld), isUnused);
    program.passedFolders = std::move(walk.passedFolders);
    std::erase_if(program.files, [&](const SourceFile& file) { return isUnused(file.path); });
}

} // namespace kiln

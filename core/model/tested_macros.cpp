#include "core/model/tested_macros.h"

#include "core/model/source_lines.h"
#include "core/model/text.h"

#include <map>
#include <utility>

namespace kiln {
namespace {

using MacroNames = std::set<std::string, std::less<>>;

bool hasAnyPrefix(std::string_view name, std::initializer_list<std::string_view> prefixes)
{
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

/// These are the preprocessor's own words, which mean the same in every compiler and cannot be redefined.
bool isPreprocessorWord(std::string_view name)
{
    return name == "defined"
        || hasAnyPrefix(name, {"__has_", "__is_", "__builtin_", "__VA_", "__FILE_", "__LINE__", "__BASE_FILE__",
                               "__DATE__", "__TIME", "__COUNTER__", "__INCLUDE_LEVEL__", "__cplusplus", "_Pragma"});
}

/// Whether the name may be a macro whose value differs between compilers.
bool mayHaveDriversValue(std::string_view name)
{
    static const std::vector<std::string> keywords =
        split("__restrict__ __asm__ __volatile__ __inline__ __extension__ __const__ __signed__ __packed__ __aligned__ "
              "__unused__ __always_inline__ __noinline__ __overloadable__ __func__ __FUNCTION__ __PRETTY_FUNCTION__",
              ' ');
    if (name.size() > 2 && name.starts_with("__")
        && (std::isupper(static_cast<unsigned char>(name[2])) || name.ends_with("__")))
        return !contains(keywords, name);
    return hasAnyPrefix(name, {"__opencl_c_", "cl_khr_", "cl_ext_", "cl_intel_", "cl_amd_", "cl_arm_", "cl_nv_",
                               "CL_DEVICE_", "FP_FAST_", "FP_ILOGB", "POCL_", "LLVM_", "CLANG_"});
}

/// Whether this operator of the preprocessor takes one word, so that a macro can stand in for it.
bool isWordQuery(std::string_view name)
{
    return contains(std::array{"__has_builtin", "__has_attribute", "__has_feature", "__has_extension"}, name);
}

/// Built-in functions start in lower case, and a driver may make a macro of any of them. Users' flags seldom do.
bool startsInLowerCase(std::string_view name)
{
    return !name.empty() && std::islower(static_cast<unsigned char>(name.front()));
}

class MacroSurvey
{
public:
    void read(std::string_view text)
    {
        std::string guard;
        std::size_t count = 0;
        bool endsWithEndif = false;
        forEachSourceLine(text, [&](const SourceLine& line) {
            const std::string_view directive = line.directive();
            if (directive == "pragma")
                return;
            const auto operands = line.tokens.subspan(directive.empty() ? 0 : 2);
            endsWithEndif = directive == "endif";
            if (++count == 1)
                guard = negatedName(directive, operands);
            else if (count == 2 && !definesFlag(directive, operands, guard))
                m_tested.insert(std::exchange(guard, {}));

            if (!directive.empty())
                readQueries(line.tokens);
            if (directive.empty())
                readCode(operands);
            else if (directive == "define" && !operands.empty())
                readDefinition(operands.front(), operands.subspan(1));
            else if ((directive.starts_with("if") || directive.starts_with("elif")) && (count > 1 || guard.empty()))
                std::ranges::for_each(operands, [this](std::string_view token) { m_tested.emplace(token); });
        });
        if (!endsWithEndif || !(guard.starts_with('_') || startsInLowerCase(guard)))
            m_tested.insert(guard);
    }

    MacroNames defined() const
    {
        MacroNames names;
        for (const auto& entry : m_bodies)
            names.insert(entry.first);
        return names;
    }

    /// The tokens that conditions test, directly or as a macro's expansion.
    MacroNames tested() const
    {
        MacroNames reached = m_tested;
        for (std::vector<std::string> open(reached.begin(), reached.end()); !open.empty();) {
            const auto body = m_bodies.find(open.back());
            open.pop_back();
            if (body != m_bodies.end())
                std::ranges::copy_if(body->second, std::back_inserter(open),
                                     [&](const std::string& token) { return reached.insert(token).second; });
        }
        if (reached.contains("#"))
            addPastedNames(reached);
        return reached;
    }

    const MacroNames& used() const { return m_used; }
    bool mayBeBuiltinFunction(const std::string& name) const
    {
        return startsInLowerCase(name) && m_sought.contains(name);
    }

    /// The word queries, with their operands. An operator is left out if a macro may give it other operands.
    MacroNames queries() const
    {
        MacroNames names = m_queries;
        std::erase_if(names, [&](const std::string& name) { return !isMirrored(name.substr(0, name.find('('))); });
        return names;
    }

    bool isMirrored(const std::string& query) const { return isWordQuery(query) && !m_indirect.contains(query); }

private:
    using Tokens = std::span<const std::string_view>;

    /// The X of `#ifndef X` or `#if !defined(X)`, with which an include guard begins.
    static std::string negatedName(std::string_view directive, Tokens operands)
    {
        if (directive == "ifndef" && operands.size() == 1)
            return std::string(operands[0]);
        const bool isNegated = directive == "if" && (operands.size() == 3 || operands.size() == 5) && operands[0] == "!"
                            && operands[1] == "defined" && (operands.size() == 3 || operands[2] == "(");
        return isNegated ? std::string(operands[operands.size() == 3 ? 2 : 3]) : "";
    }

    static bool definesFlag(std::string_view directive, Tokens operands, std::string_view name)
    {
        return directive == "define" && !operands.empty() && operands[0] == name
            && (operands.size() == 1 || (operands.size() == 2 && operands[1] == "1"));
    }

    /// A ## can join a prefix such as cl_khr_ to any other token that the conditions reach.
    static void addPastedNames(MacroNames& tokens)
    {
        constexpr std::size_t mostPasted = 512;
        std::vector<std::string> pasted;
        for (const std::string& head : tokens) {
            const bool isPrefix = !head.ends_with("__") && mayBeDriversMacro(head);
            for (auto tail = tokens.begin(); isPrefix && tail != tokens.end() && pasted.size() < mostPasted; ++tail)
                pasted.push_back(head + *tail);
        }
        tokens.insert(pasted.begin(), pasted.end());
    }

    void readQueries(Tokens line)
    {
        for (std::size_t i = 2; i < line.size(); ++i) {
            if (contains(std::array{"ifdef", "ifndef", "elifdef", "elifndef", "defined"}, line[i - 1])
                || (line[i - 1] == "(" && line[i - 2] == "defined")) {
                m_sought.emplace(line[i]);
            } else if (isWordQuery(line[i]) && line[i - 1] != "define") {
                if (line[1] != "define" && i + 3 < line.size() && isIdentifier(line[i + 2]) && line[i + 3] == ")")
                    m_queries.insert(std::string(line[i]).append("(").append(line[i + 2]).append(")"));
                else
                    m_indirect.emplace(line[i]);
            }
        }
    }

    void readCode(Tokens tokens)
    {
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            const bool isCalled = i + 1 < tokens.size() && tokens[i + 1] == "(";
            if (tokens[i].size() > 4 && !isCalled && mayHaveDriversValue(tokens[i]))
                m_used.emplace(tokens[i]);
            else if (isCalled && isWordQuery(tokens[i]))
                m_indirect.emplace(tokens[i]);
        }
    }

    void readDefinition(std::string_view name, Tokens body)
    {
        std::vector<std::string>& tokens = m_bodies[std::string(name)];
        tokens.insert(tokens.end(), body.begin(), body.end());
        readCode(body);
    }

    MacroNames m_tested, m_used, m_queries;
    MacroNames m_sought; ///< the operands of #ifdef and its kin
    MacroNames m_indirect; ///< the word queries that stand in code or a macro, or have no plain operand
    std::map<std::string, std::vector<std::string>> m_bodies;
};

} // namespace

bool mayBeDriversMacro(std::string_view name)
{
    return mayHaveDriversValue(name) || contains(std::array{"linux", "unix", "i386", "MAX_WORK_DIM"}, name)
        || hasAnyPrefix(name, {"_", "cl_", "cles_", "CL_", "CLK_", "DBL_", "M_PI", "HALF_MAX", "HALF_MIN",
                               "HALF_EPSILON", "ATOMIC_VAR_INIT", "ATOMIC_FLAG_INIT", "SPIR_"});
}

std::set<std::string> testedDriverMacros(const ProgramSource& program, const Dialect& dialect)
{
    MacroSurvey survey;
    survey.read(program.prelude);
    const MacroNames given = survey.defined();
    for (const SourceFile& file : program.files)
        survey.read(file.text);

    std::set<std::string> names;
    for (const std::string& name : survey.tested()) {
        if (dialect.mayDefineAnyName || mayBeDriversMacro(name) || survey.mayBeBuiltinFunction(name))
            names.insert(name);
    }
    std::ranges::set_difference(survey.used(), survey.defined(), std::inserter(names, names.end()));
    std::erase_if(names, [&](const std::string& name) {
        return !isIdentifier(name) || isPreprocessorWord(name) || given.contains(name);
    });
    std::ranges::copy(survey.queries(), std::inserter(names, names.end()));
    return names;
}

bool hasUnmirroredCondition(const ProgramSource& program)
{
    // Every run calls this, and a plain text search is much cheaper than scanning the directives.
    const auto mayHaveOne = [](const std::string& text) {
        return std::ranges::any_of(std::array{"__has_", "__is_", "##"},
                                   [&](const char* mark) { return text.find(mark) != std::string::npos; });
    };
    if (!mayHaveOne(program.prelude) && std::ranges::none_of(program.files, mayHaveOne, &SourceFile::text))
        return false;
    MacroSurvey survey;
    survey.read(program.prelude);
    for (const SourceFile& file : program.files)
        survey.read(file.text);
    return std::ranges::any_of(survey.tested(), [&](const std::string& token) {
        return token == "#" || (hasAnyPrefix(token, {"__has_", "__is_"}) && !survey.isMirrored(token));
    });
}

} // namespace kiln

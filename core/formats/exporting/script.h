#pragma once

#include "core/model/number.h"

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace kiln {

enum class HostLanguage { Cpp, Python };

/// A number as a literal that reads back the same. An integer must fit a long or a ulong.
std::string literalOf(const Number& value, HostLanguage language);

/// Any text as a string literal, in either language.
std::string stringLiteral(std::string_view text);

/// Letters, digits and single underscores, starting with a letter: fit for an identifier's stem and for a file's name.
std::string plainName(std::string_view text);

/// The lines of a host program. The user's text enters only through comment(), name() and stringLiteral().
class Script
{
public:
    explicit Script(HostLanguage language)
        : m_language(language)
    {
    }

    HostLanguage language() const { return m_language; }
    bool isCpp() const { return m_language == HostLanguage::Cpp; }
    std::string pick(std::string_view cpp, std::string_view python) const
    {
        return std::string(isCpp() ? cpp : python);
    }
    std::string list(const std::vector<std::string>& items) const;

    /// A new identifier. It ends in its role, as in "now_buffer", which no keyword, macro or function in use does.
    std::string name(std::string_view wanted, std::string_view role);
    /// A new identifier for a param: kSize in C++, where a name in capitals may be a macro, and SIZE in Python.
    std::string constantName(std::string_view wanted);

    void line(std::string_view code);
    /// An empty line, unless one is there or a block has just begun.
    void gap();
    void comment(std::string_view text);
    void statement(std::string_view code, std::string_view remark = {});
    void declare(std::string_view type, std::string_view name, std::string_view value);
    void open(std::string_view head);
    void close();

    std::string take() { return std::exchange(m_text, {}); }

private:
    std::string unique(const std::string& stem, std::string_view ending);

    HostLanguage m_language;
    std::string m_text;
    std::set<std::string> m_names;
    std::map<std::string, int> m_repeats; ///< how many numbers each wanted name has used up
    int m_depth = 0;
    bool m_isBlockEmpty = true;
    bool m_allowsGap = false;
};

} // namespace kiln

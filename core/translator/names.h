#pragma once

#include <set>
#include <string>

namespace kiln::cuda {

/// Whether the name is one of OpenCL C's keywords, types or macros, which no declaration may use.
bool isReservedWord(const std::string& name);
/// Whether the name is an OpenCL C built-in function, which a kernel would clash with and a variable would hide.
bool isBuiltinName(const std::string& name);

/// "Pair<unsigned int>" gives "Pair_unsigned_int".
std::string identifierFrom(std::string_view text);

class Names
{
public:
    bool has(const std::string& name) const { return m_taken.contains(name); }
    void add(const std::string& name) { m_taken.insert(name); }
    void add(const Names& others) { m_taken.insert(others.m_taken.begin(), others.m_taken.end()); }
    /// `wanted` if that is free here and in `other`, else with renamedPrefix, else with a number too.
    std::string unused(const std::string& wanted, const Names* other = nullptr) const;
    std::string claim(const std::string& wanted, const Names* other = nullptr);

private:
    std::set<std::string> m_taken;
};

} // namespace kiln::cuda

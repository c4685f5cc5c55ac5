#pragma once

#include "core/language/cursor.h"

#include <unordered_map>

namespace kiln::clang {

/// Tells whether a program may write to some memory. It follows the memory's address through copies, arithmetic, casts,
/// calls and returns. An address that it cannot follow counts as written, unless it points to const and nothing in the
/// program can cast const away.
class WriteFinder
{
public:
    explicit WriteFinder(CXCursor translationUnit);

    /// Whether a struct parameter may be changed, or what a pointer parameter points to.
    bool mayWriteParameter(CXCursor parameter) const;
    /// Whether this mention of a variable may lead to a change of it.
    bool mayWriteThrough(CXCursor reference) const;

private:
    struct Node
    {
        CXCursor cursor;
        std::size_t parent;
    };
    class Search;

    void add(CXCursor cursor, std::size_t parent);
    std::vector<std::size_t> usesOf(CXCursor declaration) const;

    std::vector<Node> m_nodes; ///< libclang cannot tell an expression's parent
    std::unordered_multimap<unsigned, std::size_t> m_uses; ///< by the hash of what they name
    std::unordered_multimap<unsigned, std::size_t> m_references; ///< by their own hash
    bool m_mayDropConst = false;
};

} // namespace kiln::clang

#pragma once

#include "core/model/source_lines.h"

#include <filesystem>
#include <optional>

namespace kiln {

struct Include
{
    std::string name;
    bool isQuoted = false;

    bool operator==(const Include&) const = default;
};

/// The "name" or <name> that a text begins with.
std::optional<Include> headerNameIn(std::string_view text);

/// The header that an #include spells out, or those that any other directive tests with __has_include.
std::vector<Include> includesIn(const Directive& directive);

/// The headers that a source spells out, in every #if branch. A driver may take another branch than libclang, and must
/// still build when libclang fails.
std::vector<Include> possibleIncludes(std::string_view source);

/// The folders in which a compiler looks for a header of the file `includer`, in order.
std::vector<std::filesystem::path> searchPath(const Include& include, const std::filesystem::path& includer,
                                              const std::vector<std::string>& includeFolders);

} // namespace kiln

#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdio>
#include <string>

namespace kiln::recording {

/// The name of the data file that has these bytes.
inline std::string hashOf(std::string_view bytes)
{
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    std::string text(33, '\0');
    text.resize(std::snprintf(text.data(), text.size(), "%016lx%016lx", hash.high64, hash.low64));
    return text;
}

} // namespace kiln::recording

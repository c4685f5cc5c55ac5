#pragma once

#include "core/ipc/damage.h"
#include "core/model/overloaded.h"
#include "core/model/text.h"

// What the two halves of vetting share.

namespace kiln::ipc {

inline void require(bool holds, std::string_view what)
{
    if (!holds)
        throw Damage(fmt::format("{} cannot be right", what));
}

/// Takes control characters out of texts and lists of texts.
void clean(auto&... texts)
{
    const Overloaded each{
        [](std::string& text) { text = printable(text); },
        [](std::vector<std::string>& list) { std::ranges::transform(list, list.begin(), printable); }};
    (each(texts), ...);
}

inline bool isFigure(double figure)
{
    return figure >= 0 && figure < 1e18;
}

} // namespace kiln::ipc

#pragma once

#include "core/ipc/damage.h"
#include "core/model/text.h"

// What the two halves of vetting share.

namespace kiln::ipc {

inline void require(bool holds, std::string_view what)
{
    if (!holds)
        throw Damage(fmt::format("{} cannot be right", what));
}

void clean(auto&... texts)
{
    ((texts = printable(texts)), ...);
}

inline bool isFigure(double figure)
{
    return figure >= 0 && figure < 1e18;
}

} // namespace kiln::ipc

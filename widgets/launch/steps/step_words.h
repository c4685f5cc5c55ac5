#pragma once

#include "core/model/workspace.h"

#include <QString>

namespace kiln {

/// What the window says about a kind of step.
struct StepWords
{
    QString menuTitle;
    QString explanation{}; ///< heads its form
    bool startsGroup = false; ///< the menu has a line above it
};

StepWords wordsFor(const Step& step);

} // namespace kiln

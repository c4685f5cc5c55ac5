#pragma once

#include "core/session/document.h"
#include "core/tools/history/restoring.h"

namespace kiln {

/// As one step of undo, and unsaved. Returns whether anything had to change. An Error changes nothing.
bool applyRestoration(const Restoration& restoration, Document& document, const QString& title);

} // namespace kiln

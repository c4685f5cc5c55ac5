#pragma once

#include "widgets/common/controllers.h"

class QMenu;
class QToolBar;

namespace kiln {

class EditorPanel;

/// Adds Profile to the menu and the toolbar, and a margin for its figures to each editor.
void addProfileActions(const Controllers<Document, ProfileController>& context, EditorPanel& editors, QMenu& menu,
                       QToolBar& toolBar);

} // namespace kiln

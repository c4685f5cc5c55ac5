#pragma once

class QMainWindow;
class QMenu;

namespace kiln {

/// The manual, the list of shortcuts, and About.
void addHelpActions(QMainWindow& window, QMenu& menu);

} // namespace kiln

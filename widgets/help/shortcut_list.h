#pragma once

class QMainWindow;

namespace kiln {

/// Lists every command in the window's menus with its keys, to search and to run.
void showShortcuts(QMainWindow& window);

} // namespace kiln

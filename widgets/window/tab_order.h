#pragma once

class QWidget;

namespace kiln {

/// Moves the focus to the next or the previous control as the eye finds them, and tells whether there was one.
/// Qt's own order is that of making, which says little where panels are made late and docks move, and it also leads
/// into the docks behind a tab.
bool tabInReadingOrder(QWidget& window, bool isForward);

} // namespace kiln

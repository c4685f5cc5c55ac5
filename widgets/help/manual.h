#pragma once

class QWidget;

namespace kiln {

/// Brings up the installed manual in a window of its own, at the page where it was left.
void showManual(QWidget& parent);

} // namespace kiln

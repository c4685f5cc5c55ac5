#pragma once

class QWidget;

namespace kiln {

/// Outlines a widget that has no frame of its own, while it has the focus from the Tab key.
void addFocusRing(QWidget* widget);

} // namespace kiln

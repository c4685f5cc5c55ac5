#pragma once

class QStyle;

namespace kiln {

/// Fusion with flat tabs and buttons, and with what looks.h offers. A style sheet would double the time to start.
QStyle* makeStyle();

} // namespace kiln

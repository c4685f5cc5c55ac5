#pragma once

class QWidget;

namespace kiln {

class Session;

/// Asks for params that hold for a check alone, and starts it.
void askCheckParams(Session& session, QWidget* parent);
/// Asks for two devices and a tolerance, and starts the comparison.
void askComparison(Session& session, QWidget* parent);

} // namespace kiln

#pragma once

#include "widgets/common/controllers.h"

class QWidget;

namespace kiln {

/// Asks for params that hold for a check alone, and starts it.
void askCheckParams(const Controllers<Document, CheckController>& context, QWidget* parent);
/// Asks for two devices and a tolerance, and starts the comparison.
void askComparison(const Controllers<DeviceList, CheckController>& context, QWidget* parent);

} // namespace kiln

#pragma once

#include "widgets/common/controllers.h"

#include <QString>

#include <functional>

class QWidget;

namespace kiln {

/// Asks for params that hold for a check alone, and starts it.
void askCheckParams(const Controllers<Document, CheckController>& context, QWidget* parent);
/// Asks for two devices and a tolerance, and starts the comparison.
void askComparison(const Controllers<DeviceList, CheckController>& context, QWidget* parent);
/// Asks for an expression in OpenCL C, and gives it to `use`. That may throw an Error, which the dialog shows.
void askExpression(const QString& title, const QString& explanation, const QString& verb, const QString& text,
                   const std::function<void(const std::string&)>& use, QWidget* parent);

} // namespace kiln

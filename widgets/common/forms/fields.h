#pragma once

#include "core/model/expression.h"
#include "core/model/workspace.h"

#include <QString>

class QDialogButtonBox;
class QComboBox;
class QLineEdit;
class QWidget;

namespace kiln {

/// The formulas' values, with commas between them; empty if one is wrong.
std::string valuesText(const std::vector<Formula>& formulas, const Scope& scope);
/// "= 1024", unless that only repeats what was typed.
QString resultOf(const std::vector<Formula>& formulas, const Scope& scope);

/// Sets a field's text unless it already means the same, so that what is being typed keeps its spaces and its cursor.
void showText(QLineEdit* field, const std::string& text);
std::string textOf(const QLineEdit* field); ///< trimmed

/// A list that takes the width it is given, however long its items are. If editable, it takes any text as typed.
QComboBox* makeChooser(const QString& accessibleName, bool isEditable = false);

/// Puts the controls inside `container` after `previous`; new widgets would come last in the whole window's tab order.
void tabThrough(QWidget* previous, const QWidget* container);
/// Sets the tab order of a dialog's buttons from left to right. Qt skips some if they were made in another order.
void tabThroughButtons(QWidget* previous, QDialogButtonBox& buttons);

/// What is left of a place inside another: "pos.x" of "args.p.pos.x" in "args.p". Nothing if it lies elsewhere.
std::optional<std::string> placeWithin(std::string_view place, std::string_view outer);

} // namespace kiln

#pragma once

#include "widgets/common/controllers.h"

class QWidget;

namespace kiln {

/// Edits the chosen variant's name and its own params.
void editVariant(Document& document, QWidget* parent);
void editSizes(const Controllers<Document, InspectionController>& context, QWidget* parent);

} // namespace kiln

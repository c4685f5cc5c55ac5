#pragma once

#include "widgets/common/forms/draft_dialog.h"

#include <cstddef>
#include <string>

class QWidget;

namespace kiln {

/// These open a dialog for a check's buffer, expected values and tolerances.
void editCheck(const DraftDialog::Context& context, std::size_t index, QWidget* parent);
void addCheck(const DraftDialog::Context& context, const std::string& buffer, QWidget* parent);

} // namespace kiln

#pragma once

#include <string>

class QWidget;

namespace kiln {

class Document;

/// Opens a dialog that adds, renames and removes queues, and makes them out of order. Each change is made at once, as
/// one step of undo.
void editQueues(Document& document, const std::string& selected, QWidget* parent);

} // namespace kiln

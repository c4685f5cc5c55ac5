#pragma once

#include <string>

class QWidget;

namespace kiln {

class Document;

/// Opens a dialog for a buffer's type, shape and first contents. Does nothing if there is no such buffer.
void editBuffer(Document& document, const std::string& name, QWidget* parent);

} // namespace kiln

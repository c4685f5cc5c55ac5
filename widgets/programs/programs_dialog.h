#pragma once

class QWidget;

namespace kiln {

class Document;

/// Opens a dialog to add, remove and edit programs, as one undoable change. A bare source file keeps its one program.
void editPrograms(Document& document, QWidget* parent);

} // namespace kiln

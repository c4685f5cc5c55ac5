#pragma once

#include <cstddef>

class QWidget;

namespace kiln {

class Document;
struct FinishedRun;

/// Shows how the errors of a run's narrowly failed check are distributed, and offers to give it a tolerance.
void offerTolerance(Document& document, const FinishedRun& run, std::size_t check, QWidget* parent);

} // namespace kiln

#pragma once

#include "widgets/window/panels.h"

namespace kiln {

class FileActions;

/// Asks for a file, and writes a report of those results that are of the document as it stands.
void askReportFile(const AllControllers& context, FileActions& files, QWidget* window);

} // namespace kiln

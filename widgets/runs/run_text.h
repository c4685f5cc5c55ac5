#pragma once

#include "core/tools/history/run_record.h"
#include "widgets/common/labels.h"

class QTreeWidgetItem;

namespace kiln {

/// "run 12", or "run 12 (tiled)".
QString titleOf(const StoredRun& run);
/// "N = 1024, TILE = 16"
QString paramsOf(const RunRecord& record);

/// The total, if there is one, and then the kernels.
std::vector<const Timing*> timingsOf(const RunRecord& record);
QString nameOf(const Timing& timing, const RunRecord& record);
/// With its margin, if it is a benchmark's.
QString medianOf(const Timing& timing, const RunRecord& record);

/// Sets a cell in the current theme's colours. The tool tip repeats the text unless `more` is given.
void setCell(QTreeWidgetItem& row, int column, const QString& text, Tone tone = Tone::Plain, const QString& more = {});

} // namespace kiln

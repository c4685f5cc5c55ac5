#pragma once

#include "core/model/stepping.h"

class QTreeWidget;

namespace kiln {

QTreeWidget* makeCountsTree();
/// A row for each kernel, with its instructions under it.
void showCounts(QTreeWidget& tree, const std::vector<KernelCounts>& counts);

} // namespace kiln

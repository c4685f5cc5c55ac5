#include "widgets/debugging/counts_tree.h"

#include "core/model/text.h"
#include "widgets/common/labels.h"
#include "widgets/common/panel_parts.h"

namespace kiln {

QTreeWidget* makeCountsTree()
{
    return makeColumnTree(QObject::tr("Counts"),
                          {QObject::tr("Kernel"), QObject::tr("Launches"), QObject::tr("Work-items"),
                           QObject::tr("FLOPs"), QObject::tr("Global read"), QObject::tr("Global written"),
                           QObject::tr("Local read"), QObject::tr("Local written"), QObject::tr("Barriers"),
                           QObject::tr("Atomics")},
                          "lrrrrrrrrr");
}

void showCounts(QTreeWidget& tree, const std::vector<KernelCounts>& counts)
{
    const auto count = [](double figure) { return qt(formatCount(static_cast<std::uint64_t>(figure))); };
    const auto bytes = [](double figure) { return qt(formatBytes(static_cast<std::uint64_t>(figure))); };
    tree.clear();
    for (const KernelCounts& kernel : counts) {
        QTreeWidgetItem* row = addCells(
            tree.invisibleRootItem(),
            {qt(kernel.kernel), qt(formatCount(kernel.launches)), qt(formatCount(kernel.items)), count(kernel.flops),
             bytes(kernel.globalLoadBytes), bytes(kernel.globalStoreBytes), bytes(kernel.localLoadBytes),
             bytes(kernel.localStoreBytes), count(kernel.barriers), count(kernel.atomics)});
        row->setToolTip(0, kernel.countedItems == kernel.items
                               ? QObject::tr("What the source asks for, in all launches")
                               : QObject::tr("An estimate for all launches, from %1")
                                     .arg(qt(plural(kernel.countedItems, "work-item"))));
    }
}

} // namespace kiln

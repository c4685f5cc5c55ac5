#include "widgets/debugging/counts_tree.h"

#include "core/model/text.h"
#include "widgets/common/labels.h"
#include "widgets/common/panel_parts.h"

namespace kiln {

QTreeWidget* makeCountsTree()
{
    return makeColumnTree(QObject::tr("Instruction counts"),
                          {QObject::tr("Kernel (estimates)"), QObject::tr("Instructions"), QObject::tr("Per item"),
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
        const auto each = [&](double figure) {
            return QString::number(figure / static_cast<double>(kernel.items), 'f', 1);
        };
        QTreeWidgetItem* row =
            addCells(tree.invisibleRootItem(),
                     {qt(kernel.kernel), count(kernel.instructions), each(kernel.instructions), count(kernel.flops),
                      bytes(kernel.globalLoadBytes), bytes(kernel.globalStoreBytes), bytes(kernel.localLoadBytes),
                      bytes(kernel.localStoreBytes), count(kernel.barriers), count(kernel.atomics)});
        row->setToolTip(0, QObject::tr("%1 in all launches, of which %2 were simulated. An operation on a vector "
                                       "counts as one, and vloadN, vstoreN and images move no bytes here.")
                               .arg(qt(plural(kernel.items, "work-item")), qt(formatCount(kernel.simulatedItems))));
        std::vector<std::pair<std::string, double>> instructions(kernel.byInstruction.begin(),
                                                                 kernel.byInstruction.end());
        std::ranges::stable_sort(instructions, std::greater(), &std::pair<std::string, double>::second);
        for (const auto& [name, times] : instructions)
            addCells(row, {qt(name), count(times), each(times)});
        row->setExpanded(counts.size() == 1);
    }
}

} // namespace kiln

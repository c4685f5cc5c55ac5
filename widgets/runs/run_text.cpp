#include "widgets/runs/run_text.h"

#include "core/model/text.h"
#include "widgets/common/style/theme.h"

#include <QTreeWidgetItem>

#include <array>

namespace kiln {

QString titleOf(const StoredRun& run)
{
    return QObject::tr("run %1").arg(run.number) + (run.name.empty() ? QString() : " (" + qt(run.name) + ")");
}

QString paramsOf(const RunRecord& record)
{
    QStringList params;
    for (const Definition& param : record.params)
        params << qt(param.name + " = " + param.value);
    return params.join(", ");
}

std::vector<const Timing*> timingsOf(const RunRecord& record)
{
    std::vector<const Timing*> all;
    if (record.timings.total)
        all.push_back(&*record.timings.total);
    for (const Timing& kernel : record.timings.kernels)
        all.push_back(&kernel);
    return all;
}

QString nameOf(const Timing& timing, const RunRecord& record)
{
    return record.timings.total && &timing == &*record.timings.total ? QObject::tr("All steps") : qt(timing.name);
}

QString medianOf(const Timing& timing, const RunRecord& record)
{
    return qt(record.isBenchmark() ? describe(timing.time) : formatDuration(timing.time.median));
}

void setCell(QTreeWidgetItem& row, int column, const QString& text, Tone tone, const QString& more)
{
    row.setText(column, text);
    row.setToolTip(column, toolTipOf(more.isEmpty() ? text : more));
    row.setForeground(column, colorOf(tone));
}

} // namespace kiln

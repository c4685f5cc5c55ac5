#include "widgets/runs/timings_view.h"

#include "core/devices/ceilings.h"
#include "core/model/text.h"
#include "widgets/common/layouts.h"
#include "widgets/common/timing_text.h"
#include "widgets/runs/run_text.h"

#include <QHeaderView>
#include <QScrollBar>
#include <QTreeWidget>

namespace kiln {
namespace {

enum TimingColumn {
    TimingKernel,
    TimingMedian,
    TimingDifference,
    TimingBandwidth,
    TimingArithmetic,
    TimingLaunches,
    TimingColumnCount
};

QString markedLines(const std::vector<std::string>& texts, const QString& mark)
{
    QStringList lines;
    for (const std::string& text : texts)
        lines << mark + qt(text);
    return lines.join('\n');
}

QString comparisonOf(const StoredRun& run, const StoredRun* baseline, bool isAnyPinned)
{
    const RunRecord& record = *run.record;
    if (record.baseline.empty()) {
        return run.isPinned ? TimingsView::tr("Later benchmarks are compared with it.")
             : isAnyPinned  ? TimingsView::tr("It had no baseline.")
                            : TimingsView::tr("Pin it (Ctrl+P), and later benchmarks say whether an edit helped.");
    }
    const QString title = baseline ? titleOf(*baseline) : TimingsView::tr("a run that is no longer kept");
    if (std::ranges::none_of(timingsOf(record), [](const Timing* timing) { return timing->change.has_value(); }))
        return TimingsView::tr("It could not be compared with %1.").arg(title);
    return (record.timings.isInterleaved
                ? TimingsView::tr("Interleaved with %1, which ran again by turns on this device.")
                : TimingsView::tr("Compared with the stored times of %1, not interleaved."))
        .arg(title);
}

QString methodOf(const StoredRun& run, const StoredRun* baseline, bool isAnyPinned)
{
    const RunRecord& record = *run.record;
    if (record.kind == RunRecord::Kind::Edits)
        return TimingsView::tr(
            "These are unsaved edits, kept when an older run was restored. Restore brings them back.");
    if (!record.lastStep.empty())
        return TimingsView::tr("It ran only up to %1, so no checks were made and its time compares with no other.")
            .arg(qt(record.lastStep));
    if (!record.isBenchmark())
        return TimingsView::tr("One unwarmed run. Benchmark (F6) gives a time to rely on.");
    const bool isCounted = std::ranges::any_of(record.timings.kernels, &Timing::isCounted);
    return qt(describeSampling(record.timings))
         + (isCounted ? TimingsView::tr(" The rates are from the profile's distinct bytes and FLOPs. ") : " ")
         + comparisonOf(run, baseline, isAnyPinned);
}

QString settingOf(const RunRecord& record)
{
    QStringList parts;
    if (record.checks > 0 && record.failures.empty())
        parts << TimingsView::tr("✓ %1 passed").arg(qt(plural(record.checks, "check")));
    if (!record.timings.device.empty())
        parts << TimingsView::tr("%1, driver %2").arg(qt(record.timings.device), qt(record.timings.driver));
    if (!record.params.empty())
        parts << paramsOf(record);
    return parts.join(" · ");
}

} // namespace

TimingsView::TimingsView()
    : m_table(new QTreeWidget)
    , m_failures(new Message)
    , m_warnings(new Message)
    , m_method(new Message)
    , m_setting(new Message)
{
    setAccessibleName(tr("Timings and method"));
    m_table->setAccessibleName(tr("Timings"));
    m_table->setRootIsDecorated(false);
    m_table->setUniformRowHeights(true);
    m_table->setSelectionMode(QAbstractItemView::NoSelection);
    m_table->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_table->setHeaderLabels({tr("Kernel"), {}, tr("Against the baseline"), tr("GB/s"), tr("GFLOP/s"), tr("Launches")});
    for (const int column : {TimingMedian, TimingBandwidth, TimingArithmetic, TimingLaunches})
        m_table->headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    m_table->headerItem()->setToolTip(TimingLaunches, tr("The other figures are for one of them, on average"));
    m_table->header()->setStretchLastSection(false);
    m_table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);

    auto* content = new QWidget;
    auto* layout = makeColumn(content, {m_table}, {0, 0, 0, 4}, 3);
    for (Message* message : {m_failures, m_method, m_warnings, m_setting}) {
        message->setContentsMargins(6, 0, 6, 0);
        layout->addWidget(message);
    }
    layout->addStretch();
    setWidget(content);
    setWidgetResizable(true);
    content->setBackgroundRole(QPalette::Base);
}

void TimingsView::display(const StoredRun& run, const StoredRun* baseline, bool isAnyPinned)
{
    const RunRecord& record = *run.record;
    m_table->headerItem()->setText(TimingDifference,
                                   baseline ? tr("Against run %1").arg(baseline->number) : tr("Against its baseline"));
    fillTable(record);
    m_failures->display(markedLines(record.failures, tr("A check failed. ")), Tone::Error);
    m_warnings->display(markedLines(record.timings.warnings, "⚠ "), Tone::Warning);
    m_method->display(methodOf(run, baseline, isAnyPinned));
    m_setting->display((run.name.empty() ? QString() : qt(run.name) + " · ") + settingOf(record), Tone::Muted);
}

void TimingsView::fillTable(const RunRecord& record)
{
    const auto known = recallPeaks(record.timings.device, record.timings.driver);
    const Peaks peaks = known ? known->peaks : Peaks();
    const auto setRate = [&](QTreeWidgetItem& row, TimingColumn column, double figure, double share, Ceiling ceiling) {
        if (figure > 0)
            setCell(row, column, qt(formatRate(figure, "")).trimmed() + shareText(share), Tone::Plain,
                    known ? tr("The share is of the measured ceiling, %1.").arg(qt(peaks.text(ceiling)))
                          : tr("Devices > Measure Ceilings adds its share of the device's best."));
    };
    m_table->clear();
    m_table->headerItem()->setText(TimingMedian, record.isBenchmark() ? tr("Median") : tr("Time"));
    for (const Timing* timing : timingsOf(record)) {
        QTreeWidgetItem& row = *new QTreeWidgetItem(m_table);
        const QString name = nameOf(*timing, record);
        setCell(row, TimingKernel, fontMetrics().elidedText(name, Qt::ElideMiddle, 180), Tone::Plain, name);
        setCell(row, TimingMedian, medianOf(*timing, record), Tone::Plain,
                record.isBenchmark()
                    ? tr("The 95% interval is %1 to %2.")
                          .arg(qt(formatDuration(timing->time.low)), qt(formatDuration(timing->time.high)))
                    : QString());
        if (timing->change)
            setCell(row, TimingDifference, qt(describeChange(*timing)),
                    record.failures.empty() ? toneOf(*timing->change) : Tone::Muted);
        setRate(row, TimingBandwidth, timing->gigabytesPerSecond(), peaks.bandwidthShare(*timing), Ceiling::Bandwidth);
        setRate(row, TimingArithmetic, timing->gigaflopsPerSecond(), peaks.arithmeticShare(*timing), Ceiling::Fp32);
        if (timing->launches > 1)
            setCell(row, TimingLaunches, qt(formatCount(timing->launches)));
        for (const int column : {TimingMedian, TimingBandwidth, TimingArithmetic, TimingLaunches})
            row.setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }

    // The table takes the height that it needs, so that it scrolls as one with the text below it. Sideways it scrolls
    // alone, so that the text wraps within sight.
    const int rows = m_table->topLevelItemCount();
    for (int column = 0; column < TimingColumnCount; ++column) {
        bool isUsed = false;
        for (int row = 0; row < rows; ++row)
            isUsed = isUsed || !m_table->topLevelItem(row)->text(column).isEmpty();
        m_table->setColumnHidden(column, !isUsed);
    }
    m_table->setHidden(rows == 0);
    m_table->header()->resizeSections(QHeaderView::ResizeToContents);
    m_table->setFixedHeight(m_table->header()->sizeHint().height() + rows * std::max(m_table->sizeHintForRow(0), 0)
                            + m_table->horizontalScrollBar()->sizeHint().height());
}

} // namespace kiln

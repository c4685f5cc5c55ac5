#include "widgets/debugging/comparison_panel.h"

#include "core/model/text.h"
#include "core/session/check_controller.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/navigation.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/style/theme.h"
#include "widgets/debugging/debug_dialogs.h"

#include <QPushButton>

namespace kiln {

ComparisonPanel::ComparisonPanel(const Context& context)
    : m_context(context)
    , m_summary(new Message)
    , m_tree(
          makeColumnTree(tr("Compared steps"), {tr("Step"), tr("Name"), tr("Turns"), {}, {}, tr("Outputs")}, "llrrrs"))
{
    m_tree->setRootIsDecorated(false);
    wrapColumn(*m_tree, 5);
    auto* again = new QPushButton(tr("Compare Again…"));
    auto* head = makeRow(nullptr, {{m_summary, 1}, again}, {8, 3, 6, 3});
    m_stack = new HintStack(makeHeaded(head, m_tree));
    fillPanel(this, m_stack);

    connect(again, &QPushButton::clicked, this, [this] { askComparison(m_context, this); });
    for (const auto signal : {&QTreeWidget::clicked, &QTreeWidget::activated})
        connect(m_tree, signal, this, &ComparisonPanel::jump);
    connect(&context.checks, &CheckController::compared, this, &ComparisonPanel::refresh);
    connect(&context.runs, &RunController::lastRunChanged, this, &ComparisonPanel::showSummary);
    refresh();
}

void ComparisonPanel::refresh()
{
    const DeviceComparison* comparison = m_context.checks.comparison();
    m_stack->setHint(
        comparison ? QString()
                   : tr("Compare Devices (Ctrl+M) finds the first step whose outputs differ between two devices."));
    m_tree->clear();
    if (!comparison)
        return;
    for (int side = 0; side < 2; ++side) {
        m_tree->headerItem()->setText(3 + side, qt(comparison->devices[side].id));
        m_tree->headerItem()->setToolTip(
            3 + side,
            toolTipOf(tr("The median of unwarmed launches on %1").arg(qt(comparison->devices[side].fullName()))));
    }
    for (const ComparedStep& step : comparison->steps) {
        const auto time = [&](std::size_t side) {
            return step.turns > 0 ? qt(formatDuration(step.medians[side])) : QString();
        };
        QTreeWidgetItem* row = addCells(m_tree->invisibleRootItem(),
                                        {qt(placeOfStep(step.path)), qt(step.name), qt(formatCount(step.turns)),
                                         time(0), time(1), qt(describeAgreement(step))});
        if (!step.differs)
            continue;
        row->setIcon(5, themedIcon("error", &Colors::error));
        for (const DeviceDifference& difference : comparison->differences)
            addCells(row, {{}, {}, {}, {}, {}, qt(describe(difference))});
        row->setExpanded(true);
        m_tree->setCurrentItem(row);
    }
    showSummary();
    showDifference(0);
}

void ComparisonPanel::showSummary()
{
    const CheckController& search = m_context.checks;
    const DeviceComparison* comparison = search.comparison();
    if (!comparison)
        return;
    const Status status = comparison->report.outcome.status;
    QString text =
        comparison->differences.empty()
            ? qt(comparison->summary())
            : tr("The devices first differ after %1.").arg(qt(describe(comparison->differences.front().instance)));
    if (!comparison->differences.empty() && !search.canShowDifference())
        text += " " + tr("Later work has replaced those data; compare again to see them.");
    m_summary->display(text, status == Status::Ok ? Tone::Good : status == Status::Stopped ? Tone::Muted : Tone::Error);
}

void ComparisonPanel::jump(const QModelIndex& index)
{
    const DeviceComparison& comparison = *m_context.checks.comparison();
    const bool isDifference = index.parent().isValid();
    const ComparedStep& step = comparison.steps.at((isDifference ? index.parent() : index).row());
    emit m_context.navigation.stepRequested(step.path);
    if (step.differs)
        showDifference(isDifference ? index.row() : 0);
}

void ComparisonPanel::showDifference(std::size_t position)
{
    const std::vector<DeviceDifference>& differences = m_context.checks.comparison()->differences;
    if (position < differences.size() && m_context.checks.canShowDifference())
        emit m_context.navigation.elementRequested(differences[position].buffer,
                                                   differences[position].errors.first.value().element, true);
}

} // namespace kiln

#include "widgets/common/forms/tolerance_dialog.h"

#include "core/model/text.h"
#include "core/pipeline/finished_run.h"
#include "core/session/document.h"
#include "widgets/common/bar_list.h"
#include "widgets/common/chart.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QPushButton>

namespace kiln {

void offerTolerance(Document& document, const FinishedRun& run, std::size_t check, QWidget* parent)
{
    const CheckResult& result = run.result.checks.at(check);
    const NarrowMiss& miss = result.narrowMiss.value();
    BarList::Section errors{QObject::tr("Numbers by their relative error"), seriesColor(0)};
    for (const auto& [range, count] : errorRanges(miss))
        errors.bars.push_back({qt(range), qt(formatCount(count)), static_cast<double>(count)});
    auto* bars = new BarList;
    bars->display({errors});
    auto* failure = new Message;
    auto* reason = new Message;
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* use = buttons->addButton(QObject::tr("&Use This Tolerance"), QDialogButtonBox::AcceptRole);
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle(QObject::tr("Tolerance"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setMinimumWidth(540);
    makeColumn(dialog, {failure, bars, reason, buttons}, styleMargins, 12);
    failure->display(qt(describe(result)), Tone::Muted);
    reason->display(qt(describe(miss)));
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, &document,
                     [&document, made = run.workspace->checks, check, offered = miss.offered] {
                         document.edit(QObject::tr("Use a Tolerance"), [&](Workspace& workspace) {
                             if (workspace.checks.empty()) // The run compared variants, with checks of its own.
                                 workspace.checks = made;
                             for (CheckSpec& spec : workspace.checks) {
                                 if (spec == made.at(check)) {
                                     spec.rtol = fmt::format("{:g}", offered.relative);
                                     spec.atol =
                                         offered.absolute > 0 ? fmt::format("{:g}", offered.absolute) : spec.atol;
                                 }
                             }
                         });
                     });
    use->setDefault(true);
    use->setFocus();
    dialog->open();
}

} // namespace kiln

#include "widgets/window/report_saving.h"

#include "core/session/session.h"
#include "core/tools/history/capture.h"
#include "core/tools/reporting/report_file.h"
#include "widgets/common/labels.h"
#include "widgets/common/navigation.h"
#include "widgets/common/save_dialog.h"
#include "widgets/window/file_actions.h"

namespace kiln {
namespace {

ReportContents currentResults(const AllControllers& context, QStringList& outdated)
{
    ReportContents contents;
    contents.title = context.document.path().filename();
    contents.workspace = context.document.snapshot().workspace;
    if (const Target* target = context.devices.current())
        contents.device = target->device;
    const auto take = [&](auto& field, const auto& result, bool isCurrent, const QString& name) {
        if (result && isCurrent)
            field = *result;
        else if (result)
            outdated << name;
    };
    const VariantController& variants = context.variants;
    take(contents.ranking, variants.ranking(), variants.isRankingCurrent(), QObject::tr("the ranking"));
    take(contents.tests, variants.tests(), variants.areTestsCurrent(), QObject::tr("the tests"));
    take(contents.profile, context.profiles.state().profile, context.profiles.isCurrent(), QObject::tr("the profile"));
    take(contents.search, context.tuning.search(), !context.tuning.isSearchOutdated(), QObject::tr("the tuning"));
    take(contents.sweep, context.tuning.lastSweep(), context.tuning.isSweepCurrent(), QObject::tr("the sweep"));
    const CheckController::State& check = context.checks.state();
    const bool hasVerdict =
        !check.findings.empty()
        || (check.source == CheckController::Source::Check && check.status == Status::Ok && !check.isUnderWay);
    take(contents.findings, hasVerdict ? &check.findings : nullptr, check.revision == context.document.revision(),
         QObject::tr("the findings"));
    if (contents.findings)
        contents.notes = check.gaps;
    if (const auto& run = context.runs.lastRun();
        run && run->caption.empty() && run->lastStep.empty() && !context.runs.isLastRunOutdated()) {
        contents.timings = timingsOf(*run);
        contents.checks = run->result.checks;
    }
    return contents;
}

/// The pinned run, or else the oldest that is kept.
const StoredRun* startingPointOf(const HistoryController& history)
{
    const auto oldest = std::find_if(history.runs().rbegin(), history.runs().rend(),
                                     [](const StoredRun& run) { return run.record && run.record->canBeBaseline(); });
    return history.pinned() && history.pinned()->record ? history.pinned()
         : oldest != history.runs().rend()              ? &*oldest
                                                        : nullptr;
}

} // namespace

void askReportFile(const AllControllers& context, FileActions& files, QWidget* window)
{
    QFileDialog* dialog = makeSaveDialog(window, QObject::tr("Save Report"), qt(context.document.folder().native()),
                                         {QObject::tr("Web page (*.html)"), QObject::tr("Markdown (*.md)")});
    dialog->selectFile(qt(context.document.path().stem().native()) + "-report");
    askResultFile(dialog, context.document, window, [context, &files](const QString& path, const QString&) {
        QStringList outdated;
        const ReportContents results = currentResults(context, outdated);
        const auto save = [context, &files, path, outdated](const ReportContents& contents) {
            if (const Outcome outcome = attempt([&] { saveReport(path.toStdString(), contents); }); !outcome.ok())
                emit files.failed(qt(outcome.text()));
            else if (!outdated.isEmpty())
                emit files.failed(QObject::tr("The report is saved without what predates the last edit: %1.")
                                      .arg(outdated.join(", ")));
            else
                emit context.navigation.statusRequested(QObject::tr("Saved %1.").arg(fileNameOf(path.toStdString())));
        };
        const StoredRun* start = startingPointOf(context.history);
        if (!start)
            return save(results);
        auto* waiting = new QObject(&files);
        const auto task = std::make_shared<Task>(context.history.compare(
            *start, nullptr, [=, number = start->number](const Differences& changes, const Outcome&) {
                ReportContents contents = results;
                contents.changes = changes;
                contents.changesTitle = fmt::format("Changes since run {}", number);
                save(contents);
                waiting->deleteLater();
            }));
        QObject::connect(waiting, &QObject::destroyed, waiting, [task] { task->cancel(); });
    });
}

} // namespace kiln

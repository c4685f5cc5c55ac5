#include "widgets/runs/run_actions.h"

#include "core/session/history_controller.h"
#include "widgets/common/banner.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/save_dialog.h"
#include "widgets/common/style/theme.h"
#include "widgets/runs/run_list.h"
#include "widgets/runs/run_text.h"

#include <QInputDialog>
#include <QMenu>
#include <QPushButton>
#include <QSettings>

namespace kiln {
namespace {

constexpr const char* coldKey = "coldCache";

} // namespace

RunActions::RunActions(Document& document, HistoryController& history, Banner& banner, QWidget& panel)
    : QObject(&panel)
    , m_document(document)
    , m_history(history)
    , m_banner(banner)
{
    m_benchmark = makeAction(this, tr("Bench&mark"), Qt::Key_F6, [this] { m_history.benchmark(m_cold->isChecked()); });
    m_benchmark->setIcon(themedIcon("benchmark", &Colors::accent));
    m_benchmark->setStatusTip(tr("Runs until the time is known, and compares it with the pinned run"));
    m_cold = makeAction(this, tr("&Cold Cache"), Qt::CTRL | Qt::SHIFT | Qt::Key_F6,
                        [this] { QSettings().setValue(coldKey, m_cold->isChecked()); });
    m_cold->setIcon(themedIcon("cold"));
    m_cold->setIconVisibleInMenu(false); // it would hide the check mark
    m_cold->setStatusTip(tr("Benchmarks evict the device's cache before each sample"));
    m_cold->setCheckable(true);
    m_cold->setChecked(QSettings().value(coldKey).toBool());

    m_pin =
        makeAction(this, {}, Qt::CTRL | Qt::Key_P, [this] { m_history.pin(chosen()->isPinned ? "" : chosen()->id); });
    m_pin->setIcon(themedIcon("pin", &Colors::muted));
    m_name = makeAction(this, tr("&Name…"), Qt::Key_F2, [this] { askName(); });
    m_compare = makeAction(this, tr("&Compare with the Editor"), Qt::CTRL | Qt::Key_D,
                           [this] { emit editorComparisonWanted(); });
    m_restore = makeAction(this, tr("&Restore"), Qt::CTRL | Qt::Key_Return, [this] { m_history.restore(*chosen()); });
    m_restore->setIcon(themedIcon("restore", &Colors::muted));
    m_restore->setToolTip(tr("Puts this run's sources and workspace back in the editor (Ctrl+Return)"));
    m_export =
        makeAction(this, tr("&Export for kiln-cli bench --baseline…"), Qt::CTRL | Qt::Key_E, [this] { askFile(); });
    m_delete = makeAction(this, tr("&Delete…"), Qt::Key_Delete, [this] { confirmDeleting(); });
    m_delete->setIcon(themedIcon("trash", &Colors::muted));
    for (QAction* action : {m_name, m_compare, m_restore, m_export, m_delete}) {
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
        panel.addAction(action);
    }

    connect(&document, &Document::opened, this, &RunActions::enable);
    enable();
}

void RunActions::follow(RunList& list)
{
    m_list = &list;
    connect(&list, &RunList::chosenChanged, this, &RunActions::enable);
    connect(&list, &QTreeWidget::itemDoubleClicked, m_name, &QAction::trigger);
    enable();
}

void RunActions::fillMenu(QMenu& menu) const
{
    menu.addActions({m_pin, m_name, m_compare, m_restore, m_export, m_delete});
}

const StoredRun* RunActions::chosen() const
{
    const auto runs = m_list ? m_list->chosen() : std::vector<const StoredRun*>();
    return runs.size() == 1 ? runs.front() : nullptr;
}

void RunActions::enable()
{
    const StoredRun* run = chosen();
    const RunRecord* record = run ? run->record.get() : nullptr;
    const bool isPinned = run && run->isPinned;
    m_benchmark->setEnabled(m_document.isOpen());
    m_pin->setEnabled(isPinned || (record && record->canBeBaseline()));
    m_pin->setText(isPinned ? tr("Un&pin the Baseline") : tr("&Pin as Baseline"));
    m_pin->setIconText(isPinned ? tr("Unpin") : tr("Pin"));
    m_pin->setToolTip(isPinned ? tr("Stops comparing benchmarks with this run (Ctrl+P)")
                               : tr("Makes this run the baseline that benchmarks are compared with (Ctrl+P)"));
    for (QAction* action : {m_name, m_compare, m_restore})
        action->setEnabled(record != nullptr);
    m_export->setEnabled(record && record->isBenchmark());
    m_delete->setEnabled(m_list && !m_list->chosen().empty());
}

void RunActions::askName()
{
    const StoredRun& run = *chosen();
    auto* dialog = new QInputDialog(m_list->window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Name Run %1").arg(run.number));
    dialog->setLabelText(tr("A &name or a note. A run that has one is kept until you delete it."));
    dialog->setTextValue(qt(run.name));
    connect(dialog, &QInputDialog::textValueSelected, this,
            [this, id = run.id](const QString& name) { m_history.rename(id, name.simplified().toStdString()); });
    dialog->open();
}

void RunActions::askFile()
{
    const std::filesystem::path& document = m_document.path();
    QFileDialog* dialog = makeSaveDialog(m_list->window(), tr("Export Benchmark"), qt(document.parent_path().string()),
                                         {tr("Benchmarks (*.json)")});
    dialog->selectFile(qt(document.stem().string()) + "-baseline.json");
    askResultFile(dialog, m_document, this, [this, run = *chosen()](const QString& path, const QString&) {
        m_history.exportBenchmark(run, path.toStdString());
    });
}

void RunActions::confirmDeleting()
{
    const auto runs = m_list->chosen();
    std::vector<std::string> ids;
    for (const StoredRun* run : runs)
        ids.push_back(run->id);
    QString what = runs.size() == 1 ? titleOf(*runs.front()) : tr("%1 runs").arg(runs.size());
    if (std::ranges::any_of(runs, &StoredRun::isPinned))
        what += runs.size() == 1 ? tr(", the baseline") : tr(", with the baseline");
    emit panelWanted();
    const auto remove = [this, ids] {
        m_history.remove(ids);
        m_list->setFocus();
    };
    m_banner.display(tr("Delete %1? This cannot be undone.").arg(what),
                     {{tr("Delete"), remove}, {tr("Cancel"), [this] { m_list->setFocus(); }}});
    const auto buttons = m_banner.findChildren<QPushButton*>();
    buttons.at(buttons.size() - 2)->setFocus(); // those of an earlier question may still be there
}

} // namespace kiln

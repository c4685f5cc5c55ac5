#include "widgets/tuning/tune_panel.h"

#include "core/formats/tuning_export.h"
#include "core/model/text.h"
#include "core/session/tuning_controller.h"
#include "core/tools/tuning/space_spec.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/navigation.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/save_dialog.h"
#include "widgets/common/style/theme.h"
#include "widgets/tuning/group_views.h"
#include "widgets/tuning/search_form.h"
#include "widgets/tuning/series_plot.h"
#include "widgets/tuning/sweep_view.h"
#include "widgets/tuning/variant_table.h"

#include <QMenu>
#include <QTabWidget>
#include <QToolBar>

namespace kiln {
namespace {

enum TuneTab : std::uint8_t { ResultsTab, ProgressTab, HeatMapTab, EffectsTab, SweepTab };

} // namespace

TunePanel::TunePanel(const Context& context)
    : m_context(context)
{
    makeActions();
    connect(&context.document, &Document::opened, this, &TunePanel::enable);
    enable();
}

void TunePanel::showEvent(QShowEvent*)
{
    makeViews();
}

void TunePanel::makeViews()
{
    if (m_form)
        return;
    auto* splitter =
        makeSplitter({m_form = new SearchForm(m_context.document, {m_tune, m_local}), makeResults()}, {2650, 7350});
    fillPanel(this, splitter);

    const TuningController& tuning = m_context.tuning;
    connect(&m_pace, &QTimer::timeout, this, &TunePanel::refresh);
    connect(&tuning, &TuningController::resultAdded, this, [this] {
        if (!m_pace.isActive())
            m_pace.start();
    });
    connect(&tuning, &TuningController::searchReset, this, &TunePanel::refresh);
    connect(&tuning, &TuningController::sweepChanged, this, &TunePanel::enable);
    connect(&m_context.document, &Document::revised, this, &TunePanel::showSummary);
    connect(m_tabs, &QTabWidget::currentChanged, this, &TunePanel::refresh);
    connect(m_heatMap, &HeatMap::axesChosen, this, &TunePanel::refresh);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &TunePanel::enable);
    for (GroupTable* groups : {&m_heatMap->table(), m_effects}) {
        connect(groups, &GroupTable::variantWanted, this, [this](std::size_t position) {
            m_tabs->setCurrentIndex(ResultsTab);
            m_table->choose(m_context.tuning.search().value().results.at(position));
            m_table->setFocus();
        });
    }
    followTheme(this, [this] { refresh(); });
}

void TunePanel::makeActions()
{
    const auto make = [this](const QString& title, const QKeySequence& keys, const QString& tip,
                             const std::function<void()>& work) {
        auto* action = new QAction(title, this);
        action->setShortcut(keys);
        action->setStatusTip(tip);
        action->setToolTip(QString("%1 (%2)").arg(tip, keys.toString(QKeySequence::NativeText)));
        connect(action, &QAction::triggered, this, &TunePanel::makeViews);
        connect(action, &QAction::triggered, this, work);
        return action;
    };
    m_tune = make(tr("&Tune"), Qt::CTRL | Qt::Key_T,
                  tr("Finds the fastest right variant in the space or, with none, the best local size"),
                  [this] { start(false); });
    m_tune->setIcon(themedIcon("tune", &Colors::accent));
    m_local = make(tr("Tune the L&ocal Size"), Qt::CTRL | Qt::SHIFT | Qt::Key_T,
                   tr("Finds the best local size of the selected launch"), [this] { start(true); });
    m_local->setIconText(tr("Tune Local Size"));
    m_afresh = make(tr("Tune A&fresh"), Qt::CTRL | Qt::SHIFT | Qt::Key_R, tr("Tunes without resuming a stopped search"),
                    [this] { start(false, true); });
    m_sweep = make(tr("S&weep"), Qt::ALT | Qt::SHIFT | Qt::Key_S,
                   tr("Times the workspace at each value of a size param"), [this] {
                       // If the view was hidden, the first call only shows it, and does not start the sweep.
                       const bool wasInView = isInView(m_sweepView);
                       m_tabs->setCurrentIndex(SweepTab);
                       emit m_context.navigation.panelRequested(this);
                       if (wasInView)
                           m_sweepView->start();
                   });
    m_sweep->setIcon(themedIcon("run", &Colors::good));
    m_apply =
        make(tr("&Apply the Variant"), Qt::CTRL | Qt::SHIFT | Qt::Key_Return,
             tr("Gives the workspace the values of the selected variant, or else of the best"), [this] { apply(); });
    m_apply->setIcon(themedIcon("check", &Colors::good));
    m_export = make(tr("E&xport Tuning Results…"), Qt::ALT | Qt::SHIFT | Qt::Key_E,
                    tr("Saves the search or the sweep that is shown"), [this] { askFile(); });
    m_export->setIcon(themedIcon("save", &Colors::muted));
    m_export->setIconText(tr("Export"));
}

QWidget* TunePanel::makeResults()
{
    auto* buttons = new QWidget;
    makeRow(buttons, {makeActionButton(m_apply), makeActionButton(m_export)}, {0, 0, 4, 1}, 2);
    m_tabs = new QTabWidget;
    m_table = new VariantTable(m_context.tuning);
    m_progress = new SeriesPlot(tr("Best time so far"));
    m_heatMap = new HeatMap;
    m_effects = new GroupTable(tr("Effects of the params"));
    m_summary = new Message;
    m_details = new Message;
    m_tabs->setAccessibleName(tr("Views of the search"));
    m_tabs->setCornerWidget(buttons);
    m_tabs->addTab(new HintStack(m_table), tr("Results"));
    m_tabs->addTab(new HintStack(m_progress), tr("Progress"));
    m_tabs->addTab(new HintStack(m_heatMap), tr("Heat Map"));
    m_tabs->addTab(new HintStack(m_effects), tr("Effects"));
    m_tabs->addTab(m_sweepView = new SweepView(m_context, *m_table, m_sweep), tr("Sweep"));

    auto* whole = new QWidget;
    auto* column = makeColumn(whole, {{m_tabs, 1}});
    for (Message* message : {m_summary, m_details}) {
        message->setContentsMargins(8, 1, 8, 1);
        column->addWidget(message);
    }
    return whole;
}

void TunePanel::addActionsTo(QMenu& menu, QToolBar& toolBar)
{
    menu.addSeparator();
    menu.addActions({m_tune, m_local, m_afresh, m_sweep, m_apply, m_export});
    toolBar.addAction(m_tune);
}

void TunePanel::start(bool isLocal, bool restarts)
{
    const Workspace& workspace = m_context.document.workspace();
    SearchOptions options = m_form->options();
    options.restarts = restarts;
    if (isLocal || !workspace.tune || workspace.tune->space.empty())
        options.launch = static_cast<std::uint32_t>(m_context.navigation.currentLaunch());
    if (m_tabs->currentIndex() == SweepTab)
        m_tabs->setCurrentIndex(ResultsTab);
    // A mistake in the space must not discard the results that are shown.
    if (const Outcome problem = options.launch ? Outcome() : attempt([&] { spaceOf(workspace); }); !problem.ok())
        m_summary->display(qt(problem.text()), Tone::Error);
    else
        m_context.tuning.startSearch(options);
    emit m_context.navigation.panelRequested(this);
}

const VariantResult* TunePanel::candidate() const
{
    const auto chosen = m_table->chosen();
    const std::optional<Search>& search = m_context.tuning.search();
    if (chosen.empty())
        return search && !isUntunedAsGood(*search) ? bestOf(*search) : nullptr;
    return chosen.size() == 1 && chosen.front()->ok() ? chosen.front() : nullptr;
}

void TunePanel::apply()
{
    const VariantResult& variant = *candidate();
    const Outcome outcome = attempt([&] { m_context.tuning.apply(variant); });
    showSummary();
    if (outcome.ok())
        emit m_context.navigation.statusRequested(
            tr("Applied %1. Undo takes it back.").arg(qt(describe(m_context.tuning.search()->axes, variant))));
    else
        m_summary->display(qt(outcome.message), Tone::Error);
}

void TunePanel::askFile()
{
    const TuningController& tuning = m_context.tuning;
    const bool isSweep = m_tabs->currentIndex() == SweepTab;
    const std::filesystem::path& document = m_context.document.path();
    QStringList filters{tr("Table (*.csv)")};
    if (!isSweep)
        filters << tr("T4 results (*.json)");
    QFileDialog* dialog = makeSaveDialog(window(), isSweep ? tr("Export Sweep") : tr("Export Tuning Results"),
                                         qt(document.parent_path().string()), filters);
    dialog->selectFile(qt(document.stem().string()) + (isSweep ? "-sweep" : "-tuning"));
    askResultFile(
        dialog, m_context.document, this,
        [this, isSweep, search = tuning.search(), sweep = tuning.lastSweep()](const QString& path, const QString&) {
            const Outcome outcome = attempt([&] {
                isSweep ? saveSweep(path.toStdString(), sweep.value()) : saveSearch(path.toStdString(), search.value());
            });
            outcome.ok() ? emit m_context.navigation.statusRequested(tr("Saved %1.").arg(path))
                         : m_summary->display(qt(outcome.message), Tone::Error);
        });
}

void TunePanel::enable()
{
    const TuningController& tuning = m_context.tuning;
    for (QAction* action : {m_tune, m_local, m_afresh, m_sweep})
        action->setEnabled(m_context.document.isOpen());
    m_apply->setEnabled(m_table && candidate());
    m_apply->setIconText(!m_table || m_table->chosen().empty() ? tr("Apply Best") : tr("Apply Selected"));
    m_export->setEnabled(m_tabs && m_tabs->currentIndex() == SweepTab
                             ? tuning.lastSweep() && !tuning.lastSweep()->lines.empty()
                             : tuning.search() && !tuning.search()->results.empty());
}

void TunePanel::showSummary()
{
    const TuningController& tuning = m_context.tuning;
    const std::optional<Search>& search = tuning.search();
    if (!search || m_tabs->currentIndex() == SweepTab) {
        m_summary->display({});
        return m_details->display({});
    }
    const Outcome& outcome = search->outcome;
    const bool hasFailed = !outcome.ok() && outcome.status != Status::Stopped;
    const bool isOutdated = tuning.isSearchOutdated() && !search->results.empty();
    m_summary->display(qt((isOutdated ? "Before the last edit: " : "")
                          + std::string(trimmed(outcome.text() + " " + describeWinner(*search)))),
                       hasFailed                               ? Tone::Error
                       : isOutdated                            ? Tone::Warning
                       : outcome.ok() && !tuning.isSearching() ? Tone::Good
                                                               : Tone::Plain);
    std::vector<std::string> details = search->notes;
    if (!search->results.empty())
        details.insert(details.begin(), {(search->launch ? "The local size of " + search->kernel + ": " : "")
                                             + describeProgress(*search),
                                         search->verification});
    m_details->display(qt(fmt::format("{}", fmt::join(details, " "))),
                       search->notes.empty() ? Tone::Muted : Tone::Warning);
}

void TunePanel::refresh()
{
    enable();
    showSummary();
    const int tab = m_tabs->currentIndex();
    if (tab == SweepTab)
        return;
    const std::optional<Search>& search = m_context.tuning.search();
    const bool isEmpty = !search || search->results.empty();
    const QString hint =
        isEmpty && m_context.tuning.isSearching() ? tr("Building and running the untuned variant…")
        : isEmpty ? tr("Tune (Ctrl+T) tries variants, verifies each, and finds the fastest that is right.")
        : tab == HeatMapTab && search->axes.size() < 2 ? tr("A heat map takes two params. For one, see Effects.")
                                                       : QString();
    static_cast<HintStack*>(m_tabs->currentWidget())->setHint(hint);
    if (!hint.isEmpty())
        return;
    if (tab == ProgressTab)
        showProgress(*search);
    else if (tab == HeatMapTab)
        m_heatMap->display(*search);
    else if (tab == EffectsTab)
        showEffects(*m_effects, *search);
}

void TunePanel::showProgress(const Search& search)
{
    using Style = Drawing::Line::Style;
    const VariantResult* best = bestOf(search);
    const auto [unit, unitName] = timeUnitFor(best ? best->time.median : 0);
    SeriesPlot::Series right{{{}, colors().write, Style::Dots}, tr("right")};
    SeriesPlot::Series failed{{{}, colors().error, Style::TopMarks}, tr("not right")};
    SeriesPlot::Series record{{{}, colors().kernel, Style::Plain}, tr("best so far")};
    double least = INFINITY;
    for (const VariantResult& variant : search.results) {
        SeriesPlot::Series& series = variant.ok() ? right : failed;
        const double time = variant.ok() ? variant.time.median / unit : NAN;
        series.line.points.emplace_back(variant.atSeconds, time);
        series.readOuts << qt(describe(search.axes, variant) + ": "
                              + (variant.ok() ? describeTime(variant) : std::string(shortVerdict(variant))));
        if (!(time < least))
            continue;
        if (std::isfinite(least))
            record.line.points.emplace_back(variant.atSeconds, least);
        record.line.points.emplace_back(variant.atSeconds, least = time);
    }
    if (best)
        record.line.points.emplace_back(search.results.back().atSeconds, least);
    m_progress->display({right, failed, record}, tr("Time in %1 against seconds of searching").arg(unitName), false);
}

} // namespace kiln

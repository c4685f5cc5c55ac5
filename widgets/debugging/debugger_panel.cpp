#include "widgets/debugging/debugger_panel.h"

#include "core/model/limits.h"
#include "core/model/text.h"
#include "core/session/debug_controller.h"
#include "core/tools/debugging/debug_run.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/navigation.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/style/theme.h"
#include "widgets/debugging/memory_view.h"
#include "widgets/debugging/value_tree.h"

#include <QAction>
#include <QComboBox>
#include <QLineEdit>
#include <QPointer>
#include <QSpinBox>
#include <QSplitter>
#include <QToolButton>

namespace kiln {
namespace {

using DebugPhase = DebugController::Phase;

QString describeStop(const DebugState& state, const ShownElement& element)
{
    const QString who = qt(fmt::format("Work-item {}, local {} in group {}", formatItem(state.item),
                                       formatItem(state.localItem), formatItem(state.group)));
    return state.reason == DebugState::Reason::Fault ? qt(state.fault)
         : state.reason == DebugState::Reason::Store
             ? DebuggerPanel::tr("%1, writes %2 here, in %3.")
                   .arg(who, qt(element.buffer + indexPlace(element.index)), qt(describe(state.instance)))
         : state.reason == DebugState::Reason::ItemEnded
             ? DebuggerPanel::tr("%1, has ended.").arg(who)
             : DebuggerPanel::tr("%1, in %2.").arg(who, qt(describe(state.instance)));
}

QLayout* debugButtonsFor(const QList<QAction*>& actions)
{
    auto* row = new QHBoxLayout;
    row->setSpacing(0);
    for (QAction* action : actions) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setIconSize({18, 18});
        row->addWidget(button);
    }
    return row;
}

} // namespace

DebuggerPanel::DebuggerPanel(const Context& context, const QList<QAction*>& actions)
    : m_context(context)
    , m_debugger(context.debugger)
    , m_item(new QLineEdit)
    , m_launch(makeChooser(tr("Launch to debug")))
    , m_turn(new QSpinBox)
    , m_status(new Message)
    , m_note(new Message)
    , m_frames(makeColumnTree(tr("Call stack"), {tr("Call stack"), tr("Line")}, "sr"))
    , m_variables(new ValueTree(tr("Variables")))
    , m_watches(new ValueTree(tr("Watches")))
    , m_memory(new MemoryView(m_debugger))
{
    m_item->setAccessibleName(tr("Work-item"));
    m_item->setPlaceholderText(tr("any"));
    m_item->setToolTip(tr("A global id, such as 5 or 5, 2. With none, breakpoints stop every work-item."));
    m_item->setFixedWidth(fontMetrics().horizontalAdvance("0000, 0000, 0"));
    m_launch->setFixedWidth(fontMetrics().averageCharWidth() * 26);
    m_turn->setAccessibleName(tr("Turn to debug"));
    m_turn->setToolTip(tr("How often the launch has run before"));
    m_turn->setPrefix(tr("turn "));
    m_turn->setMaximum(static_cast<int>(limits::commands) - 1);
    m_note->setContentsMargins(6, 0, 6, 3);
    m_frames->setRootIsDecorated(false);
    m_variables->setHeaderLabels({tr("Variable"), tr("Value"), tr("Type")});
    m_variables->setHeaderHidden(false);

    auto* head = makeRow(
        nullptr, {debugButtonsFor(actions), new QLabel(tr("Work-item")), m_item, m_launch, m_turn, {m_status, 1}, {}},
        {4, 3, 6, 3}, 6);
    auto* views = new QSplitter;
    for (QWidget* view : std::initializer_list<QWidget*>{m_frames, m_variables, makeWatches(), m_memory})
        views->addWidget(view);
    views->setSizes({1500, 3700, 2400, 2400});
    m_stack = new HintStack(views);
    fillPanel(this, makeHeaded(makeColumn(nullptr, {head, m_note}), m_stack));

    connect(m_item, &QLineEdit::editingFinished, this, &DebuggerPanel::takeItem);
    connect(m_launch, &QComboBox::activated, this, [this](int number) { m_context.navigation.selectLaunch(number); });
    connect(m_frames, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* row) {
        if (row)
            m_debugger.chooseFrame(m_frames->indexOfTopLevelItem(row));
    });
    connect(&m_debugger, &DebugController::changed, this, &DebuggerPanel::refresh, Qt::QueuedConnection);
    connect(&m_debugger, &DebugController::moved, this, &DebuggerPanel::showPlace);
    connect(&context.document, &Document::workspaceChanged, this, &DebuggerPanel::listLaunches);
    connect(&context.inspection, &InspectionController::inspected, this, &DebuggerPanel::listLaunches);
    connect(&context.navigation, &Navigation::currentLaunchChanged, this, &DebuggerPanel::listLaunches);
    followTheme(this, [this] { refresh(); });
}

QWidget* DebuggerPanel::makeWatches()
{
    auto* field = new QLineEdit;
    field->setAccessibleName(tr("New watch"));
    field->setPlaceholderText(tr("Watch an expression: x[i + 1]"));
    m_watches->setColumnHidden(2, true);
    auto* remove = new QAction(tr("Remove the Watch"), m_watches);
    remove->setShortcut(Qt::Key_Delete);
    remove->setShortcutContext(Qt::WidgetShortcut);
    m_watches->addAction(remove);
    m_watches->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(field, &QLineEdit::returnPressed, this, [this, field] {
        std::vector<std::string> watches = m_debugger.wishes().watches;
        if (!textOf(field).empty() && !contains(watches, textOf(field)))
            watches.push_back(textOf(field));
        field->clear();
        m_debugger.setWatches(std::move(watches));
    });
    connect(remove, &QAction::triggered, this, [this] {
        std::vector<std::string> watches = m_debugger.wishes().watches;
        if (const QTreeWidgetItem* row = m_watches->currentItem(); row && !row->parent())
            std::erase(watches, row->text(0).toStdString());
        m_debugger.setWatches(std::move(watches));
    });
    auto* head = makeRow(nullptr, {field}, {4, 4, 4, 4});
    return makeHeaded(head, m_watches);
}

void DebuggerPanel::listLaunches()
{
    const std::vector<LaunchEntry> launches = launchesOf(m_context.document.workspace());
    QStringList titles;
    for (const LaunchEntry& entry : launches)
        titles << qt(fmt::format("{} ({})", entry.launch->kernel, placeOfStep(entry.path)));
    setChoices(m_launch, titles);
    const std::size_t current = m_context.navigation.currentLaunch();
    m_launch->setCurrentIndex(static_cast<int>(current));
    const bool isIdle = m_debugger.phase() == DebugPhase::Idle;
    const bool loops = current < launches.size() && !launches[current].counters.empty();
    m_launch->setVisible(isIdle && launches.size() > 1);
    m_turn->setVisible(isIdle && loops);
    if (!loops)
        m_turn->setValue(0);
}

bool DebuggerPanel::takeItem()
{
    Shape item;
    const Outcome outcome = attempt([&] { item = parseItem(textOf(m_item)); });
    setTone(m_item, outcome.ok() ? Tone::Plain : Tone::Error);
    if (!outcome.ok())
        m_status->display(qt(outcome.message), Tone::Error);
    else if (m_item->isModified())
        m_debugger.chooseItem(item);
    m_item->setModified(!outcome.ok());
    return outcome.ok();
}

void DebuggerPanel::start(const std::optional<Breakpoint>& sought)
{
    const StepInstance from{static_cast<std::uint32_t>(m_context.navigation.currentLaunch()),
                            static_cast<std::uint32_t>(m_turn->value())};
    if (sought)
        m_debugger.start(from, {}, *sought);
    else if (takeItem())
        m_debugger.start(from);
}

void DebuggerPanel::refresh()
{
    const DebugPhase phase = m_debugger.phase();
    const DebugState& state = m_debugger.state();
    const Outcome& notice = m_debugger.notice();
    if (!m_item->isModified())
        m_item->setText(qt(fmt::format("{}", fmt::join(m_debugger.wishes().item, ", "))));
    m_item->setReadOnly(phase == DebugPhase::Running);
    listLaunches();
    if (phase == DebugPhase::Running)
        m_status->display(qt(notice.message) + "…", Tone::Muted);
    else if (phase == DebugPhase::Idle || !notice.ok())
        m_status->display(qt(notice.text()),
                          notice.ok() || notice.status == Status::Stopped ? Tone::Plain : Tone::Error);
    else if (m_debugger.isOutdated())
        m_status->display(tr("It still runs what was there before your edit. Stop and debug again for the new."),
                          Tone::Warning);
    else
        m_status->display(describeStop(state, m_debugger.element()),
                          state.reason == DebugState::Reason::Fault ? Tone::Error : Tone::Plain);
    m_note->display(qt(state.note), Tone::Warning);
    m_stack->setHint(!state.frames.empty()          ? QString()
                     : phase == DebugPhase::Running ? tr("The run is on its way to the first stop.")
                                                    : tr("Click beside a line's number to set a breakpoint (F9), "
                                                         "choose a work-item, and press Debug (Ctrl+F9)."));
    if (phase == DebugPhase::Stopped)
        showStop();
}

void DebuggerPanel::showStop()
{
    const DebugState& state = m_debugger.state();
    const std::size_t frame = std::min<std::size_t>(m_debugger.wishes().frame, state.frames.size() - 1);
    const QSignalBlocker quiet(m_frames);
    m_frames->clear();
    for (const DebugFrame& call : state.frames)
        addCells(m_frames->invisibleRootItem(), {qt(call.function), QString::number(call.line)})
            ->setToolTip(1, toolTipOf(qt(call.file)));
    m_frames->setCurrentItem(m_frames->topLevelItem(static_cast<int>(frame)));
    m_variables->display(state.frames[frame].variables, m_debugger.stops());
    m_watches->display(state.watches, m_debugger.stops());
    m_memory->refresh(m_debugger.stops());
}

void DebuggerPanel::showPlace()
{
    const DebugFrame& frame = m_debugger.state().frames.at(m_debugger.wishes().frame);
    const QPointer<QWidget> focus = isAncestorOf(window()->focusWidget()) ? window()->focusWidget() : nullptr;
    if (const int line = m_debugger.presentLine(frame.file, frame.line); line > 0)
        emit m_context.navigation.sourceRequested(frame.file, line, 0);
    if (focus)
        focus->setFocus();
}

} // namespace kiln

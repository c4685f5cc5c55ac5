#include "widgets/window/panel_layout.h"

#include "core/session/replay_controller.h"
#include "core/session/run_controller.h"
#include "widgets/buffers/buffer_pane.h"
#include "widgets/buffers/buffer_panel.h"
#include "widgets/common/layouts.h"
#include "widgets/common/navigation.h"
#include "widgets/common/panel_parts.h"
#include "widgets/editor/editor_panel.h"
#include "widgets/editor/source_editor.h"
#include "widgets/launch/launch_panel.h"
#include "widgets/programs/compiler_panel.h"
#include "widgets/programs/translation_panel.h"
#include "widgets/timeline/timeline_panel.h"
#include "widgets/welcome/welcome_page.h"

#include <QCoreApplication>
#include <QDockWidget>
#include <QMainWindow>
#include <QMenu>
#include <QSettings>

namespace kiln {
namespace {

constexpr const char* docksKey = "window/docks";
constexpr const char* centreKey = "window/centre";

/// With nothing in it to take the focus, the panel does, so that no key goes on to the editor.
void focusFirstIn(QWidget* panel)
{
    for (QWidget* part : panel->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
        QCoreApplication::sendPostedEvents(part, QEvent::MetaCall); // or one that was just made is not shown yet
    const auto takesFocus = [](const QWidget* widget) {
        return widget->isVisible() && widget->isEnabled() && (widget->focusPolicy() & Qt::TabFocus);
    };
    const auto widgets = QWidgetList{panel} + panel->findChildren<QWidget*>();
    const auto isContent = [&](const QWidget* widget) {
        return takesFocus(widget) && !widget->inherits("QPushButton");
    };
    auto first = std::ranges::find_if(widgets, isContent);
    if (first == widgets.end())
        first = std::ranges::find_if(widgets, takesFocus);
    panel->activateWindow();
    (first != widgets.end() ? *first : panel)->setFocus(Qt::TabFocusReason);
}

} // namespace

PanelLayout::PanelLayout(const AllControllers& context, QMainWindow& window, const QList<QWidget*>& notices)
    : QObject(&window)
    , m_context(context)
    , m_window(window)
    , m_docks(*new Docks(window, context))
    , m_editor(new EditorPanel(context.document))
    , m_translation(new TranslationPanel(context))
    , m_buffers(new BufferPanel(context))
    , m_timeline(&m_docks.panel<TimelinePanel>("timeline"))
    , m_welcome(new WelcomePage(context.document))
    , m_centre(
          makeSplitter({makeSplitter({m_editor, m_translation}, {5000, 5000}), m_buffers}, {5000, 5000}, Qt::Vertical))
{
    auto* centre = new QWidget;
    auto* layout = makeColumn(centre, {});
    for (QWidget* notice : notices)
        layout->addWidget(notice);
    for (QWidget* page : std::initializer_list<QWidget*>{m_welcome, m_centre}) {
        layout->addWidget(page, 1);
        page->hide();
    }
    window.setCentralWidget(centre);

    connect(&context.document, &Document::opened, &m_docks, &Docks::takeBackHeight);
    connect(&context.document, &Document::opened, this, &PanelLayout::showPanels);
    connect(m_welcome, &WelcomePage::dismissed, this, &PanelLayout::showPanels);
    connect(&context.runs, &RunController::started, this, [this] {
        if (m_context.document.isOpen())
            showPanels();
    });
    connect(m_buffers->enlargeAction(), &QAction::toggled, this, &PanelLayout::enlargeBuffers);
    connect(m_timeline->enlargeAction(), &QAction::toggled, this, &PanelLayout::enlargeTimeline);
    connect(&context.runs, &RunController::started, this, [this] { compiler(); });
    connect(&context.runs, &RunController::finished, this, [this](Goal goal) { followReport(goal == Goal::Build); });
    routeNavigation();
}

void PanelLayout::routeNavigation()
{
    const auto followCaret = [this](SourceEditor* editor) {
        connect(editor, &SourceEditor::cursorPositionChanged, this,
                [this, editor](int row) { m_context.navigation.moveCaret(editor->path(), row + 1); });
    };
    connect(m_editor, &EditorPanel::editorAdded, this, followCaret);
    std::ranges::for_each(m_editor->editors(), followCaret);
    const Navigation* from = &m_context.navigation;
    connect(from, &Navigation::sourceRequested, m_editor, &EditorPanel::reveal);
    connect(from, &Navigation::sourceRequested, this, &PanelLayout::shrinkBuffers);
    connect(from, &Navigation::stepRequested, &m_docks.panel<LaunchPanel>("launch"), &LaunchPanel::showStep);
    connect(from, &Navigation::bufferRequested, m_buffers, &BufferPanel::showBuffer);
    connect(from, &Navigation::checkRequested, this, [this](std::uint32_t check) {
        m_context.replay.showEnd(); // A check is about the end of the run.
        if (BufferPane* pane = m_buffers->activePane())
            pane->showCheck(check);
    });
    connect(from, &Navigation::elementRequested, this,
            [this](const std::string& buffer, std::uint64_t index, bool againstOtherDevice) {
                if (BufferPane* pane = m_buffers->activePane())
                    pane->showElement(buffer, index, againstOtherDevice);
            });
    connect(from, &Navigation::panelRequested, this, &PanelLayout::showPanel);
}

QWidget& PanelLayout::compiler()
{
    if (!m_compiler) {
        m_compiler = new CompilerPanel(m_context);
        m_compiler->hide();
        auto* sources = static_cast<QSplitter*>(m_centre->widget(0));
        sources->addWidget(m_compiler);
        sources->setSizes({5000, 4500, 5000});
    }
    return *m_compiler;
}

void PanelLayout::bringForward(QDockWidget* dock)
{
    if (dock != m_docks.byId("devices") && m_context.document.isOpen())
        showPanels();
    if (dock != m_docks.byId("launch"))
        shrinkBuffers();
    m_docks.panelOf(dock);
    dock->show();
    dock->raise();
}

void PanelLayout::showPanel(QWidget* panel)
{
    for (QDockWidget* dock : m_docks.all()) {
        if (dock == panel || dock == panel->parentWidget()) {
            bringForward(dock);
            m_docks.lendHeight(dock, m_docks.specOf(dock).leastHeight);
        }
    }
}

/// The launch stays, so that a value can be changed and its effect seen.
void PanelLayout::enlargeBuffers(bool isEnlarged)
{
    m_centre->widget(0)->setHidden(isEnlarged);
    if (!isEnlarged) {
        m_window.restoreState(m_usualDocks);
        return;
    }
    m_usualDocks = m_window.saveState();
    for (QDockWidget* dock : m_docks.all()) {
        if (dock != m_docks.byId("launch") && dock->window() == &m_window)
            dock->hide();
    }
}

void PanelLayout::shrinkBuffers() const
{
    m_buffers->enlargeAction()->setChecked(false);
}

/// With whichever panel shares its place and is in front. The editor stays, since a click on a kernel shows its source.
void PanelLayout::enlargeTimeline(bool isEnlarged)
{
    shrinkBuffers();
    QDockWidget* dock = m_docks.byId("timeline");
    for (QDockWidget* other : m_window.tabifiedDockWidgets(dock))
        dock = isInView(other) ? other : dock;
    if (!isEnlarged)
        return m_docks.restoreHeights(dock, m_usualHeights);
    bringForward(dock);
    m_usualHeights = m_docks.heightsWith(dock);
    m_docks.setHeight(dock, m_window.height() * 11 / 20);
}

void PanelLayout::followReport(bool wasBuild)
{
    const Report* report = m_context.runs.report();
    const std::size_t count = report ? report->diagnostics.size() : 0;
    m_docks.byId("buildLog")->setWindowTitle(count > 0 ? tr("Build log (%1)").arg(count) : tr("Build log"));
    if (m_context.runs.isAutoRun() && !wasBuild)
        return; // half-typed code fails all the time, and panels must not flip while someone types
    if (report && (wasBuild || report->outcome.status == Status::BuildError))
        bringForward(m_docks.byId("buildLog"));
    else if (count == 0 && isInView(m_docks.byId("buildLog")))
        m_docks.byId("timeline")->raise(); // the errors that brought the log up are gone
}

void PanelLayout::addActions(QMenu& menu)
{
    std::map<QKeySequence, QAction*> byKey;
    const auto add = [&](const QString& title, const QKeySequence& key, auto work) {
        QAction* action = byKey[key] = new QAction(title, this);
        action->setShortcut(key);
        connect(action, &QAction::triggered, this, work);
        return action;
    };
    add(tr("Editor"), Qt::ALT | Qt::Key_0, [this] {
        if (m_context.document.isOpen())
            showPanels();
        shrinkBuffers();
        m_window.activateWindow();
        if (SourceEditor* editor = m_editor->currentEditor())
            editor->setFocus();
    });
    add(tr("&Compiler Output"), Qt::ALT | Qt::Key_7, [this](bool isShown) {
        compiler().setVisible(isShown);
    })->setCheckable(true);
    QAction* buffers = add(tr("Buffers"), Qt::ALT | Qt::Key_8, [this] { focusFirstIn(m_buffers); });
    for (QDockWidget* dock : m_docks.all()) {
        if (const PanelSpec& spec = m_docks.specOf(dock); !spec.key.isEmpty())
            add(spec.title, spec.key, [this, dock] {
                showPanel(dock);
                focusFirstIn(dock->widget());
            });
    }
    for (const auto& [key, action] : byKey)
        menu.addAction(action);
    menu.insertAction(buffers, m_translation->showAction());
    menu.addAction(tr("&Reset Layout"), this, [this] {
        if (m_welcome->isHidden())
            return reset();
        QSettings().remove(docksKey);
        QSettings().remove(centreKey);
    });
}

void PanelLayout::reset(const QByteArray& docks)
{
    m_timeline->enlargeAction()->setChecked(false);
    shrinkBuffers();
    m_docks.arrange(docks);
    m_centre->setSizes({5400, 4600});
}

void PanelLayout::showWelcome()
{
    remember();
    m_centre->hide();
    m_welcome->show();
    emit welcomeToggled(true);
    m_docks.arrangeForWelcome();
    m_welcome->refresh();
}

void PanelLayout::showPanels()
{
    if (!m_centre->isHidden())
        return;
    m_welcome->hide();
    emit welcomeToggled(false);
    m_centre->show();
    if (m_window.isVisible())
        restore();
}

void PanelLayout::start()
{
    m_centre->isHidden() ? showWelcome() : restore();
}

void PanelLayout::restore()
{
    const QSettings settings;
    reset(settings.value(docksKey).toByteArray());
    m_centre->restoreState(settings.value(centreKey).toByteArray());
    if (SourceEditor* editor = m_editor->currentEditor())
        editor->setFocus();
}

void PanelLayout::remember() const
{
    if (m_centre->isHidden())
        return;
    m_timeline->enlargeAction()->setChecked(false);
    shrinkBuffers();
    m_docks.takeBackHeight();
    QSettings settings;
    settings.setValue(docksKey, m_window.saveState());
    settings.setValue(centreKey, m_centre->saveState());
}

} // namespace kiln

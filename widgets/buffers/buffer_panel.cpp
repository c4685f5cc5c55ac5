#include "widgets/buffers/buffer_panel.h"

#include "core/model/text.h"
#include "core/session/run_controller.h"
#include "widgets/buffers/bars/probe_list.h"
#include "widgets/buffers/bars/task_bar.h"
#include "widgets/buffers/bars/time_bar.h"
#include "widgets/buffers/buffer_menu.h"
#include "widgets/buffers/buffer_pane.h"
#include "widgets/buffers/buffer_saver.h"
#include "widgets/common/copying.h"
#include "widgets/common/layouts.h"

#include <QApplication>
#include <QMenu>
#include <QSplitter>

namespace kiln {

BufferPanel::BufferPanel(const Context& context)
    : m_context(context)
    , m_panes(new QSplitter)
    , m_stack(new HintStack(m_panes))
    , m_tasks(new TaskBar)
    , m_saver(new BufferSaver(context, *m_tasks))
{
    m_menu = new BufferMenu(context, *this);
    m_panes->setChildrenCollapsible(false);
    makeColumn(this, {{m_stack, 1}, new ProbeList(context), new TimeBar(context.replay), m_tasks});

    connect(&context.runs, &RunController::shownRunChanged, this, &BufferPanel::takeRun);
    connect(&context.document, &Document::opened, this, &BufferPanel::forget);
    takeRun();
}

void BufferPanel::showBuffer(const std::string& name)
{
    if (m_hasBuffers)
        m_active->showBuffer(name);
    else
        m_requested = name;
}

QMenu* BufferPanel::menu() const
{
    return m_menu->buttons().all;
}

QAction* BufferPanel::enlargeAction() const
{
    return m_menu->buttons().enlarge;
}

BufferPane* BufferPanel::activePane() const
{
    return m_hasBuffers ? m_active : nullptr;
}

int BufferPanel::paneCount() const
{
    return m_panes->count();
}

BufferPane* BufferPanel::paneAt(int position) const
{
    return static_cast<BufferPane*>(m_panes->widget(position));
}

BufferPane* BufferPanel::addPane(int position)
{
    auto* pane = new BufferPane(m_context, m_menu->buttons());
    m_panes->insertWidget(position, pane);
    connect(pane, &BufferPane::touched, this, [this, pane] { activate(pane); });
    connect(qApp, &QApplication::focusChanged, pane, [this, pane](QWidget*, QWidget* focus) {
        if (pane != m_active && pane->isAncestorOf(focus))
            activate(pane);
    });
    connect(pane, &BufferPane::changed, m_menu, &BufferMenu::update);
    connect(pane, &BufferPane::moved, m_menu, &BufferMenu::update);
    connect(pane, &BufferPane::menuRequested, this, [this, pane](const QPoint& at) {
        QWidget* clicked = pane->childAt(pane->mapFromGlobal(at));
        popUpWithCopying(menu()->actions(), clicked ? clicked : pane, at);
    });
    connect(pane, &BufferPane::typesRequested, this, [this](const QPoint& at) { m_menu->types().popup(at); });
    return pane;
}

void BufferPanel::activate(BufferPane* pane)
{
    m_active = pane;
    for (int i = 0; i < paneCount(); ++i)
        paneAt(i)->setRole(paneCount() == 1, paneAt(i) == pane);
    m_menu->update();
}

void BufferPanel::takeRun()
{
    const FinishedRun* run = m_context.runs.shownRun().get();
    if (run && !run->result.buffers.empty()) {
        if (!m_active)
            activate(addPane(0));
        m_stack->setHint({});
        for (int i = 0; i < paneCount(); ++i)
            paneAt(i)->takeRun();
        if (!m_requested.empty())
            m_active->showBuffer(std::exchange(m_requested, {}));
        m_hasBuffers = true;
    } else {
        m_hasBuffers = false;
        m_stack->setHint(run ? tr("The run had no buffers.")
                             : tr("After a run (F5), the buffers' contents appear here."));
        enlargeAction()->setChecked(false);
    }
    m_menu->update();
}

void BufferPanel::forget()
{
    m_hasBuffers = false;
    m_requested.clear();
    while (paneCount() > 1)
        closePane();
    if (m_active)
        m_active->forget();
}

void BufferPanel::split()
{
    const int needed = (paneCount() + 1) * m_active->minimumWidth();
    if (width() < needed)
        enlargeAction()->setChecked(true);
    std::vector<std::string> shown;
    for (int i = 0; i < paneCount(); ++i)
        shown.push_back(paneAt(i)->buffer().layout.name);
    // A new pane is most often wanted for the input that an output was made from.
    const auto rank = [&](const BufferResult& buffer) {
        return std::tuple(!contains(shown, buffer.layout.name), buffer.layout.shape == m_active->buffer().layout.shape);
    };
    const BufferResult& other = *std::ranges::max_element(m_context.runs.shownRun()->result.buffers, {}, rank);
    BufferPane* pane = addPane(m_panes->indexOf(m_active) + 1);
    m_panes->setSizes(QList<int>(paneCount(), width()));
    pane->showBuffer(other.layout.name);
    activate(pane);
    pane->focusView();
}

void BufferPanel::closePane()
{
    const int position = m_panes->indexOf(m_active);
    BufferPane* closing = std::exchange(m_active, paneAt(position > 0 ? position - 1 : 1));
    if (m_hasBuffers)
        m_active->focusView();
    closing->forget();
    closing->setParent(this); // out of the splitter, and hidden
    closing->deleteLater(); // its own button may have led here
    activate(m_active);
}

void BufferPanel::focusNextPane()
{
    const bool hasFocus = m_active->isAncestorOf(QApplication::focusWidget());
    activate(paneAt((m_panes->indexOf(m_active) + (hasFocus ? 1 : 0)) % paneCount()));
    m_active->focusView();
}

} // namespace kiln

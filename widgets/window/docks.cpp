#include "widgets/window/docks.h"

#include "widgets/common/panel_parts.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QMainWindow>

namespace kiln {
namespace {

QWidget* noTitleBar()
{
    auto* bar = new QWidget;
    (new QHBoxLayout(bar))->setContentsMargins({}); // without a layout, its height would be -1
    return bar;
}

} // namespace

Docks::Docks(QMainWindow& window)
    : QObject(&window)
{
    window.setDockOptions(QMainWindow::AllowTabbedDocks | QMainWindow::AllowNestedDocks | QMainWindow::GroupedDragging);
    window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea); // the launch form is long
}

QMainWindow& Docks::window() const
{
    return *static_cast<QMainWindow*>(parent());
}

QList<QDockWidget*> Docks::all() const
{
    return {devices,    workspace, launch,   timeline, buildLog,   output,
            allDevices, runs,      findings, debugger, comparison, tune};
}

QDockWidget* Docks::add(const QString& name, const QString& title)
{
    auto* dock = new QDockWidget(title, &window());
    dock->setObjectName(name);
    dock->hide();
    connect(dock, &QDockWidget::visibilityChanged, this, &Docks::fitTitleBars, Qt::QueuedConnection);
    connect(dock, &QDockWidget::dockLocationChanged, this, &Docks::fitTitleBars, Qt::QueuedConnection);
    return dock;
}

void Docks::fillLater(QDockWidget* dock, std::function<QWidget*()> make)
{
    m_makers[dock] = std::move(make);
    // Queued, since until the window is laid out Qt says this of the docks behind a tab too.
    connect(dock, &QDockWidget::visibilityChanged, this, &Docks::fillThoseInFront, Qt::QueuedConnection);
}

void Docks::fillLater(QDockWidget* dock, QWidget* panel)
{
    panel->setParent(dock);
    panel->hide();
    fillLater(dock, [panel] { return panel; });
}

QWidget& Docks::panelOf(QDockWidget* dock)
{
    if (const auto maker = m_makers.extract(dock))
        dock->setWidget(maker.mapped()());
    return *dock->widget();
}

void Docks::fillThoseInFront()
{
    for (QDockWidget* dock : all()) {
        if (isInView(dock))
            panelOf(dock);
    }
}

void Docks::removeAll()
{
    for (QDockWidget* dock : all()) {
        dock->setFloating(false); // first, since it needs the dock's place
        window().removeDockWidget(dock);
        dock->setParent(&window()); // out of any floating group
    }
}

int Docks::devicesWidth() const
{
    return std::max(window().width() / 6, 270);
}

void Docks::arrangeForWelcome()
{
    removeAll();
    window().addDockWidget(Qt::LeftDockWidgetArea, devices);
    devices->show();
    window().resizeDocks({devices}, {devicesWidth()}, Qt::Horizontal);
    fitTitleBars();
}

void Docks::arrange(const QByteArray& state)
{
    removeAll();
    window().addDockWidget(Qt::LeftDockWidgetArea, devices);
    window().addDockWidget(Qt::LeftDockWidgetArea, workspace);
    window().addDockWidget(Qt::RightDockWidgetArea, launch);
    window().addDockWidget(Qt::BottomDockWidgetArea, timeline);
    for (QDockWidget* dock : {runs, tune, buildLog, output, findings, debugger, comparison, allDevices})
        window().tabifyDockWidget(timeline, dock);
    for (QDockWidget* dock : all())
        dock->setVisible(dock != allDevices && dock != comparison);
    timeline->raise();
    const int height = window().height();
    window().resizeDocks({devices, launch}, {devicesWidth(), std::max(window().width() / 5, 340)}, Qt::Horizontal);
    window().resizeDocks({devices, workspace, timeline}, {height / 5, height * 2 / 5, std::max(height / 5, 184)},
                         Qt::Vertical);
    window().restoreState(state);
    fitTitleBars();
}

/// resizeDocks() counts a tab bar in, and a dock's own height does not.
void Docks::setHeight(QDockWidget* dock, int height)
{
    window().resizeDocks({dock}, {height}, Qt::Vertical);
    window().layout()->activate();
    window().resizeDocks({dock}, {2 * height - dock->height()}, Qt::Vertical);
}

Docks::Heights Docks::heightsWith(const QDockWidget* dock) const
{
    return {dock->height(), {devices->height(), workspace->height()}};
}

void Docks::restoreHeights(QDockWidget* dock, const Heights& heights)
{
    setHeight(dock, heights.own);
    window().layout()->activate();
    if (!devices->isHidden() && !workspace->isHidden())
        window().resizeDocks({devices, workspace}, heights.above, Qt::Vertical);
}

void Docks::lendHeight(QDockWidget* dock, int height)
{
    if (dock->height() >= height)
        return;
    const Heights before = m_loan && m_loan->after == dock->height() ? m_loan->before : heightsWith(dock);
    setHeight(dock, height);
    window().layout()->activate();
    m_loan = Loan{dock, before, dock->height()};
}

void Docks::takeBackHeight()
{
    const std::optional<Loan> loan = std::exchange(m_loan, {});
    if (!loan || !window().tabifiedDockWidgets(loan->dock).contains(timeline))
        return;
    timeline->raise();
    window().layout()->activate();
    if (timeline->height() == loan->after)
        restoreHeights(timeline, loan->before);
    window().layout()->activate();
}

void Docks::raiseFloating() const
{
    for (QDockWidget* dock : all()) {
        if (QWidget* frame = dock->window(); frame != &window() && dock->isVisible()) {
            frame->hide();
            frame->show();
        }
    }
}

/// Among tabs, a title bar would only repeat the tab.
void Docks::fitTitleBars()
{
    for (QDockWidget* dock : all()) {
        const bool isTab =
            !dock->isFloating() && !std::ranges::all_of(window().tabifiedDockWidgets(dock), &QWidget::isHidden);
        if (QWidget* old = dock->titleBarWidget(); isTab != (old != nullptr)) {
            dock->setTitleBarWidget(isTab ? noTitleBar() : nullptr);
            delete old;
        }
    }
}

} // namespace kiln

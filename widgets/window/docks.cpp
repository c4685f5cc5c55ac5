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

Docks::Docks(QMainWindow& window, const AllControllers& context)
    : QObject(&window)
    , m_context(context)
{
    window.setDockOptions(QMainWindow::AllowTabbedDocks | QMainWindow::AllowNestedDocks | QMainWindow::GroupedDragging);
    window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea); // The launch form is long.
    for (const PanelSpec& spec : m_specs) {
        QDockWidget* dock = m_docks.emplace_back(new QDockWidget(spec.title, &window));
        dock->setObjectName(spec.id);
        dock->hide();
        connect(dock, &QDockWidget::visibilityChanged, this, &Docks::fitTitleBars, Qt::QueuedConnection);
        connect(dock, &QDockWidget::dockLocationChanged, this, &Docks::fitTitleBars, Qt::QueuedConnection);
        // This is queued, since until the window is laid out Qt also calls the docks behind a tab visible.
        connect(dock, &QDockWidget::visibilityChanged, this, &Docks::fillThoseInFront, Qt::QueuedConnection);
        if (spec.follow)
            spec.follow(context, *dock);
        if (spec.start == PanelSpec::Start::Shown) {
            panelOf(dock);
        } else if (spec.start == PanelSpec::Start::Made) {
            QWidget* panel = m_unplaced[dock] = spec.make(context, *dock);
            panel->setParent(dock);
            panel->hide();
        }
    }
}

QMainWindow& Docks::window() const
{
    return *static_cast<QMainWindow*>(parent());
}

QDockWidget* Docks::byId(const char* id) const
{
    return *std::ranges::find(m_docks, QLatin1String(id), &QObject::objectName);
}

QWidget& Docks::panelOf(QDockWidget* dock)
{
    if (!dock->widget())
        dock->setWidget(m_unplaced.contains(dock) ? m_unplaced.take(dock) : specOf(dock).make(m_context, *dock));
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
    window().addDockWidget(Qt::LeftDockWidgetArea, byId("devices"));
    byId("devices")->show();
    window().resizeDocks({byId("devices")}, {devicesWidth()}, Qt::Horizontal);
    fitTitleBars();
}

void Docks::arrange(const QByteArray& state)
{
    removeAll();
    QDockWidget* timeline = byId("timeline");
    for (QDockWidget* dock : all()) {
        if (specOf(dock).place == Qt::BottomDockWidgetArea && dock != timeline)
            window().tabifyDockWidget(timeline, dock);
        else
            window().addDockWidget(specOf(dock).place, dock);
    }
    for (QDockWidget* dock : all())
        dock->setVisible(specOf(dock).start != PanelSpec::Start::Closed);
    timeline->raise();
    const int height = window().height();
    window().resizeDocks({byId("devices"), byId("launch")}, {devicesWidth(), std::max(window().width() / 5, 340)},
                         Qt::Horizontal);
    window().resizeDocks({byId("devices"), byId("workspace"), timeline},
                         {height / 5, height * 2 / 5, std::max(height / 5, 184)}, Qt::Vertical);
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
    return {dock->height(), {byId("devices")->height(), byId("workspace")->height()}};
}

void Docks::restoreHeights(QDockWidget* dock, const Heights& heights)
{
    setHeight(dock, heights.own);
    window().layout()->activate();
    if (!byId("devices")->isHidden() && !byId("workspace")->isHidden())
        window().resizeDocks({byId("devices"), byId("workspace")}, heights.above, Qt::Vertical);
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
    if (!loan || !window().tabifiedDockWidgets(loan->dock).contains(byId("timeline")))
        return;
    byId("timeline")->raise();
    window().layout()->activate();
    if (byId("timeline")->height() == loan->after)
        restoreHeights(byId("timeline"), loan->before);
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

#include "widgets/window/tab_order.h"

#include "widgets/common/panel_parts.h"

#include <QGridLayout>
#include <QWidget>

#include <span>

namespace kiln {
namespace {

/// Cuts at the gaps between rows, then each row at the gaps between its columns, and so on.
void sortForReading(std::span<QWidget*> siblings, bool byRows = true, bool wasUncut = false)
{
    const auto start = [&](const QWidget* widget) { return byRows ? widget->y() : widget->x(); };
    const auto end = [&](const QWidget* widget) {
        return start(widget) + (byRows ? widget->height() : widget->width());
    };
    std::ranges::stable_sort(siblings, {}, start);
    for (std::size_t first = 0, next = 1; first < siblings.size(); first = next++) {
        for (int reach = end(siblings[first]); next < siblings.size() && start(siblings[next]) < reach; ++next)
            reach = std::max(reach, end(siblings[next]));
        const bool isUncut = next - first == siblings.size();
        if (!isUncut || !wasUncut)
            sortForReading(siblings.subspan(first, next - first), !byRows, isUncut);
    }
}

/// `chain` has the controls in Qt's order, which a grid keeps, since it can be read by rows or by columns.
void appendControls(QWidget& parent, const QWidgetList& chain, QWidgetList& ordered)
{
    if (chain.contains(&parent))
        ordered << &parent;
    std::vector<QWidget*> children;
    for (QWidget* control : chain) {
        while (control && control->parentWidget() != &parent)
            control = control->parentWidget();
        if (control && std::ranges::count(children, control) == 0)
            children.push_back(control);
    }
    if (!qobject_cast<QGridLayout*>(parent.layout()))
        sortForReading(children);
    for (QWidget* child : children)
        appendControls(*child, chain, ordered);
}

} // namespace

bool tabInReadingOrder(QWidget& window, bool isForward)
{
    QWidget* focused = window.focusWidget();
    QWidgetList chain;
    for (QWidget* widget = window.nextInFocusChain(); widget != &window; widget = widget->nextInFocusChain()) {
        const bool takesTab = (widget->focusPolicy() & Qt::TabFocus) && !widget->focusProxy() && widget->isEnabled();
        if (widget == focused || (takesTab && widget->window() == &window && isInView(widget)))
            chain << widget;
    }
    QWidgetList ordered;
    appendControls(window, chain, ordered);
    if (!isForward)
        std::ranges::reverse(ordered);
    QWidget* next = ordered.value(ordered.indexOf(focused) + 1, ordered.value(0));
    if (!next || next == focused)
        return false;
    next->setFocus(isForward ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    return true;
}

} // namespace kiln

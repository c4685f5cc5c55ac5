#include "widgets/common/style/looks.h"
#include "widgets/common/style/style.h"
#include "widgets/common/style/theme.h"

#include <QAbstractItemView>
#include <QAbstractSpinBox>
#include <QComboBox>
#include <QHeaderView>
#include <QPainter>
#include <QStyleOption>
#include <QTabBar>

namespace kiln {
namespace {

constexpr QColor noColor(0, 0, 0, 0);

void paintBox(QPainter* painter, const QRect& rect, const QColor& fill, const QColor& outline, double radius)
{
    const double inset = outline == noColor ? 0 : 0.5;
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(outline == noColor ? QPen(Qt::NoPen) : QPen(outline));
    painter->setBrush(fill == noColor ? QBrush() : QBrush(fill));
    painter->drawRoundedRect(QRectF(rect).adjusted(inset, inset, -inset, -inset), radius, radius);
    painter->restore();
}

QRect topLineOf(const QRect& rect)
{
    return {rect.left(), rect.top(), rect.width(), 1};
}

QRect bottomLineOf(const QRect& rect, int thickness = 1)
{
    return {rect.left(), rect.bottom() + 1 - thickness, rect.width(), thickness};
}

void paintChevron(QPainter* painter, const QRect& room, bool pointsUp, bool isEnabled)
{
    const QPointF middle = QRectF(room).center();
    const double drop = pointsUp ? -1.5 : 1.5;
    const std::array points{middle + QPointF(-3, -drop), middle + QPointF(0, drop), middle + QPointF(3, -drop)};
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(QPen(isEnabled ? colors().muted : colors().border, 1.2, Qt::SolidLine, Qt::RoundCap));
    painter->drawPolyline(points.data(), points.size());
    painter->restore();
}

/// Whether the column's right edge can be dragged.
bool endsInHandle(const QStyleOptionHeader& heading, const QWidget* widget)
{
    const auto* header = qobject_cast<const QHeaderView*>(widget);
    return header && heading.orientation == Qt::Horizontal
        && header->sectionResizeMode(heading.section) == QHeaderView::Interactive
        && heading.position != QStyleOptionHeader::End && heading.position != QStyleOptionHeader::OnlyOneSection;
}

void paintField(QPainter* painter, const QStyleOption& option, Tone tone)
{
    const Colors& c = colors();
    const bool isLit = tone == Tone::Good || option.state.testFlag(QStyle::State_HasFocus);
    paintBox(painter, option.rect, tone == Tone::Good ? c.selection : c.base,
             tone == Tone::Error ? c.error
             : isLit             ? c.accent
                                 : c.border,
             3);
    if (tone == Tone::Error && option.state.testFlag(QStyle::State_HasFocus))
        paintBox(painter, option.rect - QMargins(1, 1, 1, 1), noColor, c.error, 2);
}

void paintSurface(QPainter* painter, const QRect& rect, Surface surface)
{
    const Colors& c = colors();
    switch (surface) {
    case Surface::Banner: return painter->fillRect(rect, c.selection);
    case Surface::Note: return painter->fillRect(bottomLineOf(rect), c.border);
    case Surface::Footer: painter->fillRect(rect, c.base); return painter->fillRect(topLineOf(rect), c.border);
    case Surface::Card: return paintBox(painter, rect, c.base, c.border, 4);
    case Surface::Popup: return paintBox(painter, rect, c.window, c.border, 0);
    case Surface::Ring: return paintBox(painter, rect, noColor, c.accent, 0);
    case Surface::None: return;
    }
}

} // namespace

void Style::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                          const QWidget* widget) const
{
    const Colors& c = colors();
    const QRect rect = option->rect;
    switch (element) {
    case PE_FrameStatusBarItem:
    case PE_FrameTabBarBase:
    case PE_FrameTabWidget: return;
    case PE_Frame: return paintBox(painter, rect, noColor, option->state & State_HasFocus ? c.accent : c.border, 0);
    case PE_FrameFocusRect:
        if (qobject_cast<const QAbstractItemView*>(widget))
            break;
        if (option->state.testFlag(State_KeyboardFocusChange))
            paintBox(painter, rect, noColor, c.accent, 3);
        return;
    case PE_FrameDockWidget:
    case PE_FrameMenu: return paintBox(painter, rect, noColor, c.border, 0);
    case PE_PanelMenu:
    case PE_PanelTipLabel: return paintSurface(painter, rect, Surface::Popup);
    case PE_PanelScrollAreaCorner: return painter->fillRect(rect, c.base);
    case PE_PanelStatusBar: return painter->fillRect(topLineOf(rect), c.border);
    case PE_IndicatorDockWidgetResizeHandle: return painter->fillRect(rect, c.border);
    case PE_IndicatorToolBarSeparator:
        return painter->fillRect(rect.center().x(), rect.top() + 5, 1, rect.height() - 10, c.border);
    case PE_IndicatorCheckBox:
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        return paintBox(painter, rect, noColor, c.muted, 0); // Fusion's outline is lost on a dark ground
    case PE_PanelLineEdit:
        if (const auto* field = qstyleoption_cast<const QStyleOptionFrame*>(option); field && field->lineWidth > 0)
            return paintField(painter, *option, toneOf(widget));
        if (widget
            && (qobject_cast<const QComboBox*>(widget->parent())
                || qobject_cast<const QAbstractSpinBox*>(widget->parent())))
            return;
        break;
    default: break;
    }
    QProxyStyle::drawPrimitive(element, option, painter, widget);
}

template<typename Option>
void Style::drawLabel(ControlElement element, Option option, const QColor& color, QPainter* painter,
                      const QWidget* widget) const
{
    for (const auto role : {QPalette::WindowText, QPalette::ButtonText}) {
        if (option.state.testFlag(State_Enabled))
            option.palette.setColor(role, color);
    }
    QProxyStyle::drawControl(element, &option, painter, widget);
}

void Style::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                        const QWidget* widget) const
{
    const Colors& c = colors();
    const QRect rect = option->rect;
    switch (element) {
    case CE_HeaderEmptyArea:
    case CE_MenuBarEmptyArea: return painter->fillRect(rect, c.window);
    case CE_Splitter: return painter->fillRect(rect, c.border);
    case CE_ToolBar: return painter->fillRect(bottomLineOf(rect), c.border);
    case CE_TabBarTabShape:
        painter->fillRect(rect, c.window);
        if (option->state.testFlag(State_Selected))
            painter->fillRect(bottomLineOf(rect, 2), c.accent);
        return;
    case CE_TabBarTabLabel:
        if (const auto* tab = qstyleoption_cast<const QStyleOptionTab*>(option))
            return drawLabel(element, *tab, tab->state & (State_Selected | State_MouseOver) ? c.text : c.muted, painter,
                             widget);
        break;
    case CE_Header:
        if (const auto* heading = qstyleoption_cast<const QStyleOptionHeader*>(option))
            return drawHeading(*heading, painter, widget);
        break;
    case CE_ComboBoxLabel:
        if (const auto* chooser = qstyleoption_cast<const QStyleOptionComboBox*>(option))
            return drawChoice(*chooser, painter, widget);
        break;
    case CE_PushButtonLabel:
        if (const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option))
            return drawLabel(element, *button, button->state.testFlag(State_HasFocus) ? c.accent : c.text, painter,
                             widget);
        break;
    case CE_MenuBarItem:
        if (const auto* item = qstyleoption_cast<const QStyleOptionMenuItem*>(option))
            return drawMenuBarItem(*item, painter);
        break;
    case CE_DockWidgetTitle:
        if (const auto* title = qstyleoption_cast<const QStyleOptionDockWidget*>(option))
            return drawDockTitle(*title, painter, widget);
        break;
    case CE_ItemViewItem:
        if (const auto* cell = qstyleoption_cast<const QStyleOptionViewItem*>(option);
            cell && drawPlainCell(*cell, painter, widget))
            return;
        break;
    case CE_ShapedFrame:
        if (const Surface surface = surfaceOf(widget); surface != Surface::None)
            return paintSurface(painter, rect, surface);
        break;
    default: break;
    }
    QProxyStyle::drawControl(element, option, painter, widget);
}

void Style::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                               const QWidget* widget) const
{
    if (control == CC_ComboBox) {
        paintField(painter, *option, toneOf(widget));
        paintChevron(painter, subControlRect(control, option, SC_ComboBoxArrow, widget), false,
                     option->state.testFlag(State_Enabled));
    } else if (control == CC_SpinBox) {
        paintField(painter, *option, toneOf(widget));
        for (const SubControl button : {SC_SpinBoxUp, SC_SpinBoxDown})
            paintChevron(painter, subControlRect(control, option, button, widget), button == SC_SpinBoxUp,
                         option->state.testFlag(State_Enabled));
    } else if (control == CC_ScrollBar) {
        const bool isLit = option->activeSubControls == SC_ScrollBarSlider;
        painter->fillRect(option->rect, option->palette.base());
        paintBox(painter, subControlRect(control, option, SC_ScrollBarSlider, widget) - QMargins(3, 3, 3, 3),
                 isLit ? colors().muted : colors().border, noColor, 3);
    } else if (const auto* button = qstyleoption_cast<const QStyleOptionToolButton*>(option)) {
        drawToolButton(*button, painter, widget);
    } else {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

bool Style::drawPlainCell(const QStyleOptionViewItem& cell, QPainter* painter, const QWidget* view) const
{
    const std::optional<QMargins> margins = marginsIfPlain(cell, view);
    if (!margins || cell.state.testFlag(State_HasFocus) || !cell.state.testFlag(State_Enabled))
        return false;
    drawPrimitive(PE_PanelItemViewItem, &cell, painter, view);
    if (cell.text.isEmpty())
        return true;
    const QRect room = cell.rect - *margins;
    const QString text = cell.fontMetrics.elidedText(cell.text, cell.textElideMode, room.width());
    painter->save();
    painter->setFont(cell.font);
    painter->setPen(
        cell.palette.color(cell.state.testFlag(State_Selected) ? QPalette::HighlightedText : QPalette::Text));
    painter->drawText(room, static_cast<int>(cell.displayAlignment) | Qt::TextSingleLine, text);
    painter->restore();
    return true;
}

void Style::drawHeading(const QStyleOptionHeader& heading, QPainter* painter, const QWidget* header) const
{
    painter->fillRect(heading.rect, colors().window);
    if (endsInHandle(heading, header))
        painter->fillRect(heading.rect.right(), heading.rect.top() + 4, 1, heading.rect.height() - 8, colors().border);
    painter->save();
    painter->setPen(colorOf(toneOf(header, Tone::Muted)));
    const QRect room = subElementRect(SE_HeaderLabel, &heading, header);
    QStringList lines = heading.text.split('\n');
    for (QString& line : lines)
        line = painter->fontMetrics().elidedText(line, Qt::ElideRight, room.width() + 1);
    painter->drawText(room, static_cast<int>(heading.textAlignment), lines.join('\n'));
    painter->restore();
    if (heading.sortIndicator != QStyleOptionHeader::None)
        paintChevron(painter, subElementRect(SE_HeaderArrow, &heading, header),
                     heading.sortIndicator == QStyleOptionHeader::SortDown, true);
}

void Style::drawChoice(QStyleOptionComboBox chooser, QPainter* painter, const QWidget* widget) const
{
    const int room = subControlRect(CC_ComboBox, &chooser, SC_ComboBoxEditField, widget).width();
    const int icon = chooser.currentIcon.isNull() ? 0 : chooser.iconSize.width() + 4;
    chooser.currentText = chooser.fontMetrics.elidedText(chooser.currentText, Qt::ElideRight, room - icon);
    QProxyStyle::drawControl(CE_ComboBoxLabel, &chooser, painter, widget);
}

void Style::drawMenuBarItem(const QStyleOptionMenuItem& item, QPainter* painter) const
{
    painter->fillRect(item.rect, item.state.testFlag(State_Selected) ? colors().selection : colors().window);
    drawItemText(painter, item.rect, Qt::AlignCenter | Qt::TextShowMnemonic, item.palette,
                 item.state.testFlag(State_Enabled), item.text, QPalette::WindowText);
}

void Style::drawDockTitle(const QStyleOptionDockWidget& title, QPainter* painter, const QWidget* widget) const
{
    const QRect room = subElementRect(SE_DockWidgetTitleBarText, &title, widget).adjusted(4, 0, 0, 0);
    QFont bold = painter->font();
    bold.setBold(true);
    painter->save();
    painter->setFont(bold);
    painter->setPen(colors().muted);
    painter->drawText(room, Qt::AlignVCenter,
                      painter->fontMetrics().elidedText(title.title, Qt::ElideRight, room.width()));
    painter->restore();
}

void Style::drawToolButton(const QStyleOptionToolButton& button, QPainter* painter, const QWidget* widget) const
{
    const bool isPointedAt = button.state.testFlag(State_Enabled) && button.state & (State_MouseOver | State_HasFocus);
    const bool isMarked = button.state.testFlag(State_On) && !isUnmarked(widget);
    if (button.arrowType != Qt::NoArrow && widget && qobject_cast<const QTabBar*>(widget->parent()))
        painter->fillRect(button.rect, colors().window); // it lies on the tabs that it scrolls
    if (isMarked || button.state.testFlag(State_Sunken))
        paintBox(painter, button.rect, colors().selection,
                 button.state.testFlag(State_HasFocus) ? colors().accent : noColor, 4);
    else if (isPointedAt)
        paintBox(painter, button.rect, colors().border, noColor, 4);
    QStyleOptionToolButton label = button;
    if (button.toolButtonStyle == Qt::ToolButtonTextBesideIcon)
        label.rect.setLeft(label.rect.left() + buttonPadding(widget).left());
    drawControl(CE_ToolButtonLabel, &label, painter, widget);
}

} // namespace kiln

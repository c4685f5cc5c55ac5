#include "widgets/common/style/style.h"

#include "widgets/common/style/focus_ring.h"
#include "widgets/common/style/looks.h"
#include "widgets/common/style/theme.h"

#include <QLabel>
#include <QStyleOption>
#include <QTabWidget>
#include <QToolBar>
#include <QTreeView>

namespace kiln {
namespace {

constexpr int scrollBarWidth = 12;
constexpr int chevronRoom = 18;
constexpr int sortMarkRoom = 12;
constexpr QMargins tabPadding(12, 5, 12, 7);
constexpr QMargins headingPadding(6, 4, 6, 4);
constexpr QMargins chooserPadding(6, 4, 2, 4);
constexpr QMargins fieldPadding(4, 3, 4, 3);

QMargins cellPadding(const QWidget* view)
{
    if (view && view->inherits("QComboBoxListView"))
        return {3, 3, 3, 3};
    return qobject_cast<const QTreeView*>(view) ? paddingOf(view, {2, 1, 2, 1}) : QMargins();
}

QMargins sidesOf(const QMargins& padding)
{
    return {padding.left(), 0, padding.right(), 0};
}

QMargins linesOf(Surface surface)
{
    switch (surface) {
    case Surface::Note: return {0, 0, 0, 1};
    case Surface::Footer: return {0, 1, 0, 0};
    case Surface::Banner: return {};
    default: return {1, 1, 1, 1};
    }
}

/// Those that fill their panels. Lists and text fields in dialogs keep their frames.
bool goesUnframed(const QWidget* widget)
{
    return qobject_cast<const QAbstractScrollArea*>(widget) && !widget->inherits("QListView")
        && !widget->inherits("QPlainTextEdit");
}

void colorText(QLabel& label)
{
    QPalette palette;
    if (const Tone tone = toneOf(&label); tone != Tone::Plain) {
        for (const auto role : {QPalette::WindowText, QPalette::Text})
            palette.setColor(role, colorOf(tone));
    }
    label.setPalette(palette);
}

bool hasSortMark(const QStyleOption* option)
{
    const auto* heading = qstyleoption_cast<const QStyleOptionHeader*>(option);
    return heading && heading->sortIndicator != QStyleOptionHeader::None;
}

} // namespace

Style::Style()
    : QProxyStyle("Fusion")
{
}

void Style::polish(QWidget* widget)
{
    QProxyStyle::polish(widget);
    if (auto* label = qobject_cast<QLabel*>(widget); label && label->windowType() != Qt::ToolTip)
        colorText(*label);
    else if (qobject_cast<QTabBar*>(widget))
        widget->setAttribute(Qt::WA_Hover);
    else if (goesUnframed(widget))
        static_cast<QFrame*>(widget)->setFrameShape(QFrame::NoFrame);
    if (goesUnframed(widget) && !widget->inherits("QsciScintillaBase")) // which has its caret
        addFocusRing(widget);
}

int Style::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget, QStyleHintReturn* answer) const
{
    switch (hint) {
    case SH_ComboBox_Popup:
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_DockWidget_ButtonsHaveFrame:
    case SH_EtchDisabledText: return 0;
    case SH_ItemView_DrawDelegateFrame:
    case SH_Menu_Scrollable: return 1;
    case SH_Table_GridLineColor: return static_cast<int>(colors().line.rgba());
    default: return QProxyStyle::styleHint(hint, option, widget, answer);
    }
}

QIcon Style::standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const
{
    switch (icon) {
    case SP_DockWidgetCloseButton:
    case SP_LineEditClearButton:
    case SP_TitleBarCloseButton: return themedIcon("dock-close", &Colors::muted);
    case SP_MessageBoxQuestion: return themedIcon("warning", &Colors::warning); // each is about losing something
    case SP_TitleBarNormalButton: return themedIcon("dock-float", &Colors::muted);
    case SP_ToolBarHorizontalExtensionButton:
    case SP_ToolBarVerticalExtensionButton: return themedIcon("more");
    default: return QProxyStyle::standardIcon(icon, option, widget);
    }
}

QMargins Style::buttonPadding(const QWidget* button)
{
    const bool isInToolBar = button && qobject_cast<const QToolBar*>(button->parent());
    return paddingOf(button, isInToolBar ? QMargins(7, 4, 7, 4) : QMargins(3, 3, 3, 3));
}

std::optional<QMargins> Style::marginsIfPlain(const QStyleOptionViewItem& cell, const QWidget* view)
{
    using Cell = QStyleOptionViewItem;
    if (cell.features & (Cell::WrapText | Cell::HasDecoration | Cell::HasCheckIndicator)
        || cell.text.contains(QChar::LineSeparator))
        return {};
    return cellPadding(view) + QMargins(3, 0, 3, 0);
}

int Style::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const
{
    switch (metric) {
    case PM_DefaultFrameWidth: return qobject_cast<const QTabWidget*>(widget) ? 0 : 1;
    case PM_DockWidgetSeparatorExtent:
    case PM_MenuPanelWidth:
    case PM_SplitterWidth:
    case PM_ToolBarFrameWidth: return 1;
    case PM_DockWidgetTitleBarButtonMargin:
    case PM_TabBarBaseHeight:
    case PM_TabBarBaseOverlap:
    case PM_TabBarTabOverlap:
    case PM_TabBarTabShiftHorizontal:
    case PM_TabBarTabShiftVertical: return 0;
    case PM_DockWidgetTitleMargin:
    case PM_ToolTipLabelFrameWidth: return 4;
    case PM_ListViewIconSize: return 16;
    case PM_MessageBoxIconSize: return 32;
    case PM_ScrollBarExtent: return scrollBarWidth;
    case PM_ScrollBarSliderMin: return 2 * scrollBarWidth;
    case PM_TabBarTabHSpace: return QSize(0, 0).grownBy(paddingOf(widget, tabPadding)).width();
    case PM_TabBarTabVSpace: return QSize(0, 0).grownBy(paddingOf(widget, tabPadding)).height();
    case PM_ToolBarItemMargin:
    case PM_ToolBarItemSpacing: return 3;
    case PM_ToolBarExtensionExtent: return 24;
    case PM_ToolBarSeparatorExtent: return 13;
    default: return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

QSize Style::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                              const QWidget* widget) const
{
    const auto fusions = [&] { return QProxyStyle::sizeFromContents(type, option, size, widget); };
    switch (type) {
    case CT_ComboBox: return size.grownBy(paddingOf(widget, chooserPadding)) + QSize(chevronRoom + 4, 0);
    case CT_HeaderSection: {
        if (widget && widget->testAttribute(Qt::WA_WState_ExplicitShowHide) && widget->isHidden())
            return {0, 0};
        const int margins = 2 * pixelMetric(PM_HeaderMargin, option, widget);
        return fusions().grownBy(paddingOf(widget, headingPadding)) - QSize(0, margins);
    }
    case CT_ItemViewItem: {
        const auto* cell = qstyleoption_cast<const QStyleOptionViewItem*>(option);
        if (const auto margins = cell ? marginsIfPlain(*cell, widget) : std::nullopt)
            return QSize(cell->fontMetrics.horizontalAdvance(cell->text) + 1, cell->fontMetrics.height())
                .grownBy(*margins);
        return fusions().grownBy(cellPadding(widget));
    }
    case CT_LineEdit: return size.grownBy(fieldPadding);
    case CT_ToolButton: return size.grownBy(buttonPadding(widget)) + QSize(3, 3);
    default: return fusions();
    }
}

QRect Style::subElementRect(SubElement element, const QStyleOption* option, const QWidget* widget) const
{
    switch (element) {
    case SE_HeaderArrow:
        return {option->rect.right() - sortMarkRoom, option->rect.top(), sortMarkRoom, option->rect.height()};
    case SE_HeaderLabel: {
        QMargins sides = sidesOf(paddingOf(widget, headingPadding));
        sides.setRight(std::max(sides.right(), hasSortMark(option) ? sortMarkRoom + 2 : 0));
        return option->rect - sides;
    }
    case SE_ItemViewItemCheckIndicator:
    case SE_ItemViewItemDecoration:
    case SE_ItemViewItemText:
        if (const auto* cell = qstyleoption_cast<const QStyleOptionViewItem*>(option)) {
            QStyleOptionViewItem inner = *cell;
            inner.rect -= cellPadding(widget);
            return QProxyStyle::subElementRect(element, &inner, widget);
        }
        break;
    case SE_LineEditContents:
        if (const auto* field = qstyleoption_cast<const QStyleOptionFrame*>(option); field && field->lineWidth > 0)
            return option->rect - sidesOf(fieldPadding);
        break;
    case SE_ShapedFrameContents:
        if (const Surface surface = surfaceOf(widget); surface != Surface::None)
            return option->rect - linesOf(surface);
        break;
    default: break;
    }
    return QProxyStyle::subElementRect(element, option, widget);
}

QRect Style::subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                            const QWidget* widget) const
{
    const QRect whole = option->rect;
    if (control == CC_ComboBox && part == SC_ComboBoxArrow)
        return {whole.right() - chevronRoom, whole.top(), chevronRoom, whole.height()};
    if (control == CC_ComboBox && part == SC_ComboBoxEditField)
        return whole.adjusted(paddingOf(widget, chooserPadding).left(), 1, -chevronRoom - 1, -1);
    if (const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option); bar && control == CC_ScrollBar) {
        // Fusion's bar, with the buttons at its ends out of sight.
        const QPoint button =
            bar->orientation == Qt::Horizontal ? QPoint(scrollBarWidth, 0) : QPoint(0, scrollBarWidth);
        QStyleOptionSlider longer = *bar;
        longer.rect.setBottomRight(whole.bottomRight() + 2 * button);
        return QProxyStyle::subControlRect(control, &longer, part, widget).translated(-button);
    }
    return QProxyStyle::subControlRect(control, option, part, widget);
}

} // namespace kiln

#include "widgets/common/style/style.h"

#include "widgets/common/style/focus_ring.h"
#include "widgets/common/style/looks.h"
#include "widgets/common/style/theme.h"

#include <QHeaderView>
#include <QLabel>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>
#include <QToolButton>
#include <QTreeView>

namespace kiln {
namespace {

void paintOutline(QPainter* painter, const QRect& rect, const QColor& color, double radius, const QBrush& fill = {})
{
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(color);
    painter->setBrush(fill);
    painter->drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter->restore();
}

/// Fusion's outline is invisible on a dark background, and it marks the focus in the selection's pale colour.
void paintFieldOutline(QPainter* painter, const QStyleOption& field, Tone tone)
{
    const bool hasFocus = field.state.testFlag(QStyle::State_HasFocus);
    const QColor color = tone == Tone::Error            ? colors().error
                       : tone == Tone::Good || hasFocus ? colors().accent
                                                        : colors().border;
    paintOutline(painter, field.rect, color, 2);
    if (tone == Tone::Good || (tone == Tone::Error && hasFocus))
        paintOutline(painter, field.rect - QMargins(1, 1, 1, 1), color, 1);
}

void paintSurface(QPainter* painter, const QRect& rect, Surface surface)
{
    const Colors& c = colors();
    switch (surface) {
    case Surface::Banner: return painter->fillRect(rect, c.selection);
    case Surface::Note: return painter->fillRect(rect.left(), rect.bottom(), rect.width(), 1, c.border);
    case Surface::Footer:
        painter->fillRect(rect, c.base);
        return painter->fillRect(rect.left(), rect.top(), rect.width(), 1, c.border);
    case Surface::Card: return paintOutline(painter, rect, c.border, 4, c.base);
    case Surface::Popup: return paintOutline(painter, rect, c.border, 0, c.window);
    case Surface::Ring: return paintOutline(painter, rect, c.accent, 0);
    case Surface::None: return;
    }
}

/// Views that fill their panels need no frame. Lists and text fields in dialogs keep theirs.
bool goesUnframed(const QWidget* widget)
{
    return qobject_cast<const QAbstractScrollArea*>(widget) && !widget->inherits("QListView")
        && !widget->inherits("QPlainTextEdit");
}

bool hasColumnTitles(const QWidget* widget)
{
    const auto* tree = qobject_cast<const QTreeView*>(widget);
    return tree && !tree->isHeaderHidden();
}

class FlatFusion : public QProxyStyle
{
public:
    FlatFusion()
        : QProxyStyle("Fusion")
    {
    }

    using QProxyStyle::polish;
    void polish(QWidget* widget) override
    {
        QProxyStyle::polish(widget);
        if (auto* button = qobject_cast<QToolButton*>(widget); button && button->arrowType() == Qt::NoArrow) {
            button->setAutoRaise(true);
        } else if (auto* header = qobject_cast<QHeaderView*>(widget)) {
            header->setTextElideMode(Qt::ElideRight);
        } else if (goesUnframed(widget)) {
            static_cast<QFrame*>(widget)->setFrameShape(QFrame::NoFrame);
            if (!widget->inherits("QsciScintillaBase")) // An editor's caret shows its focus.
                addFocusRing(widget);
        } else if (qobject_cast<QLabel*>(widget) && widget->windowType() != Qt::ToolTip) {
            QPalette palette;
            for (const auto role : {QPalette::WindowText, QPalette::Text}) {
                if (toneOf(widget) != Tone::Plain)
                    palette.setColor(role, colorOf(toneOf(widget)));
            }
            widget->setPalette(palette);
        }
    }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* answer) const override
    {
        switch (hint) {
        case SH_ComboBox_Popup:
        case SH_DialogButtonBox_ButtonsHaveIcons:
        case SH_DockWidget_ButtonsHaveFrame:
        case SH_EtchDisabledText: return 0;
        case SH_Menu_Scrollable: return 1;
        case SH_Table_GridLineColor: return static_cast<int>(colors().line.rgba());
        default: return QProxyStyle::styleHint(hint, option, widget, answer);
        }
    }

    /// Fusion's own icons are black, even on a dark background.
    QIcon standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const override
    {
        switch (icon) {
        case SP_DockWidgetCloseButton:
        case SP_LineEditClearButton:
        case SP_TitleBarCloseButton: return themedIcon("dock-close", &Colors::muted);
        case SP_MessageBoxQuestion: return themedIcon("warning", &Colors::warning); // Each is about losing something.
        case SP_TitleBarNormalButton: return themedIcon("dock-float", &Colors::muted);
        case SP_ToolBarHorizontalExtensionButton:
        case SP_ToolBarVerticalExtensionButton: return themedIcon("more");
        default: return QProxyStyle::standardIcon(icon, option, widget);
        }
    }

    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override
    {
        switch (metric) {
        case PM_DockWidgetSeparatorExtent:
        case PM_SplitterWidth: return 1;
        case PM_DockWidgetTitleMargin: return 4;
        case PM_FocusFrameHMargin: return hasColumnTitles(widget) ? 5 : 2; // This pads a cell's text.
        case PM_ListViewIconSize: return 16;
        case PM_MessageBoxIconSize: return 32;
        case PM_TabBarTabHSpace: return 18;
        default: return QProxyStyle::pixelMetric(metric, option, widget);
        }
    }

    QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                           const QWidget* widget) const override
    {
        const QSize usual = QProxyStyle::sizeFromContents(type, option, size, widget);
        return type == CT_ItemViewItem ? usual + QSize(0, 2) : type == CT_HeaderSection ? usual + QSize(8, 2) : usual;
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        switch (element) {
        case PE_FrameTabBarBase:
        case PE_FrameTabWidget: return;
        case PE_IndicatorDockWidgetResizeHandle: return painter->fillRect(option->rect, colors().border);
        case PE_IndicatorToolBarSeparator:
            return painter->fillRect(option->rect.center().x(), 6, 1, option->rect.height() - 12, colors().border);
        case PE_PanelButtonTool:
            if (!option->state.testFlag(State_On))
                return QProxyStyle::drawPrimitive(element, option, painter, widget);
            if (!isExpander(widget))
                paintOutline(painter, option->rect, colors().selection, 4, colors().selection);
            return;
        case PE_Frame:
            return paintOutline(painter, option->rect,
                                option->state & State_HasFocus ? colors().accent : colors().border, 0);
        case PE_FrameFocusRect:
            if (option->state.testFlag(State_KeyboardFocusChange))
                paintOutline(painter, option->rect, colors().accent, 2);
            return;
        default: QProxyStyle::drawPrimitive(element, option, painter, widget);
        }
        if (element == PE_FrameLineEdit)
            paintFieldOutline(painter, *option, toneOf(widget));
        else if (element == PE_IndicatorCheckBox) // Fusion's outline is invisible on a dark background.
            paintOutline(painter, option->rect, colors().muted, 0);
    }

    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override
    {
        const QRect rect = option->rect;
        if (element == CE_ShapedFrame && surfaceOf(widget) != Surface::None) {
            paintSurface(painter, rect, surfaceOf(widget));
        } else if (element == CE_Splitter) {
            painter->fillRect(rect, colors().border);
        } else if (element == CE_DockWidgetTitle) {
            QFont bold = painter->font();
            bold.setBold(true);
            painter->setFont(bold);
            QProxyStyle::drawControl(element, option, painter, widget);
        } else if (element == CE_TabBarTabShape) {
            painter->fillRect(rect, colors().window);
            if (option->state.testFlag(State_Selected))
                painter->fillRect(rect.left(), rect.bottom() - 1, rect.width(), 2, colors().accent);
        } else if (element == CE_HeaderLabel && widget && qobject_cast<const QTreeView*>(widget->parent())) {
            painter->save(); // A title lines up with its column's padded text.
            const bool isRight = static_cast<const QStyleOptionHeader*>(option)->textAlignment.testFlag(Qt::AlignRight);
            painter->translate(isRight ? -4 : 4, 0);
            QProxyStyle::drawControl(element, option, painter, widget);
            painter->restore();
        } else if (const auto* chooser = qstyleoption_cast<const QStyleOptionComboBox*>(option)) {
            QStyleOptionComboBox elided = *chooser;
            const int room = subControlRect(CC_ComboBox, chooser, SC_ComboBoxEditField, widget).width() - 2
                           - (chooser->currentIcon.isNull() ? 0 : chooser->iconSize.width() + 4);
            elided.currentText = chooser->fontMetrics.elidedText(chooser->currentText, Qt::ElideRight, room);
            QProxyStyle::drawControl(element, &elided, painter, widget);
        } else {
            QProxyStyle::drawControl(element, option, painter, widget);
        }
    }

    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override
    {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
        if (control == CC_ScrollBar) { // Fusion's slider is white on a white view.
            const QRect slider = subControlRect(control, option, SC_ScrollBarSlider, widget);
            const QColor color = option->activeSubControls == SC_ScrollBarSlider ? colors().muted : colors().border;
            painter->fillRect(subControlRect(control, option, SC_ScrollBarGroove, widget), colors().base);
            paintOutline(painter, slider - QMargins(3, 3, 3, 3), color, 3, color);
        }
        if (control == CC_ComboBox || control == CC_SpinBox)
            paintFieldOutline(painter, *option, toneOf(widget));
    }
};

} // namespace

QStyle* makeStyle()
{
    return new FlatFusion;
}

} // namespace kiln

#include "widgets/buffers/bars/figure_bar.h"

#include "widgets/common/style/theme.h"

#include <QPainter>

namespace kiln {
namespace {

constexpr int figurePadding = 4;

QColor figureColor(Tone tone)
{
    const Colors& theme = colors();
    return std::array{theme.text, theme.muted, theme.good, theme.warning, theme.error}.at(
        static_cast<std::size_t>(tone));
}

} // namespace

FigureButton::FigureButton(const QString& name, QString caption)
    : m_caption(caption.isEmpty() ? std::move(caption) : caption + " ")
{
    setAccessibleName(name);
    setAttribute(Qt::WA_Hover);
    setFocusPolicy(Qt::NoFocus);
}

void FigureButton::display(const QString& value, Tone tone, const QString& action)
{
    m_value = value;
    m_textWidth = fontMetrics().horizontalAdvance(m_caption + value);
    m_tone = tone;
    m_isLink = !action.isEmpty();
    setText(withoutMnemonics(m_caption + value));
    setAccessibleDescription(value);
    setToolTip(toolTipOf(accessibleName() + ": " + value + (m_isLink ? "\n" + action : QString())));
    setFocusPolicy(m_isLink ? Qt::TabFocus : Qt::NoFocus);
    setCursor(m_isLink ? Qt::PointingHandCursor : Qt::ArrowCursor);
    update();
}

void FigureButton::displayPending(const QString& mark)
{
    const int before = m_textWidth;
    display(mark, Tone::Muted);
    m_textWidth = std::max(m_textWidth, before);
}

QSize FigureButton::sizeHint() const
{
    return {m_textWidth + 2 * figurePadding + 1, fontMetrics().height() + 4};
}

bool FigureButton::hitButton(const QPoint& point) const
{
    return m_isLink && QAbstractButton::hitButton(point);
}

void FigureButton::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    const bool isAlarm = m_tone == Tone::Error && m_isLink;
    const bool isPointedAt = m_isLink && (underMouse() || hasFocus());
    if (isAlarm || isPointedAt) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(hasFocus() ? QPen(colors().accent) : Qt::NoPen);
        painter.setBrush(isAlarm ? colors().error.lighter(isPointedAt ? 115 : 100) : colors().border);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 1.5, -0.5, -1.5), 3, 3);
    }
    QRect area = rect().adjusted(figurePadding, 0, 0, 0);
    painter.setPen(isAlarm ? colors().base : colors().muted);
    painter.drawText(area, Qt::AlignVCenter, m_caption);
    area.setLeft(area.left() + fontMetrics().horizontalAdvance(m_caption));
    painter.setPen(isAlarm ? colors().base : figureColor(m_tone));
    painter.drawText(area, Qt::AlignVCenter, fontMetrics().elidedText(m_value, Qt::ElideRight, area.width()));
}

FigureBar::FigureBar(QWidget* parent)
    : QWidget(parent)
{
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void FigureBar::arrange()
{
    constexpr int edge = 2;
    const int line = fontMetrics().height() + 4;
    QPoint at(edge, edge);
    for (QWidget* item : m_items) {
        if (item->isHidden() && item->testAttribute(Qt::WA_WState_ExplicitShowHide))
            continue;
        const int itemWidth = std::min(item->sizeHint().width(), width() - 2 * edge);
        if (at.x() + itemWidth > width() - edge)
            at = {edge, at.y() + line};
        item->setGeometry({at, QSize(itemWidth, line)});
        at.rx() += itemWidth + 1;
    }
    setFixedHeight(at.y() + line);
}

void FigureBar::setProgress(double fraction)
{
    if (std::exchange(m_progress, fraction) != fraction)
        update(0, 0, width(), 2);
}

void FigureBar::resizeEvent(QResizeEvent*)
{
    arrange();
}

void FigureBar::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.fillRect(0, 0, width(), 1, colors().border);
    painter.fillRect(0, 0, qRound(width() * m_progress), 2, colors().accent);
}

} // namespace kiln

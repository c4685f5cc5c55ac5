#include "widgets/welcome/welcome_card.h"

#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"

#include <QKeyEvent>
#include <QPainter>

namespace kiln {

WelcomeCard::WelcomeCard(const QString& title, const QString& detail, Look look)
    : m_look(look)
{
    setAccessibleName(title);
    setAccessibleDescription(detail);
    setToolTip(toolTipOf(detail));
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

QSize WelcomeCard::sizeHint() const
{
    return {200, 2 * fontMetrics().height() + (m_look == Look::Framed ? 18 : 10)};
}

void WelcomeCard::paintEvent(QPaintEvent*)
{
    const Colors& c = colors();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const bool isFramed = m_look == Look::Framed;
    painter.setPen(hasFocus() ? c.accent : isFramed ? c.border : QColor(Qt::transparent));
    painter.setBrush(underMouse() || isDown() ? c.selection : isFramed ? c.window : c.base);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);

    QRect line(10, height() / 2, width() - 20, fontMetrics().height());
    painter.setPen(c.muted);
    // The end of a path tells more than its start.
    const auto cut = accessibleDescription().startsWith('/') ? Qt::ElideLeft : Qt::ElideRight;
    painter.drawText(line, Qt::TextSingleLine, fontMetrics().elidedText(accessibleDescription(), cut, line.width()));
    line.translate(0, -line.height());
    QFont bold = font();
    bold.setBold(true);
    painter.setFont(bold);
    painter.setPen(c.text);
    painter.drawText(line, Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(accessibleName(), Qt::ElideMiddle, line.width()));
}

void WelcomeCard::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        return click();
    QAbstractButton::keyPressEvent(event);
}

} // namespace kiln

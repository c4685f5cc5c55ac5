#include "widgets/common/gestures.h"

#include "widgets/common/style/focus_ring.h"

#include <QApplication>
#include <QKeyEvent>
#include <QWidget>

#include <cmath>

namespace kiln {

Gestures::Gestures(QWidget* widget)
    : m_widget(widget)
{
    addFocusRing(widget);
    widget->setFocusPolicy(Qt::StrongFocus);
    widget->setMouseTracking(true);
    widget->installEventFilter(this);
}

void Gestures::setPointer(std::optional<QPointF> pointer)
{
    m_pointer = pointer;
    emit pointerMoved();
}

bool Gestures::eventFilter(QObject*, QEvent* event)
{
    switch (event->type()) {
    case QEvent::Wheel: {
        const auto* wheel = static_cast<QWheelEvent*>(event);
        if (wheel->angleDelta().y() != 0)
            emit zoomed(std::pow(1.4, wheel->angleDelta().y() / 120.0), wheel->position());
        if (wheel->angleDelta().x() != 0)
            emit panned(QPointF(wheel->angleDelta().x(), 0));
        event->accept();
        return true;
    }
    case QEvent::MouseButtonPress:
        if (const auto* mouse = static_cast<QMouseEvent*>(event); mouse->button() == Qt::LeftButton) {
            m_grip = mouse->position();
            m_isDragging = false;
            return true;
        } else if (mouse->button() == Qt::RightButton) {
            emit rightClicked(mouse->position());
        }
        return false;
    case QEvent::MouseMove: {
        const QPointF at = static_cast<QMouseEvent*>(event)->position();
        if (m_grip && (m_isDragging || (at - *m_grip).manhattanLength() >= QApplication::startDragDistance() / 2.0)) {
            m_isDragging = true;
            m_widget->setCursor(Qt::ClosedHandCursor);
            emit panned(at - *std::exchange(m_grip, at));
        }
        setPointer(at);
        return true;
    }
    case QEvent::MouseButtonRelease:
        m_widget->unsetCursor();
        if (const auto grip = std::exchange(m_grip, {}); grip && !m_isDragging)
            emit clicked(*grip);
        return false;
    case QEvent::MouseButtonDblClick: emit fitted(); return true;
    case QEvent::Leave: setPointer({}); return false;
    case QEvent::Resize: emit resized(); return false;
    case QEvent::KeyPress: return takeKey(*static_cast<QKeyEvent*>(event));
    default: return false;
    }
}

bool Gestures::takeKey(const QKeyEvent& event)
{
    QPoint direction;
    switch (event.key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal: emit zoomed(2, {}); return true;
    case Qt::Key_Minus: emit zoomed(0.5, {}); return true;
    case Qt::Key_Home: emit fitted(); return true;
    case Qt::Key_Left: direction = {-1, 0}; break;
    case Qt::Key_Right: direction = {1, 0}; break;
    case Qt::Key_Up: direction = {0, -1}; break;
    case Qt::Key_Down: direction = {0, 1}; break;
    default: return false;
    }
    if (event.modifiers() & Qt::ShiftModifier) {
        forgetPointer();
        emit stepped(direction);
    } else {
        emit panned(QPointF(-direction.x() * m_widget->width(), -direction.y() * m_widget->height()) / 8);
    }
    return true;
}

} // namespace kiln

#include "widgets/common/style/focus_ring.h"

#include "widgets/common/style/looks.h"

#include <QFocusEvent>
#include <QFrame>
#include <QPointer>

namespace kiln {
namespace {

/// One widget has the focus at a time, so one ring serves all.
class FocusRingFilter : public QObject
{
protected:
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        auto* widget = static_cast<QWidget*>(watched);
        if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut) {
            if (m_ring) { // later, since the focus may leave while Qt goes through the widget's children
                m_ring->hide();
                m_ring->deleteLater();
            }
            const auto* focus = static_cast<QFocusEvent*>(event);
            if (focus->gotFocus()
                && (focus->reason() == Qt::TabFocusReason || focus->reason() == Qt::BacktabFocusReason))
                surround(widget);
        }
        if (event->type() == QEvent::Resize && m_ring && m_ring->parentWidget() == widget)
            m_ring->resize(widget->size());
        return false;
    }

private:
    void surround(QWidget* widget)
    {
        m_ring = new QFrame(widget);
        setSurface(m_ring, Surface::Ring);
        m_ring->setAttribute(Qt::WA_TransparentForMouseEvents);
        m_ring->resize(widget->size());
        m_ring->show();
    }

    QPointer<QFrame> m_ring;
};

} // namespace

void addFocusRing(QWidget* widget)
{
    static FocusRingFilter filter;
    widget->installEventFilter(&filter);
}

} // namespace kiln

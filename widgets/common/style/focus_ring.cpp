#include "widgets/common/style/focus_ring.h"

#include "widgets/common/style/looks.h"

#include <QFocusEvent>
#include <QFrame>

namespace kiln {
namespace {

class FocusRing : public QFrame
{
public:
    explicit FocusRing(QWidget* parent)
        : QFrame(parent)
    {
        setSurface(this, Surface::Ring);
        setAttribute(Qt::WA_TransparentForMouseEvents);
        hide();
    }

protected:
    bool eventFilter(QObject*, QEvent* event) override
    {
        if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut) {
            const auto* focus = static_cast<QFocusEvent*>(event);
            setVisible(focus->gotFocus()
                       && (focus->reason() == Qt::TabFocusReason || focus->reason() == Qt::BacktabFocusReason));
            raise();
        }
        if (event->type() == QEvent::Resize)
            resize(parentWidget()->size());
        return false;
    }
};

} // namespace

void addFocusRing(QWidget* widget)
{
    widget->installEventFilter(new FocusRing(widget));
}

} // namespace kiln

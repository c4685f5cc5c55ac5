#pragma once

#include <QObject>
#include <QPointF>

#include <optional>

class QKeyEvent;
class QWidget;

namespace kiln {

/// Turns a widget's mouse and key events into the gestures that all pictures and charts share. Points are in the
/// widget's pixels. Hold it by value, without a parent: a widget that is destroyed under the pointer gets a leave event
/// after its owner's members are gone.
class Gestures : public QObject
{
    Q_OBJECT

public:
    explicit Gestures(QWidget* widget);

    /// Where the mouse is, while it is over the widget.
    const std::optional<QPointF>& pointer() const { return m_pointer; }
    /// Forgets the pointer until it next moves, so that a resting mouse does not hide what was just picked.
    void forgetPointer() { m_pointer.reset(); }

signals:
    /// The wheel, at the pointer; or + and -, at no particular place.
    void zoomed(double factor, std::optional<QPointF> at);
    /// Dragging or an arrow key moved the content by this much.
    void panned(QPointF by);
    /// A double click or Home.
    void fitted();
    void clicked(QPointF at);
    void rightClicked(QPointF at); ///< A context menu follows.
    /// Shift and an arrow key: one step, with y downwards.
    void stepped(QPoint by);
    void pointerMoved();
    void resized();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool takeKey(const QKeyEvent& event);
    void setPointer(std::optional<QPointF> pointer);

    QWidget* m_widget;
    std::optional<QPointF> m_pointer;
    std::optional<QPointF> m_grip; ///< while the button is down
    bool m_isDragging = false;
};

} // namespace kiln

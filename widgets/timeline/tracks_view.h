#pragma once

#include "widgets/common/gestures.h"
#include "widgets/timeline/text_cache.h"
#include "widgets/timeline/tracks.h"

#include <QWidget>

class QScrollBar;

namespace kiln {

/// The host's and the queues' tracks. The wheel zooms, dragging pans, a click selects, and dragging with Shift or along
/// the axis measures.
class TracksView : public QWidget
{
    Q_OBJECT

public:
    explicit TracksView(TimelineState& state);

    /// Only while the state has an index.
    Tracks tracks() const;
    /// Fades the tracks, and says that they come from an earlier version of the document.
    void setEarlier(bool isEarlier);
    /// Every row of the time in view, at twice the screen's resolution.
    QImage picture() const;

    /// These do what the keys do.
    void zoom(double factor);
    void stepSelection(QPoint by);

    QSize minimumSizeHint() const override;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    /// Does nothing while there is no index.
    template<typename... Args, typename Action>
    void follow(void (Gestures::*signal)(Args...), Action action);

    bool measure(const QMouseEvent& mouse);
    void fitScrollBar();
    void revealSelection();
    void showTip(QPoint point);
    std::optional<Pick> hovered() const;
    std::pair<QString, QColor> note() const;

    TimelineState& m_state;
    Gestures m_gestures;
    QScrollBar* m_scrollBar;
    TextCache m_texts;
    bool m_isEarlier = false;
    std::optional<double> m_anchor; ///< the time at which a measuring drag began
};

} // namespace kiln

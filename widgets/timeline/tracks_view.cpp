#include "widgets/timeline/tracks_view.h"

#include "core/model/text.h"
#include "core/pipeline/finished_run.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace kiln {
namespace {

/// Lines that are not wrapped, since each is one fact.
QString tipOf(const QString& text)
{
    constexpr qsizetype longest = 110;
    QStringList lines = text.split('\n');
    for (QString& line : lines)
        line = (line.size() > longest ? line.left(longest) + "…" : line).toHtmlEscaped();
    lines[0] = "<b>" + lines[0] + "</b>";
    return "<p style='white-space:pre'>" + lines.join('\n') + "</p>";
}

} // namespace

template<typename... Args, typename Action>
void TracksView::follow(void (Gestures::*signal)(Args...), Action action)
{
    connect(&m_gestures, signal, this, [this, action](Args... args) {
        if (m_state.index())
            action(args...);
    });
}

TracksView::TracksView(TimelineState& state)
    : m_state(state)
    , m_gestures(this)
    , m_scrollBar(new QScrollBar(Qt::Vertical, this))
{
    setAccessibleName(tr("Tracks"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    installEventFilter(this); // ahead of the gestures
    m_scrollBar->hide();
    connect(m_scrollBar, &QScrollBar::valueChanged, this, qOverload<>(&QWidget::update));
    connect(&state, &TimelineState::changed, this, qOverload<>(&QWidget::update));
    connect(&state, &TimelineState::contentChanged, this, &TracksView::fitScrollBar);
    connect(&state, &TimelineState::selected, this, &TracksView::revealSelection);

    follow(&Gestures::zoomed, [this](double factor, std::optional<QPointF> at) {
        if (!at)
            return zoom(factor);
        const QRect plot = tracks().plot();
        m_state.zoom(factor, std::clamp((at->x() - plot.left()) / plot.width(), 0.0, 1.0));
    });
    follow(&Gestures::panned, [this](QPointF by) {
        if (by.x() != 0)
            m_state.setView(m_state.view().moved(-by.x() / tracks().plot().width() * m_state.view().length()));
        m_scrollBar->setValue(m_scrollBar->value() - qRound(by.y()));
    });
    follow(&Gestures::fitted, [this] { m_state.fit(TimelineState::Fit::Steps); });
    follow(&Gestures::clicked, [this](QPointF at) { m_state.select(tracks().pickAt(at)); });
    follow(&Gestures::stepped, [this](QPoint by) { stepSelection(by); });
    follow(&Gestures::resized, [this] { fitScrollBar(); });
    follow(&Gestures::pointerMoved, [this] {
        update();
        if (m_gestures.pointer() && QToolTip::isVisible())
            showTip(m_gestures.pointer()->toPoint());
    });
}

QSize TracksView::minimumSizeHint() const
{
    return {200, 3 * fontMetrics().height() + 8};
}

Tracks TracksView::tracks() const
{
    const int bar = m_scrollBar->isHidden() ? 0 : m_scrollBar->width();
    return {m_state, font(), size() - QSize(bar, 0), m_scrollBar->value()};
}

void TracksView::setEarlier(bool isEarlier)
{
    m_isEarlier = isEarlier;
    update();
}

void TracksView::fitScrollBar()
{
    if (!m_state.index())
        return;
    const Tracks now = tracks();
    const int bar = m_scrollBar->sizeHint().width();
    m_scrollBar->setGeometry(width() - bar, 0, bar, height());
    m_scrollBar->setRange(0, std::max(now.rowsHeight() - now.plot().height(), 0));
    m_scrollBar->setPageStep(now.plot().height());
    m_scrollBar->setSingleStep(now.rowArea(0).height());
    m_scrollBar->setVisible(m_scrollBar->maximum() > 0);
}

void TracksView::revealSelection()
{
    const Tracks now = tracks();
    const QRect row = now.rowArea(m_state.selection()->row);
    m_scrollBar->setValue(m_scrollBar->value() + std::min(row.top() - now.plot().top(), 0)
                          + std::max(row.bottom() - now.plot().bottom(), 0));
}

void TracksView::zoom(double factor)
{
    double about = 0.5;
    if (m_state.selection()) {
        const Event& event = m_state.index()->eventOf(*m_state.selection());
        const double middle = TimeSpan::between(event.started, event.ended).at(0.5);
        if (m_state.view().overlaps({middle, middle}))
            about = TimeWindow{m_state.view()}.xOf(middle);
    }
    m_state.zoom(factor, about);
}

void TracksView::stepSelection(QPoint by)
{
    m_gestures.forgetPointer();
    m_state.stepSelection(by.x(), by.y());
    if (!m_state.selection())
        return;
    // The keyboard has no hover, so the tip comes with the selection.
    m_state.describe(*m_state.selection(), [this, pick = m_state.selection()](const std::string& text) {
        if (m_state.selection() != pick)
            return;
        setAccessibleDescription(qt(text));
        const QRect box = tracks().boxOf(*pick);
        const QPoint corner(std::clamp(box.right(), 0, width()), box.top());
        QToolTip::showText(mapToGlobal(corner), tipOf(qt(text)), this, {}, 4000);
    });
}

std::optional<Pick> TracksView::hovered() const
{
    return m_gestures.pointer() && !m_anchor ? tracks().pickAt(*m_gestures.pointer()) : std::nullopt;
}

void TracksView::showTip(QPoint point)
{
    const std::optional<Pick> pick = tracks().pickAt(point);
    if (!pick) {
        const QString help = tr("Drag here to measure\nBelow, the wheel zooms, dragging pans, and a click selects.\nA "
                                "thin line is a queued command, and hatching a submitted one.");
        return QToolTip::showText(mapToGlobal(point), point.y() < tracks().plot().top() ? tipOf(help) : "", this);
    }
    m_state.describe(*pick, [this, point, crowd = tracks().crowdAt(point)](const std::string& text) {
        if (!m_gestures.pointer())
            return;
        const QString others = tr("\nOne of %1 under the pointer. Zoom in to tell them apart.");
        QToolTip::showText(mapToGlobal(point), tipOf(qt(text) + (crowd > 2 ? others.arg(qt(formatCount(crowd))) : "")),
                           this);
    });
}

bool TracksView::measure(const QMouseEvent& mouse)
{
    const Tracks now = tracks();
    if (mouse.type() == QEvent::MouseButtonPress) {
        const bool asks = mouse.modifiers().testFlag(Qt::ShiftModifier) || mouse.position().y() < now.plot().top();
        if (mouse.button() != Qt::LeftButton || !asks)
            return false;
        m_anchor = now.snappedTimeAt(mouse.position());
        m_state.setRange({});
        return true;
    }
    if (!m_anchor)
        return false;
    if (const double time = now.snappedTimeAt(mouse.position()); time != *m_anchor)
        m_state.setRange(TimeSpan{std::min(time, *m_anchor), std::max(time, *m_anchor)});
    if (!mouse.buttons().testFlag(Qt::LeftButton))
        m_anchor.reset();
    return true;
}

bool TracksView::eventFilter(QObject*, QEvent* event)
{
    if (!m_state.index())
        return false;
    switch (event->type()) {
    case QEvent::MouseButtonPress:
    case QEvent::MouseMove:
    case QEvent::MouseButtonRelease: return measure(*static_cast<QMouseEvent*>(event));
    case QEvent::MouseButtonDblClick:
        // Its first click has selected what is there; on nothing, the gestures fit the steps.
        if (!tracks().pickAt(static_cast<QMouseEvent*>(event)->position()) || !m_state.selection())
            return false;
        m_state.setRange({});
        m_state.zoomToSelection();
        return true;
    case QEvent::ToolTip: showTip(static_cast<QHelpEvent*>(event)->pos()); return true;
    default: return false;
    }
}

std::pair<QString, QColor> TracksView::note() const
{
    if (m_isEarlier)
        return {tr("From an earlier run"), colors().warning};
    if (m_state.filtered() && m_state.filtered()->count == 0)
        return {tr("Nothing matches the filter"), colors().warning};
    return {m_state.index()->run().benchmark ? tr("The benchmark's last sample") : "", colors().muted};
}

void TracksView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    if (!m_state.index())
        return painter.fillRect(rect(), colors().base);
    const Tracks now = tracks();
    now.paint(painter, m_texts, hovered());
    if (m_isEarlier) {
        QColor veil = colors().base;
        veil.setAlpha(60);
        painter.fillRect(rect(), veil);
    }
    if (!m_state.range())
        now.paintNote(painter, note().first, note().second);
}

QImage TracksView::picture() const
{
    constexpr int scale = 2, tallest = 4000;
    const QSize size(width(), std::min(tracks().fullHeight(), tallest));
    QImage image(size * scale, QImage::Format_RGB32);
    image.setDevicePixelRatio(scale);
    image.setDotsPerMeterX(qRound(logicalDpiX() / 0.0254));
    image.setDotsPerMeterY(qRound(logicalDpiY() / 0.0254));
    QPainter painter(&image);
    TextCache texts;
    Tracks(m_state, font(), size).paint(painter, texts, {});
    return image;
}

} // namespace kiln

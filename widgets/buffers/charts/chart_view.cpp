#include "widgets/buffers/charts/chart_view.h"

#include "widgets/buffers/charts/controls.h"
#include "widgets/buffers/charts/questions.h"
#include "widgets/common/caption.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/style/theme.h"

#include <QToolButton>

namespace kiln {

ChartView::ChartView(const Context& context, QWidget* canvas)
    : m_context(context)
    , m_canvas(canvas)
    , m_questions(new Questions(context.data, this))
    , m_caption(new Caption)
    , m_gestures(canvas)
    , m_head(new QBoxLayout(QBoxLayout::TopToBottom))
    , m_row(new QHBoxLayout)
{
    m_row->setSpacing(3);
    m_head->setContentsMargins(6, 1, 6, 1);
    m_head->addLayout(m_row);
    m_head->addWidget(m_caption, 1);
    auto* content = new QWidget;
    makeColumn(content, {m_head, {canvas, 1}});
    m_stack = new HintStack(content);
    m_stack->setHint(tr("After a run (F5), the buffer appears here."));
    makeColumn(this, {m_stack});
    setFocusProxy(canvas);

    m_progressClock.setInterval(100);
    connect(&m_delay, &QTimer::timeout, this, &ChartView::runRound);
    connect(&m_progressClock, &QTimer::timeout, this, [this] {
        m_caption->setProgress(m_questions->progress());
        if (!m_questions->isWaiting())
            m_progressClock.stop();
    });
    connect(m_questions, &Questions::answered, this, [this] { m_delay.start(0); });
    connect(m_questions, &Questions::failed, this, &BufferView::failed);
    connect(&m_gestures, &Gestures::pointerMoved, this, &ChartView::schedule);
    connect(&m_gestures, &Gestures::resized, this, &ChartView::schedule);
    followTheme(this, [this] { schedule(); });
}

void ChartView::setControls(std::initializer_list<QWidget*> controls)
{
    QToolButton* fitButton = compactButton(tr("Show all"), "fit");
    fitButton->setToolTip(tr("Show all (Home, or a double click)\nThe wheel, + and - zoom. Dragging and the arrow keys "
                             "pan."));
    const auto showAll = [this] {
        fit();
        schedule();
    };
    connect(fitButton, &QToolButton::clicked, this, showAll);
    connect(&m_gestures, &Gestures::fitted, this, showAll);

    std::vector<QWidget*> all = controls;
    all.push_back(fitButton);
    for (QWidget* control : all) {
        m_row->addWidget(control);
        if (const auto* range = qobject_cast<RangeField*>(control)) {
            connect(range, &RangeField::problemChanged, m_caption, &Caption::setProblem);
            connect(range, &RangeField::rangeEdited, this, &ChartView::schedule);
        }
    }
    m_row->addStretch();
}

void ChartView::setData(const ViewedData& data)
{
    ViewedData old = std::exchange(m_data, {data.source, data.layout});
    if (!m_hasNumbers)
        old = {};
    m_questions->clear();
    const BufferLayout& layout = data.layout;
    m_hasNumbers = !layout.type.isOpaque() && layout.count() > 0;
    m_stack->setHint(
        m_hasNumbers ? QString()
        : layout.count() == 0
            ? tr("%1 has no elements.").arg(qt(layout.name))
            : tr("Kiln cannot look into a %1. Read it as another type to draw it.").arg(qt(layout.type.name)));
    if (m_hasNumbers)
        adopt(old);
    m_delay.start(0);
}

bool ChartView::isSettled() const
{
    return !m_delay.isActive() && !m_questions->isWaiting();
}

void ChartView::schedule()
{
    if (!m_delay.isActive())
        m_delay.start(15);
}

void ChartView::runRound()
{
    if (!isVisible() || !m_hasNumbers)
        return;
    refresh();
    m_questions->endRound();
    m_caption->setProgress(m_questions->progress());
    if (m_questions->isWaiting() && !m_progressClock.isActive())
        m_progressClock.start();
}

void ChartView::showEvent(QShowEvent*)
{
    m_delay.start(0);
}

void ChartView::hideEvent(QHideEvent*)
{
    m_questions->cancelAll();
}

void ChartView::resizeEvent(QResizeEvent*)
{
    // The dock is usually short of height, so the caption moves up beside the controls where it can.
    const bool isWide = width() >= 48 * fontMetrics().height();
    m_head->setDirection(isWide ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
    m_head->setSpacing(isWide ? 8 : 0);
}

} // namespace kiln

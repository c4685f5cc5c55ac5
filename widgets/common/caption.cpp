#include "widgets/common/caption.h"

#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"

#include <QPainter>

namespace kiln {
namespace {

constexpr int swatch = 9, gap = 3;

} // namespace

Caption::Caption(QWidget* parent)
    : QWidget(parent)
    , m_label(new ElidedLabel(Tone::Muted, this))
{
    setAccessibleName(tr("Legend"));
    m_label->setAccessibleName(tr("Read-out"));
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

QSize Caption::sizeHint() const
{
    return {100, fontMetrics().height() + 2};
}

void Caption::setProblem(const QString& text)
{
    if (std::exchange(m_problem, text) != text)
        arrange();
}

void Caption::setReadOut(const QString& text)
{
    if (std::exchange(m_readOut, text) != text)
        arrange();
}

void Caption::setProgress(std::optional<double> fraction)
{
    if (std::exchange(m_progress, fraction) != fraction)
        arrange();
}

void Caption::setNote(const QString& text)
{
    if (std::exchange(m_note, text) != text)
        arrange();
}

void Caption::setLegend(std::vector<LegendEntry> legend)
{
    if (legend == m_legend)
        return;
    m_legend = std::move(legend);
    QStringList texts;
    for (const LegendEntry& entry : m_legend)
        texts << entry.text;
    setAccessibleDescription(texts.join(", "));
    setToolTip(toolTipOf(texts.join('\n')));
    arrange();
}

int Caption::widthOf(const LegendEntry& entry) const
{
    return 3 * gap + swatch + gap + fontMetrics().horizontalAdvance(entry.text);
}

void Caption::arrange()
{
    const bool isUrgent = !m_problem.isEmpty() || !m_readOut.isEmpty();
    m_label->setText(!m_problem.isEmpty()   ? m_problem
                     : !m_readOut.isEmpty() ? m_readOut
                     : m_progress           ? tr("Reading… %1%").arg(static_cast<int>(*m_progress * 100))
                                            : m_note);
    setTone(m_label, !m_problem.isEmpty() ? Tone::Error : isUrgent ? Tone::Plain : Tone::Muted);

    int legend = 0;
    for (const LegendEntry& entry : m_legend)
        legend += widthOf(entry);
    const int text = fontMetrics().horizontalAdvance(m_label->text()) + 2;
    m_legendStart = std::max(width() - legend, std::min(text, isUrgent ? width() : width() / 3));
    m_label->setGeometry(0, 0, m_legendStart, height());
    update();
}

void Caption::resizeEvent(QResizeEvent*)
{
    arrange();
}

void Caption::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setPen(colors().text);
    int x = m_legendStart;
    for (const LegendEntry& entry : m_legend) {
        if (x + widthOf(entry) > width()) {
            painter.drawText(QRect(x, 0, width() - x, height()), Qt::AlignVCenter, " …");
            break;
        }
        painter.fillRect(x + 3 * gap, (height() - swatch) / 2, swatch, swatch, entry.color);
        painter.drawText(QRect(x + 4 * gap + swatch, 0, width(), height()), Qt::AlignVCenter, entry.text);
        x += widthOf(entry);
    }
    if (m_progress) {
        painter.fillRect(0, height() - 2, width(), 2, colors().border);
        painter.fillRect(QRectF(0, height() - 2, width() * *m_progress, 2), colors().accent);
    }
}

} // namespace kiln

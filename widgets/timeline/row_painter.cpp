#include "widgets/timeline/row_painter.h"

#include "core/model/text.h"
#include "widgets/common/style/theme.h"
#include "widgets/timeline/text_cache.h"

#include <QPainter>

#include <cmath>
#include <utility>

namespace kiln {
namespace {

constexpr int barPadding = 4;
constexpr int thinnest = 2;
constexpr int leastForText = 32;
constexpr int crowdGap = 12; ///< small bars that are closer than this share a label

std::size_t hueNumber(Hue hue)
{
    return static_cast<std::size_t>(hue);
}

} // namespace

QColor colorOf(Hue hue)
{
    switch (hue) {
    case Hue::Kernel: return colors().kernel;
    case Hue::Write: return colors().write;
    case Hue::Read: return colors().read;
    case Hue::Copy: return colors().keyword;
    case Hue::HostWork: return tinted(colors().muted, 0.5);
    case Hue::HostWait: return tinted(colors().muted, 0.2);
    default: return colors().muted;
    }
}

QColor tinted(const QColor& color, double strength)
{
    const auto mix = [&](int base, int own) { return static_cast<int>(std::lround(base + (own - base) * strength)); };
    const QColor& base = colors().base;
    return {mix(base.red(), color.red()), mix(base.green(), color.green()), mix(base.blue(), color.blue())};
}

Hue mainHue(const Bar& bar)
{
    const auto most = std::ranges::max_element(bar.busy);
    return *most > 0 ? static_cast<Hue>(most - bar.busy.begin()) : Hue::Other;
}

RowPainter::RowPainter(QPainter& painter, TextCache& texts, const TimelineIndex& index, const TimeWindow& window,
                       const QRect& area)
    : m_painter(painter)
    , m_texts(texts)
    , m_index(index)
    , m_window(window)
    , m_area(area)
{
    for (std::size_t i = 0; i < hueCount; ++i) {
        m_solid[i] = colorOf(static_cast<Hue>(i));
        m_pale[i] = tinted(m_solid[i], 0.45);
        m_faint[i] = tinted(m_solid[i], 0.3);
    }
}

int RowPainter::xOf(std::int64_t time) const
{
    constexpr double beyond = 8;
    const double x = std::clamp(m_window.xOf(static_cast<double>(time)), -beyond, m_window.width + beyond);
    return m_area.left() + static_cast<int>(std::floor(x + 0.5));
}

QRect RowPainter::boxOf(std::int64_t start, std::int64_t end) const
{
    const int left = xOf(start);
    return {left, m_area.top(), std::max(xOf(end) - left, thinnest), m_area.height()};
}

bool RowPainter::isPale(const Event& event) const
{
    const EventLabel* label = m_index.labelOf(event);
    return label && label->path.empty();
}

void RowPainter::paint(std::size_t row, const FilteredRows* filtered)
{
    const Strip& all = m_index.rows()[row].strip;
    std::vector<Bar> bars = all.bars(m_window);
    const std::vector<Wait> waits = paintWaits(all, bars, filtered);
    const Strip& shown = filtered ? filtered->strips[row] : all;
    if (shown.size() < all.size()) {
        paintGhosts(bars);
        bars = shown.bars(m_window);
    }
    paintBars(shown, bars);
    paintLabels(shown, bars);
    for (const Wait& wait : waits)
        labelWait(wait);
}

/// Events that the filter hides are drawn faintly, so that their time is not mistaken for idle time.
void RowPainter::paintGhosts(const std::vector<Bar>& bars)
{
    const QColor shadow = tinted(colors().muted, 0.12);
    QRect run;
    for (const Bar& bar : bars) {
        const QRect box = boxOf(bar.start, bar.end);
        if (box.left() > run.right() + 1)
            m_painter.fillRect(std::exchange(run, {}), shadow);
        run |= box;
    }
    m_painter.fillRect(run, shadow);
}

/// Hundreds of commands can be queued at once. Only the next one's phases say why nothing runs, and those never
/// overlap, so they fit in the gaps between the bars.
std::vector<RowPainter::Wait> RowPainter::paintWaits(const Strip& strip, const std::vector<Bar>& bars,
                                                     const FilteredRows* filtered)
{
    std::vector<Wait> waits;
    const int middle = m_area.center().y();
    for (const Bar& bar : bars) {
        const Event& event = strip[bar.first];
        const std::int64_t from = strip.waitsFrom(bar.first);
        const int left = xOf(from), right = xOf(event.started);
        if (right - left < 2 * thinnest || (filtered && !filtered->isShown[event.label]))
            continue;
        const int submitted = std::clamp(xOf(event.submitted), left, right);
        const std::size_t hue = hueNumber(m_index.hueOf(event));
        m_painter.fillRect(QRect(left, middle, submitted - left, 1), m_pale[hue]);
        if (right - submitted < leastForText) {
            m_painter.fillRect(QRect(submitted, middle - 1, right - submitted, 3), m_pale[hue]);
            continue;
        }
        m_painter.fillRect(QRect(submitted, m_area.top(), right - submitted, m_area.height()),
                           QBrush(m_pale[hue], Qt::BDiagPattern));
        waits.push_back({std::max(submitted, m_area.left()), std::min(right, m_area.right()), &event});
    }
    return waits;
}

void RowPainter::paintBars(const Strip& strip, const std::vector<Bar>& bars)
{
    for (std::size_t i = 0; i < bars.size(); ++i) {
        const Bar& bar = bars[i];
        QRect box = boxOf(bar.start, bar.end);
        const auto touches = [&](std::size_t first) {
            return xOf(bars[first + 1].start) - xOf(bars[first].end) <= thinnest;
        };
        const bool follows = i > 0 && touches(i - 1);
        if (bar.count > 1 && (follows || (i + 1 < bars.size() && touches(i)))) {
            const std::int64_t since = follows ? bars[i - 1].end : bar.start;
            paintFolded(bar, boxOf(since, bar.end), since);
            continue;
        }
        if (box.width() > 2 * thinnest)
            box.adjust(0, 0, -1, 0); // or neighbours would look like one
        const Event& event = strip[bar.first];
        const std::size_t hue = hueNumber(bar.count > 1 ? mainHue(bar) : m_index.hueOf(event));
        m_painter.fillRect(box, bar.count == 1 && isPale(event) ? m_pale[hue] : m_solid[hue]);
    }
}

/// Each kind of command gets the share of the height that it has of the time.
void RowPainter::paintFolded(const Bar& bar, const QRect& box, std::int64_t since)
{
    const double scale = box.height() / static_cast<double>(std::max<std::int64_t>(bar.end - since, 1));
    int free = box.height();
    std::int64_t sum = 0;
    for (std::size_t hue = 0; hue < hueCount && free > 0; ++hue) {
        if (bar.busy[hue] <= 0)
            continue;
        sum += bar.busy[hue];
        const int top = std::clamp(box.height() - qRound(static_cast<double>(sum) * scale), 0, free - 1);
        m_painter.fillRect(QRect(box.left(), box.top() + top, box.width(), free - top), m_solid[hue]);
        free = top;
    }
    m_painter.fillRect(QRect(box.left(), box.top(), box.width(), free), m_faint[hueNumber(mainHue(bar))]);
}

void RowPainter::paintLabels(const Strip& strip, const std::vector<Bar>& bars)
{
    const auto visible = [&](const Bar& bar) { return boxOf(bar.start, bar.end) & m_area; };
    for (std::size_t i = 0; i < bars.size(); ++i) {
        QRect box = visible(bars[i]);
        const Event& event = strip[bars[i].first];
        if (box.isEmpty() || (bars[i].count == 1 && labelInside(event, box)))
            continue;
        std::size_t count = bars[i].count;
        for (; i + 1 < bars.size(); ++i) {
            const QRect next = visible(bars[i + 1]);
            if (next.isEmpty() || next.width() >= leastForText || next.left() - box.right() > crowdGap)
                break;
            box |= next;
            count += bars[i + 1].count;
        }
        const int room = i + 1 < bars.size() ? std::min(xOf(bars[i + 1].start), m_area.right()) : m_area.right();
        if (room - box.left() < leastForText)
            continue;
        m_painter.setPen(colors().text);
        if (count == 1) {
            const std::string time = event.duration() > 0 ? formatDuration(static_cast<double>(event.duration())) : "";
            const std::string& title = m_index.titles()[event.label];
            if (!labelIn(box.right(), room, title, time))
                labelIn(box.right(), room, title);
            continue;
        }
        const std::string text = plural(count, m_index.labelOf(event) ? "command" : "span");
        // A label on a crowd of small bars hides some of them, so it goes only on a crowd that is much wider.
        if (!labelIn(box.right(), room, text) && box.width() > 3 * m_texts.widthOf(text))
            labelIn(box.left() + barPadding, box.right(), text);
    }
}

bool RowPainter::labelInside(const Event& event, const QRect& box)
{
    if (box.width() < leastForText)
        return false;
    const int room = box.width() - 2 * barPadding;
    const std::string& whole = m_index.titles()[event.label];
    const std::string& title = m_texts.elided(whole, room);
    if (title.empty())
        return false;
    m_painter.setPen(!m_index.labelOf(event) || isPale(event) ? colors().text : colors().base);
    m_texts.draw(m_painter, box.left() + barPadding, m_area, title);
    if (const int used = m_texts.widthOf(whole) + 2 * barPadding; room - used >= leastForText) {
        const std::string time = formatDuration(static_cast<double>(event.duration()));
        if (m_texts.widthOf(time) <= room - used)
            m_texts.draw(m_painter, box.left() + barPadding + used, m_area, time);
    }
    return true;
}

/// Writes the texts on a cleared background from `left` on, if they end before `right`.
bool RowPainter::labelIn(int left, int right, const std::string& first, const std::string& second)
{
    const int firstWidth = m_texts.widthOf(first) + 2 * barPadding;
    if (left + firstWidth + (second.empty() ? 0 : leastForText) > right)
        return false;
    const int width = firstWidth + (second.empty() ? 0 : m_texts.widthOf(second) + 2 * barPadding);
    if (left + width > right)
        return false;
    const int inset = std::max((m_area.height() - m_painter.fontMetrics().height()) / 2, 1);
    m_painter.fillRect(QRect(left + 1, m_area.top() + inset, width - 1, m_area.height() - 2 * inset), colors().base);
    m_texts.draw(m_painter, left + barPadding, m_area, first);
    if (!second.empty())
        m_texts.draw(m_painter, left + firstWidth + barPadding, m_area, second);
    m_labelled.emplace_back(left, left + width);
    return true;
}

void RowPainter::labelWait(const Wait& wait)
{
    int left = wait.left;
    for (const auto& [from, to] : m_labelled) {
        if (from < wait.right)
            left = std::max(left, to);
    }
    if (wait.right - left < 3 * leastForText)
        return;
    const Event& event = *wait.event;
    const std::string time = formatDuration(static_cast<double>(event.started - event.submitted));
    const bool isFirst = m_index.hueOf(event) == Hue::Kernel && event.turn == 0;
    const std::string& title = m_index.titles()[event.label];
    m_painter.setPen(colors().muted);
    for (const std::string& text : {fmt::format("{} waits {}{}", title, time, isFirst ? " at its first launch" : ""),
                                    fmt::format("waits {}", time)}) {
        // Some of the hatching stays on either side.
        if (const int spare = wait.right - left - m_texts.widthOf(text) - 2 * barPadding; spare >= leastForText) {
            labelIn(left + spare / 2, wait.right, text);
            return;
        }
    }
}

} // namespace kiln

#include "widgets/common/timing_text.h"

#include <cmath>

namespace kiln {

QString shortChange(const Change& change)
{
    if (change.verdict != Verdict::Faster && change.verdict != Verdict::Slower)
        return qt(verdictName(change.verdict));
    const double size = std::abs(change.percent);
    // Nothing takes 100% less time, so it must not be rounded to that.
    const bool needsDecimal = size < 9.95 || (size >= 99.5 && size < 100);
    return (change.verdict == Verdict::Faster ? "▼ " : "▲ ") + QString::number(size, 'f', needsDecimal ? 1 : 0) + "%";
}

Tone toneOf(const Change& change)
{
    switch (change.verdict) {
    case Verdict::Faster: return Tone::Good;
    case Verdict::Slower: return Tone::Error;
    case Verdict::Unclear: return Tone::Warning;
    default: return Tone::Plain;
    }
}

QString shareText(double percent)
{
    return percent > 0 ? QObject::tr(" (%1% of peak)").arg(percent, 0, 'f', percent < 9.95 ? 1 : 0) : QString();
}

QString ratesOf(const Timing& timing, const Peaks& peaks)
{
    QStringList rates;
    if (timing.gigabytesPerSecond() > 0)
        rates << qt(formatRate(timing.gigabytesPerSecond(), "GB/s")) + shareText(peaks.bandwidthShare(timing));
    if (timing.gigaflopsPerSecond() > 0)
        rates << qt(formatRate(timing.gigaflopsPerSecond(), "GFLOP/s")) + shareText(peaks.arithmeticShare(timing));
    return rates.join(" · ");
}

} // namespace kiln

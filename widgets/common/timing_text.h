#pragma once

#include "core/model/peaks.h"
#include "widgets/common/labels.h"

namespace kiln {

/// "▼ 18%", "▲ 3.2%", "same" or "unclear".
QString shortChange(const Change& change);
Tone toneOf(const Change& change);

/// "12.4 GB/s · 3.1 GFLOP/s", as far as they are known.
QString ratesOf(const Timing& timing, const Peaks& peaks);
/// " (27% of peak)", or nothing for 0.
QString shareText(double percent);

} // namespace kiln

#pragma once

#include "core/tools/history/differences.h"
#include "widgets/common/text_view.h"

namespace kiln {

/// Removed and added lines in their colours, with the part of a line that changed marked more strongly.
class DifferenceView : public TextView
{
public:
    DifferenceView();

    void display(const Differences& lines);

private:
    void restyle();
    void markChangedParts(const Differences& lines);
};

} // namespace kiln

#pragma once

#include "widgets/common/controllers.h"
#include "widgets/timeline/timeline_view.h"

namespace kiln {

/// The timeline of the last run, whose commands lead to their steps.
class TimelinePanel : public TimelineView
{
    Q_OBJECT

public:
    using Context = Controllers<Document, InspectionController, RunController, ReplayController, Navigation>;

    explicit TimelinePanel(const Context& context);

private:
    void showStep(const EventLabel& label);

    Context m_context;
};

} // namespace kiln

#pragma once

#include "widgets/common/controllers.h"

#include <QFrame>

#include <array>

class QPushButton;

namespace kiln {

class Message;

/// How the last build or run ended, with the current launch's time.
class RunSummary : public QFrame
{
    Q_OBJECT

public:
    using Context = Controllers<Document, DeviceList, InspectionController, RunController, CheckController, Navigation>;

    explicit RunSummary(const Context& context);

private:
    void refresh();
    void showTime();
    void offerDifferences();

    Context m_context;
    Message* m_outcome;
    QPushButton* m_tolerance = nullptr;
    QPushButton* m_check = nullptr;
    std::array<QPushButton*, 3> m_differences{}; ///< for the first checks that failed
    Message *m_time, *m_change, *m_rates, *m_basis, *m_warnings;
};

} // namespace kiln

#pragma once

#include <QFrame>

#include <array>

class QPushButton;

namespace kiln {

class Message;
class Session;

/// How the last build or run ended, with the current launch's time.
class RunSummary : public QFrame
{
    Q_OBJECT

public:
    explicit RunSummary(Session& session, QWidget* parent = nullptr);

private:
    void refresh();
    void showTime();
    void offerDifferences();

    Session& m_session;
    Message* m_outcome;
    QPushButton* m_check = nullptr;
    std::array<QPushButton*, 3> m_differences{}; ///< for the first checks that failed
    Message *m_time, *m_change, *m_rates, *m_basis, *m_warnings;
};

} // namespace kiln

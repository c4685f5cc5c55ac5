#pragma once

#include <QFrame>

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

    Session& m_session;
    Message* m_outcome;
    Message* m_time;
    Message* m_basis;
};

} // namespace kiln

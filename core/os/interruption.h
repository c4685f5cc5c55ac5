#pragma once

#include <thread>

namespace kiln::os {

/// While it lives, Ctrl+C becomes a stop, so that the work can clear up and report. A second later, another Ctrl+C ends
/// the program. SIGTERM and SIGHUP also stop the work first, and end the program when this is destroyed.
class Interruption
{
public:
    Interruption();
    ~Interruption();

    std::stop_token token() const { return m_stop.get_token(); }

private:
    std::stop_source m_stop;
    std::jthread m_watcher;
};

} // namespace kiln::os

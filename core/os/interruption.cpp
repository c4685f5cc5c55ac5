#include "core/os/interruption.h"

#include <atomic>
#include <csignal>

namespace kiln::os {
namespace {

std::atomic<int> caughtSignal;

void handleSignals(void (*handler)(int))
{
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action = {};
        ::sigaction(number, nullptr, &action);
        if (number != SIGINT && action.sa_handler == SIG_IGN) // The user ran it under nohup.
            continue;
        action = {}; // Without SA_RESTART, a signal also ends the wait for an answer on the terminal.
        action.sa_handler = handler;
        ::sigaction(number, &action, nullptr);
    }
}

} // namespace

Interruption::Interruption()
{
    handleSignals([](int number) { caughtSignal = number; });
    m_watcher = std::jthread([this](const std::stop_token& quit) {
        // The timeout command sends its signal twice at once, so a second one does not count straight away.
        for (int ticksLeft = 50; ticksLeft > 0 && !quit.stop_requested(); ticksLeft -= caughtSignal != 0 ? 1 : 0) {
            if (caughtSignal != 0)
                m_stop.request_stop();
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
        handleSignals(SIG_DFL);
    });
}

Interruption::~Interruption()
{
    m_watcher = {};
    if (caughtSignal != 0 && caughtSignal != SIGINT)
        std::raise(caughtSignal);
}

} // namespace kiln::os

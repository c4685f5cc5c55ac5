#include "core/ipc/child.h"

#include "core/ipc/codec.h"
#include "core/ipc/damage.h"
#include "core/ipc/remote.h"
#include "core/model/assertion.h"
#include "core/model/text.h"

namespace kiln::ipc {

Child::Child(std::vector<std::string> command, std::string host)
    : m_command(std::move(command))
    , m_host(std::move(host))
{
}

Message Child::exchange(const Message& request, const CallOptions& options)
{
    if (options.stop.stop_requested())
        throw Error({Status::Stopped, "Stopped."});
    if (const std::error_code error = isRunning() ? std::error_code() : m_process.start(m_command))
        refuse("Kiln cannot start {}: {}. {}", m_command[0], error.message(),
               m_host.empty() ? "Reinstall Kiln." : "Install an OpenSSH client.");
    m_process.takeErrors();
    m_vetter.noteRequest(request);
    os::WaitLimit limit(options.stop, options.timeout);
    std::optional<std::uint64_t> samples;
    encode(++m_lastId, request, [&](auto piece) { require(m_process.write(piece, limit), options.timeout); });
    for (;;) {
        Frame answer;
        try {
            answer = decode([&](auto bytes) { require(m_process.read(bytes, limit), options.timeout); });
            if (answer.id == m_lastId)
                m_vetter.check(request, answer.message);
        } catch (const Damage& damage) {
            kill();
            throw Error(m_host.empty() ? damage.outcome() : explainRemoteDamage(m_host, damage.why()));
        } catch (...) {
            kill(); // The stream has lost its place.
            throw;
        }
        if (answer.id != m_lastId)
            continue;
        if (const auto* failure = std::get_if<Outcome>(&answer.message)) {
            if (failure->status == Status::Crashed)
                kill(); // A fault on the device leaves the whole process unusable.
            throw Error(*failure);
        }
        if (!isNotice(answer.message))
            return std::move(answer.message);
        const auto* progress = std::get_if<RunProgress>(&answer.message);
        if (options.isTimeoutPerSample && progress && progress->samples > samples) {
            samples = progress->samples;
            limit.start = std::chrono::steady_clock::now();
        }
        if (options.onNotice)
            options.onNotice(answer.message);
        const auto* output = std::get_if<Output>(&answer.message);
        if (const auto assertion = output ? parseAssertion(output->assertion) : std::nullopt)
            abandon(Status::Failed, describe(*assertion));
    }
}

void Child::require(os::ChildProcess::Transfer transfer, Seconds timeout)
{
    using enum os::ChildProcess::Transfer;
    switch (transfer) {
    case Done: return;
    case Closed: died();
    case Stopped: abandon(Status::Stopped, "Stopped.");
    case TimedOut: abandon(Status::Timeout, fmt::format("no answer within {} s", timeout.count()));
    }
}

void Child::abandon(Status status, std::string message)
{
    kill();
    throw Error({status, std::move(message)});
}

void Child::died()
{
    // ssh closes the worker's output a moment before it exits with the worker's status.
    const os::ExitStatus status = m_process.reap(std::chrono::seconds(m_host.empty() ? 0 : 2));
    const std::string errors = m_process.takeErrors();
    if (!m_host.empty())
        throw Error(explainRemoteEnd(m_host, status, errors));
    std::string cause = status.signal.empty() ? fmt::format("exit status {}", status.code) : status.signal;
    if (const auto lines = split(trimmed(errors), '\n'); !lines.empty())
        cause += ": " + lines.back();
    throw Error({Status::Crashed, cause});
}

} // namespace kiln::ipc

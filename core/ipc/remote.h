#pragma once

#include "core/model/error.h"
#include "core/model/machine.h"
#include "core/os/child_process.h"

// Starting kiln-worker, here or through ssh.

namespace kiln::ipc {

/// Refuses a name that ssh could take for an option, or pass to a shell through a ProxyCommand.
void checkHostName(std::string_view name);
/// Refuses what is not NAME=VALUE.
void checkVariable(std::string_view setting);

/// `environment` is set before the worker starts, so variables such as LD_PRELOAD work.
std::vector<std::string> workerCommand(const Host& host, const std::vector<std::string>& environment = {});

/// Why the ssh of a workerCommand() ended: Status::Crashed with the bare cause if the worker died, and otherwise
/// Status::Disconnected with what to do.
Outcome explainRemoteEnd(const std::string& host, const os::ExitStatus& status, std::string_view errors);

/// Explains a frame from `host` that could not be read.
Outcome explainRemoteDamage(const std::string& host, std::string_view why);

} // namespace kiln::ipc

#pragma once

#include "app/recorder/hooks.h"

namespace kiln::recorder {

/// Logs a command that a call has queued, and keeps its event until it has finished. Returns the command's number.
/// A launch has its `kernel`, and gets its index here.
std::uint32_t logCommand(Call& call, cl_command_queue queue, recording::CommandRecord& record, cl_event event,
                         Name* kernel);

/// Makes the call, with an event of the recorder's if the application wants none, and logs the command.
template<typename DriverCall, typename... Arguments>
auto enqueue(DriverCall& call, recording::CommandRecord record, Name* kernel, std::uint32_t& number,
             Arguments... arguments)
{
    std::tuple all(arguments...);
    auto& event = std::get<cl_event*>(all);
    cl_event own = nullptr;
    event = event ? event : &own;
    const auto result = std::apply(call, all);
    if (!call.succeeded())
        return result;
    if (!own)
        call.driver.clRetainEvent(*event);
    number = logCommand(call, std::get<0>(all), record, *event, kernel);
    return result;
}

} // namespace kiln::recorder

#pragma once

#include "core/model/results.h"
#include "core/opencl/program.h"

namespace kiln::cl {

class Event
{
public:
    explicit Event(cl_event event)
        : m_handle(event)
    {
    }

    /// Throws an Error with Status::Crashed if the device faulted.
    void wait() const;
    /// On the device's own clock. Only after wait().
    kiln::Event times() const;

private:
    Handle<cl_event, clReleaseEvent> m_handle;
};

/// An in-order queue with profiling. Transfers block; fills and launches do not.
class Queue
{
public:
    explicit Queue(const Context& context);

    Event write(const Buffer& buffer, std::size_t offset, std::span<const std::byte> bytes) const;
    Event read(const Buffer& buffer, std::size_t offset, std::span<std::byte> bytes) const;
    Event fill(const Buffer& buffer, std::span<const std::byte> pattern) const;
    Event launch(const Kernel& kernel, const LaunchValues& values) const;

private:
    template<typename Enqueue, typename... Arguments>
    Event enqueue(std::string_view action, Enqueue function, Arguments... arguments) const;

    Handle<cl_command_queue, clReleaseCommandQueue> m_handle;
};

} // namespace kiln::cl

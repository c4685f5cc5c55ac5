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

    /// Takes in a later command of the same queue, so that the two count as one.
    void extendTo(Event later) { m_last = std::move(later.m_handle); }

    /// Throws an Error with Status::Crashed if the device faulted.
    void wait() const;
    /// On the device's own clock. Only after wait().
    kiln::Event times() const;

private:
    Handle<cl_event, clReleaseEvent> m_handle, m_last;
};

/// An in-order queue with profiling. Transfers block; fills and launches do not.
class Queue
{
public:
    explicit Queue(const Context& context);

    cl_command_queue get() const { return m_handle.get(); }

    /// Offsets are in bytes. An image counts as its pixels in order, and transfers take whole pixels.
    Event write(const Memory& memory, std::size_t offset, std::span<const std::byte> bytes) const;
    Event read(const Memory& memory, std::size_t offset, std::span<std::byte> bytes) const;
    /// Not for an image.
    Event fill(const Memory& memory, std::span<const std::byte> pattern) const;
    Event launch(const Kernel& kernel, const LaunchValues& values) const;

private:
    template<typename Enqueue, typename... Arguments>
    Event enqueue(std::string_view action, Enqueue function, Arguments... arguments) const;

    template<typename Enqueue, typename Byte>
    Event transferPixels(std::string_view action, Enqueue function, const Memory& image, std::size_t offset,
                         std::span<Byte> bytes) const;

    Handle<cl_command_queue, clReleaseCommandQueue> m_handle;
};

} // namespace kiln::cl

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

    /// Makes a user event, which the host completes.
    static Event user(const Context& context);
    void complete() const;

    cl_event get() const { return (m_last ? m_last : m_handle).get(); }
    /// Returns another reference to the same event, to wait for.
    Event share() const;

    /// Extends the event to a later command of the same queue, so that the two count as one.
    void extendTo(Event later) { m_last = std::move(later.m_handle); }

    bool hasEnded() const;
    /// Throws an Error with Status::Crashed if the device faulted.
    void wait() const;
    /// The times are on the device's own clock, and 0 if the driver has none. Call this only after wait().
    kiln::Event times() const;

private:
    Handle<cl_event, clReleaseEvent> m_handle, m_last;
};

/// When a command may start, and whether the host waits for it.
struct Order
{
    std::span<const cl_event> after;
    bool blocks = true; ///< only a read or a write ever blocks
    bool isHeld = false; ///< a user event is pending, so the queue may be unable to finish
};

/// A queue with profiling.
class Queue
{
public:
    explicit Queue(const Context& context, bool isOutOfOrder = false);

    cl_command_queue get() const { return m_handle.get(); }

    /// Offsets are in bytes. An image counts as its pixels in order, and transfers take whole pixels.
    Event write(const Memory& memory, std::size_t offset, std::span<const std::byte> bytes,
                const Order& order = {}) const;
    Event read(const Memory& memory, std::size_t offset, std::span<std::byte> bytes, const Order& order = {}) const;
    /// The memory must not be an image.
    Event fill(const Memory& memory, std::span<const std::byte> pattern, const Order& order = {}) const;
    /// Sets the first bytes of a plain buffer to 0. Their number must be a multiple of 8.
    Event clear(const Memory& memory, std::size_t bytes) const;
    /// Copies between any two kinds of memory of the same size.
    Event copy(const Memory& from, const Memory& to, const Order& order = {}) const;
    Event launch(const Kernel& kernel, const LaunchValues& values, const Order& order = {}) const;
    Event barrier(const Order& order) const;
    Event marker(const Order& order) const;

    void flush() const { clFlush(get()); }
    /// Throws an Error with Status::Crashed if the device faulted.
    void finish() const;

private:
    template<typename Enqueue, typename... Arguments>
    Event enqueue(std::string_view action, const Order& order, Enqueue function, Arguments... arguments) const;

    template<typename Enqueue, typename Byte>
    Event transferPixels(std::string_view action, const Order& order, Enqueue function, const Memory& image,
                         std::size_t offset, std::span<Byte> bytes) const;

    Handle<cl_command_queue, clReleaseCommandQueue> m_handle;
};

} // namespace kiln::cl

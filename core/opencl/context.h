#pragma once

#include "core/opencl/platform.h"

namespace kiln::cl {

/// A context of one device.
class Context
{
public:
    explicit Context(Device device)
        : m_device(device)
    {
        cl_device_id id = device.id();
        m_handle.reset(create("open the device", clCreateContext, nullptr, 1U, &id, nullptr, nullptr));
    }

    cl_context get() const { return m_handle.get(); }
    const Device& device() const { return m_device; }

private:
    Device m_device;
    Handle<cl_context, clReleaseContext> m_handle;
};

class Buffer
{
public:
    /// OpenCL has no empty buffers, so one of no bytes takes one.
    Buffer(const Context& context, std::size_t bytes)
        : m_bytes(bytes)
        , m_handle(create("allocate a buffer", clCreateBuffer, context.get(), CL_MEM_READ_WRITE,
                          std::max<std::size_t>(bytes, 1), nullptr))
    {
    }

    cl_mem get() const { return m_handle.get(); }
    std::size_t bytes() const { return m_bytes; }

private:
    std::size_t m_bytes;
    Handle<cl_mem, clReleaseMemObject> m_handle;
};

} // namespace kiln::cl

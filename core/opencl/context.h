#pragma once

#include "core/opencl/platform.h"

namespace kiln::cl {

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

} // namespace kiln::cl

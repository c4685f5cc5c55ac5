#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <string>
#include <vector>

namespace kiln::bench {

/// The peer: what a throwaway host program does, straight on the OpenCL API and with none of Kiln's code.
class PlainHost
{
public:
    /// Opens the device of that name. Any failure ends the program.
    explicit PlainHost(const std::string& deviceName);
    ~PlainHost();
    PlainHost(const PlainHost&) = delete;
    PlainHost& operator=(const PlainHost&) = delete;

    /// The source has one kernel, whose parameters are the buffers, in order.
    void build(const std::string& source);
    void addBuffer(std::size_t floats);
    void fill(std::size_t buffer, float value);
    /// Returns the kernel's time on the device, in nanoseconds.
    double launch(std::size_t global, std::size_t local);
    /// Queues launches of one work-item and waits for them. If `isProfiled`, it also asks for each one's four times.
    void loop(std::size_t count, bool isProfiled);
    float firstOf(std::size_t buffer);

private:
    cl_device_id m_device = nullptr;
    cl_context m_context = nullptr;
    cl_command_queue m_queue = nullptr;
    cl_kernel m_kernel = nullptr;
    std::vector<std::pair<cl_mem, std::size_t>> m_buffers; ///< with their bytes
};

} // namespace kiln::bench

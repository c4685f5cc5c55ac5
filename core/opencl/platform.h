#pragma once

#include "core/model/machine.h"
#include "core/opencl/api.h"

namespace kiln::cl {

/// 120 for "OpenCL 1.2 …".
int versionIn(std::string_view text);

class Device
{
public:
    explicit Device(cl_device_id id)
        : m_id(id)
    {
    }

    cl_device_id id() const { return m_id; }

    template<typename T>
    T info(cl_device_info name) const
    {
        return cl::info<T>(clGetDeviceInfo, m_id, name);
    }

    int version() const; ///< 120 for OpenCL 1.2
    std::string platformName() const;
    bool isCpu() const; ///< Oclgrind too, which claims every type
    bool takesSpirv() const;
    DeviceInfo describe(const std::string& platformName) const;
    std::vector<Device> split(const Partition& partition) const;

private:
    cl_device_id m_id; ///< root devices have no reference count, and sub-devices last as long as their worker
};

class Platform
{
public:
    Platform(cl_platform_id id, std::string library)
        : m_id(id)
        , m_library(std::move(library))
    {
    }

    /// Loads one driver and hides all others from the ICD loader. Call it once, before any other OpenCL call.
    static std::vector<Platform> load(const std::string& library);

    std::vector<Device> devices() const;
    PlatformInfo describe() const;

private:
    cl_platform_id m_id;
    std::string m_library;
};

} // namespace kiln::cl

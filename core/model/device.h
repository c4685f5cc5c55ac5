#pragma once

#include "core/model/memory.h"
#include "core/model/repairs.h"

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace kiln {

/// One answer of a clGet…Info call.
struct Property
{
    /// monostate: the query failed, and `text` says how.
    using Data = std::variant<std::monostate, bool, std::uint64_t, std::string, std::vector<std::uint64_t>>;

    std::string name; ///< CL_DEVICE_…
    std::string group;
    std::string label;
    Data data;
    std::string text; ///< for people, with its unit
    std::string meaning{};
    std::vector<std::string> items{}; ///< of a list, or the names of the flags that are set

    bool hasFailed() const { return data.index() == 0; }
};

enum class DeviceType { Gpu, Cpu, Accelerator, Simulator, Other };

constexpr std::string_view deviceTypeName(DeviceType type)
{
    constexpr std::array<std::string_view, 5> names{"gpu", "cpu", "accelerator", "simulator", "other"};
    return names.at(static_cast<std::size_t>(type));
}

struct DeviceLimits
{
    std::uint64_t groupSize = 0;
    std::array<std::uint64_t, 3> groupExtent{};
    std::uint64_t localBytes = 0;
    std::uint64_t allocationBytes = 0;
    std::uint64_t globalBytes = 0;
    std::uint64_t constantBytes = 0;
    std::uint64_t parameterBytes = 0;
    std::uint64_t groupCount = 0; ///< the most work-groups in one launch; 0 if no limit is known
};

/// The kinds of memory that a device has beyond plain buffers.
struct DeviceMemory
{
    std::uint64_t subBufferAlignment = 1; ///< in bytes
    bool hasSvm = false, hasFineSvm = false;
    std::array<Shape, imageKindCount> largestImages; ///< by ImageKind, slowest axis first

    const Shape& largestImageOf(ImageKind kind) const { return largestImages.at(static_cast<std::size_t>(kind)); }
};

/// What decides how a device's compiler reads a source.
struct Dialect
{
    std::string standard = "CL1.2"; ///< when no -cl-std is given
    std::vector<std::string> extensions{"cl_khr_fp64"}; ///< and OpenCL C features
    bool images = true;
    int addressBits = 64;
    std::vector<std::string> standards{}; ///< the versions of OpenCL C that it lists, as -cl-std names them
    std::vector<std::string> unlistedFeatures{}; ///< features that it has but does not list as extensions
    std::vector<std::string> unsafeFeatures{}; ///< features that it may build without support, and run wrongly
    bool mayDefineAnyName = false; ///< the environment adds build options, so any name may be a macro
    bool hasImplicitGenericPointers = false; ///< a pointer that names no address space is generic in every version
    bool hasCycleCounter = false; ///< its kernels can call __builtin_readcyclecounter()
    std::vector<CompilerBug> bugs{};

    bool operator==(const Dialect&) const = default;
};

/// Cheap to copy, since every job, report and run carries its device along.
class SharedProperties
{
public:
    SharedProperties() = default;
    explicit SharedProperties(std::vector<Property> all);

    const std::vector<Property>& all() const;

private:
    std::shared_ptr<const std::vector<Property>> m_all;
};

struct DeviceInfo
{
    std::string id; ///< "pocl:0": the driver's short name and `index`; "pocl:0.1" for a sub-device; "HOST/…"
    std::uint32_t index = 0; ///< among all the devices of its driver
    std::string name;
    std::string vendor;
    std::string platform;
    DeviceType type = DeviceType::Other;
    DeviceLimits limits;
    Dialect dialect;
    SharedProperties properties;
    std::string driverVersion;
    bool takesSpirv = false;
    DeviceMemory memory;
    std::optional<std::uint32_t> parent{}; ///< of a sub-device, by index
    std::string partitionFailure{}; ///< why it lacks the sub-devices that were asked for
    std::string host{}; ///< empty for this machine

    /// These functions return 0 or an empty value if the device lacks the property.
    std::uint64_t number(std::string_view property) const;
    std::string text(std::string_view property) const;
    std::string fullName() const; ///< with its host
};

struct PlatformInfo
{
    std::string name;
    std::string library; ///< the file that the driver was loaded from, with links resolved
    std::vector<Property> properties;
    std::vector<DeviceInfo> devices;
};

} // namespace kiln

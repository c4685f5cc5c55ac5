#pragma once

#include "core/data/scans/sources.h"
#include "core/engine/device_state.h"

namespace kiln {

/// The data of a device's last run. Its readers are valid until the next run.
class ResidentSources : public Sources
{
public:
    /// What is read from a GPU goes to `pinned`, which must be cleared whenever the readers' own arena is.
    ResidentSources(const DeviceState& device, ContentStore& store, Arena& pinned);

    Reader contents(const std::string& buffer) const override;
    Expected expected(const std::string& buffer, const Reference& reference) const override;

    const cl::Memory& memoryOf(const std::string& buffer) const { return m_device.buffers[indexOf(buffer)].memory; }

private:
    std::uint32_t indexOf(const std::string& buffer) const;
    Reader readerOf(const ResidentBuffer& buffer) const;
    Expected checked(std::uint32_t buffer, std::uint32_t check) const;

    const DeviceState& m_device;
    ContentStore& m_store;
    Arena& m_pinned;
    cl_device_type m_type;
};

} // namespace kiln

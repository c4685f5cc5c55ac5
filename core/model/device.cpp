#include "core/model/device.h"

#include "core/model/text.h"

namespace kiln {

SharedProperties::SharedProperties(std::vector<Property> all)
    : m_all(std::make_shared<const std::vector<Property>>(std::move(all)))
{
}

const std::vector<Property>& SharedProperties::all() const
{
    static const std::vector<Property> none;
    return m_all ? *m_all : none;
}

std::uint64_t DeviceInfo::number(std::string_view property) const
{
    const Property* found = findNamed(properties.all(), property);
    const auto* value = found ? std::get_if<std::uint64_t>(&found->data) : nullptr;
    return value ? *value : 0;
}

std::string DeviceInfo::text(std::string_view property) const
{
    const Property* found = findNamed(properties.all(), property);
    return found && !found->hasFailed() ? found->text : std::string();
}

std::string DeviceInfo::fullName() const
{
    return host.empty() ? name : name + " on " + host;
}

} // namespace kiln

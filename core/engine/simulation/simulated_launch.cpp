#include "core/engine/simulation/simulated_launch.h"

#include "core/engine/staging.h"

namespace kiln {

Shape SimulatedLaunch::forUser(Shape id) const
{
    id.resize(std::min(id.size(), values.global.size()));
    return id;
}

Site SimulatedLaunch::forUser(Site site) const
{
    site.file = Staging::userPath(*units, site.file);
    site.line = site.file.empty() ? 0 : site.line;
    site.item = forUser(std::move(site.item));
    return site;
}

} // namespace kiln
